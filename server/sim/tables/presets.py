"""Every preset once: its knobs, a sentence about it, and the scales at which it can be made."""

from dataclasses import dataclass

from .knobs import KNOBS

Rules = dict[str, float]


@dataclass(frozen=True)
class Preset:
    sentence: str
    rules: Rules
    hunters_evolve: bool = True
    largest_scale: float = 16

    @property
    def smallest_scale(self) -> float:
        """Below this, the shorter side would be less than twice the longest sight."""
        return KNOBS["world.height"].low / min(self.rules["world.width"], self.rules["world.height"])


CLASSIC: Rules = {name: knob.classic for name, knob in KNOBS.items()}

# docs/food-web.md gives the reason for each difference.
WILD: Rules = CLASSIC | {
    "world.width": 2560,
    "world.height": 1600,
    "food.spawnPerTick": 7,
    "creature.startCount": 280,
    "creature.capacityPerArea": 0.7,
    "creature.metabBase": 0.048,
    "creature.metabPerArea": 0.0008,
    "creature.moveCost": 0.0054,
    "creature.gutDrag": 0.1,
    "creature.speedBig": 2.5,
    "creature.biteDamage": 150,
    "creature.carnDigest": 0.75,
    "creature.jaws": 0.985,
    "creature.retaliation": 0,
    "creature.carcassFactor": 0,
    "creature.bodyYield": 1,
    "creature.plantSuppression": 1,
    "creature.plantCurve": 3,
    "senses.appetite": 1,
    "senses.foodGain": 8,
    "senses.threatGain": 24,
    "pop.softCap": 4000,
    "mutation.dietJump": 0.02,
}

PRESETS = {
    "wild": Preset("hunters evolve and last", WILD),
    "classic": Preset("Vivarium's laws", CLASSIC, hunters_evolve=False),
}
DEFAULT_PRESET = "wild"  # wherever a program names none
