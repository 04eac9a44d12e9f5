"""`terrarium knobs`."""

import itertools
import json
from typing import Any

from ..sim.laws.parts import Knob
from ..sim.presets import PRESETS
from .options import Json, LawFiles, Preset, laws_in


def knobs(preset: Preset = None, law_files: LawFiles = None, as_json: Json = False) -> None:
    """List every rule that --set can change, by law."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from ..sim.recipe import make_recipe

    recipe = make_recipe(preset, laws=laws_in(law_files))
    known = recipe.declared.knobs.values()
    if as_json:
        print(json.dumps([_describe(knob, recipe.rules[knob.name]) for knob in known]))
        return
    shown = list(PRESETS) if preset is None else [preset]
    table = Table(box=None, header_style="bold", pad_edge=False)
    for heading in ("knob", *shown, "bounds", "unit"):
        table.add_column(heading, no_wrap=True, justify="right" if heading in shown else "left")
    table.add_column("meaning")
    for law, members in itertools.groupby(known, lambda knob: knob.law):
        table.add_row(f"{law}:", style="bold")
        for knob in members:
            values = (f"{PRESETS[each].rules.get(knob.name, recipe.rules[knob.name]):g}" for each in shown)
            meaning = Text(knob.meaning + " Fixed once a world is made." * knob.fixed)
            table.add_row(f"  {knob.name}", *values, f"{knob.low:,} to {knob.high:,}", Text(knob.unit), meaning)
    console = Console(highlight=False)
    console.width = max(console.width, 110) if console.is_terminal else 200
    console.print(table)


def _describe(knob: Knob, default: float) -> dict[str, Any]:
    bounds = {"min": knob.low, "max": knob.high, "whole": knob.whole, "fixed": knob.fixed}
    values = {name: preset.rules.get(knob.name, default) for name, preset in PRESETS.items()}
    return {
        "name": knob.name,
        "default": default,
        **values,
        **bounds,
        "unit": knob.unit,
        "meaning": knob.meaning,
        "law": knob.law,
    }
