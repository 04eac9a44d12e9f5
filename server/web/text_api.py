"""Decoding a person's text file for the page, since a browser cannot tell UTF-16 from UTF-8 without a mark."""

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from ..common import text
from .bodies import read_bytes

MAX_TEXT = 32 * 2**20


async def decoded(request: Request, limit: int = MAX_TEXT) -> Response:
    """With `?comments`, the text is a pattern, whose comments are never read and may be in any encoding."""
    data = await read_bytes(request, limit)
    errors = "replace" if "comments" in request.query_params else "strict"
    return PlainTextResponse(text.decoded(data, "It", errors))
