"""A user's function as a worker receives it, and a digest of all the code and data that go with it."""

import contextlib
import functools
import hashlib
import os
import pickle
import site
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from ..common.errors import InputError
from ..sim.custom.digest import globals_in

_PACKAGE = Path(__file__).parents[1]
_LIBRARIES = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
_INSTALLED = tuple(os.path.realpath(folder) + os.sep for folder in (str(_PACKAGE), *_LIBRARIES))
# What Python notes in a class or module for itself, and which can differ between two that behave alike.
_BOOKKEEPING = {"__builtins__", "__cached__", "__dict__", "__doc__", "__firstlineno__", "__loader__", "__slotnames__"}
_BOOKKEEPING |= {"__spec__", "__warningregistry__", "__weakref__", "_abc_impl"}


def is_installed(path: str) -> bool:
    """Whether a file belongs to Python, a library or Terrarium, and so goes by that one's version."""
    return os.path.realpath(path).startswith(_INSTALLED)


def pickled(function: object) -> bytes:
    """The user's own modules go by value where they can, or a worker would miss what was set in them since import."""
    own = {module for name, module in list(sys.modules.items()) if _is_own(name) and module.__name__ == name}
    own = {module for module in own if module.__name__ not in cloudpickle.list_registry_pickle_by_value()}
    with contextlib.suppress(pickle.PicklingError, TypeError), contextlib.ExitStack() as stack:
        for module in own:
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        return bytes(cloudpickle.dumps(function))
    try:
        return bytes(cloudpickle.dumps(function))
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(f"The function uses something that cannot be sent to another process: {error}.") from error


def fingerprint(function: object) -> str:
    """The same in every process, which a pickle is not. Comments and line numbers do not count."""
    return _Digests().of([_version("terrarium"), _version("numpy"), sys.version_info[:2], function]).hex()[:16]


class _Digests:
    def __init__(self) -> None:
        self._seen: dict[int, tuple[int, object]] = {}  # the object is held so that its id is not used again

    def of(self, thing: object) -> bytes:
        if type(thing) in (bytes, bytearray):
            return hashlib.sha256(thing).digest()  # type: ignore[arg-type]
        digest = hashlib.sha256(type(thing).__name__.encode())
        if thing is None or type(thing) in (bool, int, float, complex, str):
            digest.update(ascii(thing).encode())
        elif type(thing) in (set, frozenset):  # their order differs between processes
            digest.update(b"".join(sorted(self._apart().of(member) for member in thing)))  # type: ignore[attr-defined]
        elif id(thing) in self._seen:
            digest.update(b"again %d" % self._seen[id(thing)][0])
        else:
            if not isinstance(thing, tuple | CodeType):  # Python shares equal ones or not, as it pleases
                self._seen[id(thing)] = len(self._seen), thing
            for part in _parts(thing):
                digest.update(self.of(part))
        return digest.digest()

    def _apart(self) -> "_Digests":
        other = _Digests()
        other._seen = self._seen.copy()
        return other


def _parts(thing: Any) -> Iterator[object]:
    if type(thing) in (list, tuple):
        yield from thing
    elif type(thing) is dict:
        yield from thing.items()
    elif isinstance(thing, CodeType):
        yield thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames, thing.co_exceptiontable
        yield thing.co_argcount, thing.co_kwonlyargcount, thing.co_flags
        yield [os.environ.get(text) for text in thing.co_consts if isinstance(text, str) and text.isidentifier()]
        yield sys.argv if "argv" in thing.co_names else None
    elif isinstance(thing, ModuleType):
        yield thing.__name__, _members(thing) if _is_own(thing.__name__) else _version(thing.__name__)
    elif _is_from_library(thing):
        yield thing.__module__, thing.__qualname__, _version(thing.__module__)
    elif isinstance(thing, FunctionType):
        used = [(name, thing.__globals__[name]) for name in globals_in(thing.__code__) if name in thing.__globals__]
        yield thing.__code__, thing.__defaults__, thing.__kwdefaults__, thing.__closure__, vars(thing), used
    elif isinstance(thing, type):
        yield thing.__name__, thing.__bases__, _members(thing)
    elif _only_wraps(thing):
        yield type(thing), thing.__wrapped__
    else:
        yield _reduced(thing)


def _reduced(thing: Any) -> object:
    """What pickle would store."""
    reducer = cloudpickle.Pickler.dispatch_table.get(type(thing))
    try:
        parts = reducer(thing) if reducer else thing.__reduce_ex__(4)
    except (pickle.PicklingError, TypeError):  # such as a lock; the worker makes its own
        return type(thing).__qualname__
    return parts if isinstance(parts, str) else [list(part) if isinstance(part, Iterator) else part for part in parts]


def _members(thing: object) -> list[tuple[str, object]]:
    return sorted((name, value) for name, value in vars(thing).items() if name not in _BOOKKEEPING)


def _is_from_library(thing: object) -> bool:
    """Whether it is a function or class that an installed module has under its own name."""
    module, name = getattr(thing, "__module__", None), getattr(thing, "__qualname__", None)
    if not isinstance(module, str) or not isinstance(name, str) or _is_own(module):
        return False
    found = functools.reduce(lambda owner, part: getattr(owner, part, None), name.split("."), sys.modules.get(module))
    return found is thing or (module == "builtins" and isinstance(thing, type))


def _only_wraps(thing: object) -> bool:
    """Whether it is a cache or a compiled form of something, and adds nothing to that."""
    kind = type(thing)
    wrapper = kind.__name__ == "_lru_cache_wrapper" or kind.__module__.startswith(("numba.", "terrarium."))
    return wrapper and hasattr(thing, "__wrapped__")


def _is_own(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    return module == "__main__" or (isinstance(file, str) and file.endswith(".py") and not is_installed(file))


@functools.cache
def _version(module: str) -> str:
    """Terrarium goes by its source, because a checkout changes between two version numbers."""
    package = module.partition(".")[0]
    if package != module:
        return _version(package)
    if package == "terrarium":
        return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py")))).hexdigest()
    if package in sys.stdlib_module_names:
        return ""
    with contextlib.suppress(metadata.PackageNotFoundError):
        return metadata.version(package)
    return str(getattr(sys.modules.get(package), "__version__", ""))
