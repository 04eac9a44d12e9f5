"""`terrarium knobs`."""

import json
from typing import Any

from ..sim.knobs import KNOBS
from ..sim.laws.parts import Knob
from ..sim.presets import DEFAULT_PRESET, PRESETS
from .options import Json, Preset


def knobs(preset: Preset = None, as_json: Json = False) -> None:
    """List every rule that --set can change."""
    from rich.console import Console
    from rich.table import Table

    from ..sim.rules import make_rules

    rules = make_rules(DEFAULT_PRESET if preset is None else preset)
    if as_json:
        print(json.dumps([_describe(knob, rules[knob.name]) for knob in KNOBS.values()]))
        return
    shown = list(PRESETS) if preset is None else [preset]
    table = Table(box=None, header_style="bold", pad_edge=False)
    for heading in ("knob", *shown, "bounds", "unit"):
        table.add_column(heading, no_wrap=True, justify="right" if heading in shown else "left")
    table.add_column("meaning")
    for name, knob in KNOBS.items():
        values = (f"{PRESETS[each].rules[name]:g}" for each in shown)
        fixed = " Fixed once a world is made." * knob.fixed
        table.add_row(name, *values, f"{knob.low:,} to {knob.high:,}", knob.unit, knob.meaning + fixed)
    console = Console(highlight=False)
    console.width = max(console.width, 110) if console.is_terminal else 200
    console.print(table)


def _describe(knob: Knob, default: float) -> dict[str, Any]:
    bounds = {"min": knob.low, "max": knob.high, "whole": knob.whole, "fixed": knob.fixed}
    values = {name: preset.rules[knob.name] for name, preset in PRESETS.items()}
    return {"name": knob.name, "default": default, **values, **bounds, "unit": knob.unit, "meaning": knob.meaning}
