"""The bodies of requests, within a limit."""

from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel
from starlette.requests import ClientDisconnect, Request

from ..common.errors import InputError, first_problem

_MAX_JSON = 2**16


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, alias_generator=to_camel)


B = TypeVar("B", bound=Body)


async def read_bytes(request: Request, limit: int) -> bytes:
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > limit:
                raise InputError(f"That is too large: the limit is {limit:,} bytes.")
    except ClientDisconnect:
        raise InputError("The request was cut short.") from None
    return bytes(data)


async def read_body(request: Request, model: type[B]) -> B:
    try:
        return model.model_validate_json(await read_bytes(request, _MAX_JSON))
    except ValidationError as error:
        raise InputError(f"The request is not valid: {first_problem(error)}.") from None
