"""The manual's reference, from the code: `python -m terrarium.evidence.reference > docs/reference.md`."""

import inspect
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from ..common.commands import Command
from ..sim.control.commands import EDITS
from ..sim.control.queries import QUERIES
from ..sim.laws import LAWS
from ..sim.laws.parts import BuiltIn
from ..sim.presets import PRESETS

_OPENING = """# Reference

This page is made from the code. It lists every built-in law with its genes and knobs, and every command and query.

## Laws

Distances are world units and times are ticks. Within a law, a knob may be named without its group. A *fixed* knob is
set when a world is made, and any other acts at once on the living. A *scaled* one grows with `--scale`, and
[your own law](laws.md) can give each creature its own value of a *personal* one. An empty cell has the value to its
right.
"""


def reference() -> str:
    lines = [_OPENING, *(line for law in LAWS for line in _law(law))]
    lines += _commands("Commands", "apply", EDITS)
    lines += _commands("Queries", "ask", QUERIES)
    return "\n".join(lines)


def _law(law: BuiltIn) -> Iterator[str]:
    yield f"### {law.name.capitalize()}\n\n{law.text}"
    for gene in law.genes:
        low, high = (f"`{end}`" if isinstance(end, str) else f"{end:g}" for end in (gene.low, gene.high))
        yield f"The gene `{gene.name}` runs from {low} to {high}. {gene.meaning}\n"
    yield _row("Knob", *PRESETS, "Bounds", "Meaning")
    yield _row(*["---"] * (len(PRESETS) + 3))
    for knob in law.knobs:
        values = [preset.rules[knob.name] for preset in PRESETS.values()]
        shown = (f"{value:g}" * (value != after) for value, after in zip(values, [*values[1:], None], strict=True))
        flags = {"fixed": knob.fixed, "scaled": knob.scaling, "personal": knob.personal}
        bounds = ", ".join([f"{knob.low:,} to {knob.high:,} {knob.unit}", *(name for name in flags if flags[name])])
        yield _row(f"`{knob.name}`", *shown, bounds, knob.meaning)
    yield ""


def _commands(title: str, call: str, commands: Sequence[type[Command]]) -> Iterator[str]:
    yield f"## {title}\n\nPython sends one with `world.{call}(name, ...)`. An argument with `=` may be left out.\n"
    yield _row("Name", "Arguments", "Meaning")
    yield _row(*["---"] * 3)
    for command in commands:
        schema = command.model_json_schema()
        required = schema.get("required", ())
        arguments = (_argument(name, about, name in required) for name, about in schema["properties"].items())
        assert vars(command)["__doc__"], f"{command.name} has no docstring"
        yield _row(f"`{command.name}`", ", ".join(arguments), " ".join((inspect.getdoc(command) or "").split()))
    yield ""


def _argument(name: str, about: dict[str, Any], required: bool) -> str:
    default = about.get("default")
    text = f"`{name}{'' if required else '='}{'' if default in (None, [], {}) else repr(default)}`"
    choices = [choice for each in about.get("anyOf", [about]) for choice in each.get("enum", ())]
    return f"{text} ({' or '.join(choices)})" if choices else text


def _row(*cells: str) -> str:
    return f"|{'|'.join(cells)}|"


if __name__ == "__main__":
    sys.stdout.buffer.write(reference().encode())
