"""Where an output came from, so that it can be cited and made again."""

from typing import TYPE_CHECKING

from ...common.installation import version
from ..replies import Provenance
from ..rules import departures, scaled

if TYPE_CHECKING:
    from ..engine import Simulation


def provenance(sim: "Simulation") -> Provenance:
    scale, knobs = departures(sim.preset, sim.rules, sim.declared)
    origin: Provenance = {"version": version(), "preset": sim.preset, "seed": sim.seed, "scale": scale, "knobs": knobs}
    log = sim.edit_log
    if sim.declared:
        origin["laws"] = [
            {"name": law.name, "version": law.version, "digest": law.digest} for law in sim.declared.manifests
        ]
    if log.count:
        origin["interventions"] = log.count
    if log.since is not None:
        origin["logSince"] = log.since
    elif log.first_rules or log.first_seed is not None:
        usual, first = scaled(sim.preset, scale, sim.declared), sim.rules | log.first_rules
        origin["began"] = {
            "seed": sim.seed if log.first_seed is None else log.first_seed,
            "knobs": {name: value for name, value in first.items() if value != usual[name]},
        }
    return origin


def knobs_in_words(origin: Provenance) -> str:
    return " ".join(f"{name}={value:.12g}" for name, value in origin["knobs"].items())


def _laws_in_words(origin: Provenance) -> str:
    return " ".join(f"{law['name']}@{law['digest']}" for law in origin.get("laws", ()))


def in_words(origin: Provenance) -> str:
    scale, count = origin.get("scale", 1), origin.get("interventions", 0)
    words = (
        f"Terrarium {origin['version']}, {origin['preset']}, seed {origin['seed']}",
        f"scale {scale:.13g}" * (scale != 1),
        knobs_in_words(origin),
        _laws_in_words(origin),
        f"after {count:,} intervention{'s' * (count > 1)}" * bool(count),
    )
    return ", ".join(filter(None, words))


def as_columns(origin: Provenance) -> dict[str, object]:
    """For the end of each row of a table. A stored record may lack the scale."""
    named = {"version": origin["version"], "preset": origin["preset"], "seed": origin["seed"]}
    laws = {"laws": _laws_in_words(origin)} if "laws" in origin else {}
    return named | {"changedKnobs": knobs_in_words(origin), "scale": origin.get("scale", "")} | laws
