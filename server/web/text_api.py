"""Decoding a person's text file for the page, since a browser cannot tell UTF-16 from UTF-8 without a mark."""

import json

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from ..common.errors import InputError
from .bodies import read_bytes

MAX_TEXT = 32 * 2**20


async def decoded(request: Request, limit: int = MAX_TEXT) -> Response:
    """With `?comments`, the text is a pattern, whose comments are never read and may be in any encoding."""
    data = await read_bytes(request, limit)
    errors = "replace" if "comments" in request.query_params else "strict"
    try:
        return PlainTextResponse(data.decode(json.detect_encoding(data), errors))
    except UnicodeDecodeError:
        raise InputError("Its text is not UTF-8, UTF-16 or UTF-32; save it again as UTF-8.") from None
