"""The one error that bad input raises, and helpers that word it."""

import contextlib
import difflib
import reprlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class InputError(ValueError):
    """A file, command or argument was refused. The message is one sentence that names the cause."""

    status = 400  # over HTTP


def brief(value: object) -> str:
    """A value as an error may quote it: escaped, and short however large it is."""
    if isinstance(value, int) and abs(value) > 10**30:
        return "a huge number"
    return reprlib.repr(value)


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest one that does."""
    known = list(known)
    spellings = {option.rpartition(".")[2].lower(): option for option in known}
    spellings |= {option.lower(): option for option in known}
    typed = name[:100].lower() if isinstance(name, str) else ""
    [nearest] = difflib.get_close_matches(typed, spellings, n=1, cutoff=0)
    hint = f"choose from {', '.join(known)}." if len(known) <= 4 else f"did you mean {spellings[nearest]}?"
    return InputError(f"There is no {what} {brief(name)}; {hint}")


@contextlib.contextmanager
def writing(place: object) -> Iterator[None]:
    """Within it, a disk's refusal becomes an error that names the place."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {place}: {error.strerror or error}.") from error


def first_problem(error: "ValidationError") -> str:
    """Pydantic's first complaint, as a clause."""
    problem = error.errors(include_input=False, include_url=False)[0]
    place = ".".join(str(part)[:40] for part in problem["loc"])
    message = problem["msg"][:300].removeprefix("Value error, ")
    message = message[0].lower() + message[1:]
    return f"{place}: {message}" if place else message
