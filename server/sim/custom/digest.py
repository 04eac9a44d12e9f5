"""A fingerprint of a law's code, which comments, layout and the Python version do not change."""

import ast
import dis
import hashlib
import inspect
import textwrap
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType

import numpy as np


def digest_of(members: object) -> str:
    digest = hashlib.sha256()
    for piece in _pieces(members, set()):
        digest.update(piece.encode(errors="replace") + b"\0")
    return digest.hexdigest()[:16]


def _pieces(thing: object, seen: set[int], home: str = "") -> Iterator[str]:
    """Functions lead on to the constants that they name, and to the functions of their own module."""
    if isinstance(thing, str | int | float | np.generic | None):
        yield repr(thing.item() if isinstance(thing, np.generic) else thing)
    elif isinstance(thing, np.ndarray):
        yield hashlib.sha256(thing.tobytes()).hexdigest()
    elif isinstance(thing, staticmethod | classmethod | property):
        yield from _pieces(thing.fget if isinstance(thing, property) else thing.__func__, seen, home)
    elif isinstance(thing, set | frozenset):
        yield from sorted(digest_of(item) for item in thing)
    elif isinstance(thing, list | tuple | Mapping) and id(thing) not in seen:
        for item in (part for pair in thing.items() for part in pair) if isinstance(thing, Mapping) else thing:
            yield from _pieces(item, seen | {id(thing)}, home)
    elif isinstance(thing, FunctionType) and id(thing) not in seen and home in ("", thing.__module__):
        seen.add(id(thing))
        yield _source(thing)
        for value in outside_values(thing).values():
            yield from _pieces(value, seen, thing.__module__)


def outside_values(function: FunctionType) -> dict[str, object]:
    """The globals and enclosed variables that it names."""
    names = sorted(set(globals_in(function.__code__)) & function.__globals__.keys())
    enclosed = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: function.__globals__[name] for name in names} | {name: cell.cell_contents for name, cell in enclosed}


def globals_in(code: CodeType) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(code) if each.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from globals_in(inner)


def _source(function: FunctionType) -> str:
    """Kept on the function, so that it goes with a pickle to workers that cannot see a notebook's cells."""
    if "_source" not in vars(function):
        try:
            tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
            for node in ast.walk(tree):
                if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None:
                    node.body[0] = ast.Pass()
                    node.body = node.body[1:] or node.body
            vars(function)["_source"] = " ".join(_words(tree))
        except (OSError, SyntaxError):  # typed at a prompt
            vars(function)["_source"] = " ".join(_instructions(function.__code__))
    return str(vars(function)["_source"])


def _words(node: object) -> Iterator[str]:
    """Empty fields are left out, since each Python adds some."""
    if isinstance(node, ast.AST):
        yield f"({type(node).__name__}"
        for _, value in ast.iter_fields(node):
            yield from _words(value)
        yield ")"
    elif isinstance(node, list):
        for item in node:
            yield from _words(item)
        yield from ";" * bool(node)
    elif node is not None:
        yield repr(node)


def _instructions(code: CodeType) -> Iterator[str]:
    yield from (code.co_code.hex(), *code.co_names)
    for constant in code.co_consts:
        yield from _instructions(constant) if isinstance(constant, CodeType) else [digest_of(constant)]
