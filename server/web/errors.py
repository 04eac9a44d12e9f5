"""How a refusal or a failed disk is answered."""

from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from ..common.errors import InputError


async def _refused(_: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error).encode(errors="replace").decode()}, getattr(error, "status", 400))


async def _disk_failed(_: Request, error: Exception) -> Response:
    return JSONResponse({"error": f"The server's disk failed it: {getattr(error, 'strerror', None) or error}."}, 507)


HANDLERS: dict[Any, Any] = {InputError: _refused, OSError: _disk_failed}
