"""An HTTP client that goes through the user's proxy, except to this machine."""

from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from .addresses import as_address, is_loopback
from .errors import InputError

if TYPE_CHECKING:
    import httpx2


def http_client(url: str, **options: Any) -> "httpx2.AsyncClient":
    """Left to itself, httpx would hand even a request to loopback, and the key in it, to `HTTP_PROXY`."""
    import httpx2

    host = (urlsplit(url).hostname or "").rstrip(".")
    address = as_address(host)
    if is_loopback(host) or host.endswith(".localhost") or (address and address.is_unspecified):
        return httpx2.AsyncClient(transport=httpx2.AsyncHTTPTransport(), **options)  # a transport overrides proxies
    try:
        return httpx2.AsyncClient(**options)
    except (ValueError, ImportError, httpx2.InvalidURL):  # its own message may quote the proxy's password
        raise InputError(
            "The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used. Give one that begins with http://,"
            " or with socks5:// once the socksio package is installed, or unset it."
        ) from None
