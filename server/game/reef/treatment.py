"""What is done to a copy of an attempt's reef, and what each attempt draws in secret."""

from dataclasses import dataclass

from ...sim.knobs import KNOBS
from ...sim.presets import REEF
from ..challenges import Challenge
from ..hidden import Draws
from .families import LAWS, REMEDIES, usual

# An invader's genes, with their bounds and defaults.
GENES = {
    "diet": (0, 1, 0),
    "radius": (REEF["creature.minRadius"], 20, REEF["creature.minRadius"]),
    "taste": (0, 360, 0),
    "fins": (0, 1, 0.5),
    "armour": (0, 1, 0),
    "coat": (0, 1, 0.5),
}
FIELDS = (
    *("tick", "counts", "invaders", "pop", "food", "levels", "avgEnergy", "avgAge", "avgRadius", "carrion"),
    *("births", "starved", "preyed", "aged", "bites"),
)

Pairs = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Treatment:
    config: Pairs = ()
    cull: int | None = None  # a species, counted from 1
    invader: Pairs = ()
    secret: Pairs = ()  # factors, which apply on top of the config

    def rules(self) -> dict[str, float]:
        rules = dict(self.config)
        for law, factor in self.secret:
            rules[law] = min(rules.get(law, usual(law)) * factor, KNOBS[law].high)
        return {law: round(value) if KNOBS[law].whole else value for law, value in rules.items()}


def alteration(challenge: Challenge, draws: Draws) -> tuple[str, float]:
    """The altered law, and its factor."""
    factor = draws.ratio("factor", *challenge.targets["factor"])
    return draws.choice("law", list(LAWS)), factor if draws.whole("way") % 2 else 1 / factor


def stresses(draws: Draws) -> list[Pairs]:
    """What may have gone wrong before a rescue, in the order that they are tried."""
    laws = sorted(REMEDIES, key=lambda law: draws.whole(f"stress {law}"))
    factor = draws.ratio("stress", 1.3, 3.8)
    return [((law, factor if law == "creature.metabBase" else 1 / factor),) for law in laws]


def perturbation(draws: Draws) -> Pairs:
    """The change of law whose outcome is to be forecast."""
    law, factor = draws.choice("perturbed", REMEDIES), draws.ratio("perturbation", 1.8, 3)
    return ((law, float(f"{usual(law) * (factor if draws.whole('way') % 2 else 1 / factor):.3g}")),)
