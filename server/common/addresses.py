"""Network addresses."""

import ipaddress
import re
import socket

_FAR_AWAY = "192.0.2.1"  # kept for examples, so only the default route leads there
_TUNNEL = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|zt)|vpn|tunnel|wireguard|wintun|tailscale|zerotier|anyconnect|pangp|fortinet|nordlynx",
    re.IGNORECASE,
)
_VIRTUAL = re.compile(r"^(docker|br-|bridge|virbr|veth|vmnet|vbox)|virtual|hyper-v|vmware", re.IGNORECASE)


def as_address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def is_loopback(name: str) -> bool:
    address = as_address(name)
    return address.is_loopback if address else name.lower() == "localhost"


def network_addresses() -> dict[str, str]:
    """This machine's, each with its adapter's name. The one that a neighbour is likeliest to reach comes first.

    That is the default route's, unless a VPN has taken the route.
    """
    import ifaddr

    found = {
        each.ip: adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str) and not each.ip.startswith(("127.", "169.254."))
    }
    routed = routed_address()

    def remoteness(address: str) -> tuple[bool, bool, bool]:
        return bool(_TUNNEL.search(found[address])), address != routed, bool(_VIRTUAL.search(found[address]))

    return {address: found[address] for address in sorted(found, key=remoteness)}


def routed_address(towards: str = _FAR_AWAY) -> str | None:
    """Connecting a datagram socket only asks the routing table. It sends nothing."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect((towards, 9))
            return str(probe.getsockname()[0])
    except OSError:
        return None
