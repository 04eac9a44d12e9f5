"""Decoding a person's text file for the page, since a browser cannot tell UTF-16 from UTF-8 without a mark."""

import json

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from ..common.errors import InputError

MAX_TEXT = 32 * 2**20


async def body_of(request: Request, limit: int) -> bytes:
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > limit:
                raise InputError(f"That is too large: the limit is {limit:,} bytes.")
    except ClientDisconnect:
        raise InputError("The request was cut short.") from None
    return bytes(data)


async def decoded(request: Request) -> Response:
    """With `?comments`, the text is a pattern, whose comments are never read and may be in any encoding."""
    data = await body_of(request, MAX_TEXT)
    errors = "replace" if "comments" in request.query_params else "strict"
    try:
        return PlainTextResponse(data.decode(json.detect_encoding(data), errors))
    except UnicodeDecodeError:
        raise InputError("Its text is not UTF-8, UTF-16 or UTF-32; save it again as UTF-8.") from None
