"""Reading laws from a Python file. Only the command line and Python itself may name one."""

import linecache
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from ...common.errors import InputError
from ...common.text import decoded
from .errors import described, in_words, place_of
from .law import Law, checked_laws, manifest_of
from .manifest import Declared

_LARGEST_FILE = 2**20


def load_laws(*files: str | os.PathLike[str]) -> list[Law]:
    """Run these Python files, and return an instance of each law that they define, or those in their `LAWS`."""
    laws = [
        law for file in dict.fromkeys(Path(file).expanduser().resolve() for file in files) for law in _laws_in(file)
    ]
    Declared(map(manifest_of, laws))
    return laws


def _laws_in(path: Path) -> Iterable[Law]:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
        if len(data) > _LARGEST_FILE:
            raise InputError(f"{path.name} is too large for a law: the limit is {_LARGEST_FILE:,} bytes.")
        source = decoded(data, path.name)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    # Errors and the digest then see the text that ran, even if the file is edited meanwhile.
    linecache.cache[str(path)] = len(source), None, source.replace("\r\n", "\n").splitlines(True), str(path)
    names: dict[str, object] = {"__name__": __name__ + ".file", "__file__": str(path)}
    sys.path.insert(0, str(path.parent))  # as for a script
    try:
        exec(compile(source, str(path), "exec"), names)
        classes = [each for each in names.values() if isinstance(each, type) and issubclass(each, Law)]
        own = [each for each in dict.fromkeys(classes) if each.__module__ == names["__name__"]]
        final = (each for each in own if not any(other is not each and issubclass(other, each) for other in own))
        laws = checked_laws(names["LAWS"] if "LAWS" in names else [each() for each in final])
    except (Exception, SystemExit) as error:
        problem = f"SyntaxError: {error.msg}" if isinstance(error, SyntaxError) else described(error)
        raise InputError(
            f"The law cannot be loaded{in_words(place_of(error)) or f' from {path.name}'}: {problem}."
        ) from error
    finally:
        sys.path.remove(str(path.parent))
    if not laws:
        raise InputError(f"{path.name} defines no law: it needs a class that is made from terrarium.laws.Law.")
    return laws
