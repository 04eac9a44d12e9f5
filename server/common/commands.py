"""What can be asked of a world, as typed and checked messages."""

from collections.abc import Sequence
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from .errors import InputError, first_problem, unknown


class Command(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, frozen=True)

    name: ClassVar[str]


C = TypeVar("C", bound=Command)


class Query(Command):
    """Reads the world between ticks. Visitors may ask."""

    def answer(self, world: Any, /) -> object:
        raise NotImplementedError


class Change(Command):
    """Changes the world between ticks, or raises `InputError` having changed nothing."""

    forks: ClassVar[bool] = True  # whether a rewound world gives up its future for this
    erases: ClassVar[bool] = False  # whether so much goes that the world is kept first

    def apply(self, world: Any, source: str, /) -> object:
        raise NotImplementedError


def parse_command(message: dict[str, Any], commands: Sequence[type[C]]) -> C:
    arguments = dict(message)
    name = arguments.pop("type", None)
    for command in commands:
        if command.name == name:
            try:
                return command.model_validate(arguments)
            except ValidationError as error:
                raise InputError(f"The {name} command is not valid: {first_problem(error)}.") from None
    raise unknown("command", name, (command.name for command in commands))
