"""Where an output came from, so that it can be cited and made again."""

from typing import TYPE_CHECKING

from ...common.installation import version
from ..knobs import KNOBS
from ..presets import PRESETS
from ..replies import Provenance
from ..rules import usual_rules

if TYPE_CHECKING:
    from ..engine import Simulation


def provenance(sim: "Simulation") -> Provenance:
    """Counts and rates that merely follow the world's size are not among its changed knobs."""
    fixed = {name: PRESETS[sim.preset].rules[name] for name, knob in KNOBS.items() if knob.fixed}
    usual = usual_rules(sim.preset, sim.rules) | fixed
    return {
        "version": version(),
        "preset": sim.preset,
        "seed": int(sim.tally["seed"]),
        "knobs": {name: value for name, value in sim.rules.items() if value != usual[name]},
    }


def knobs_in_words(origin: Provenance) -> str:
    return " ".join(f"{name}={value:.12g}" for name, value in origin["knobs"].items())


def in_words(origin: Provenance) -> str:
    line = f"Terrarium {origin['version']}, {origin['preset']}, seed {origin['seed']}"
    return f"{line}, {knobs_in_words(origin)}" if origin["knobs"] else line


def as_columns(origin: Provenance) -> dict[str, object]:
    """For the end of each row of a table."""
    named = {"version": origin["version"], "preset": origin["preset"], "seed": origin["seed"]}
    return named | {"changedKnobs": knobs_in_words(origin)}
