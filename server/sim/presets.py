"""Every preset once: its laws with their values, a sentence about it, and the scales at which it can be made."""

from collections.abc import Mapping
from dataclasses import dataclass

from .knobs import KNOBS
from .laws import (
    ageing,
    allometry,
    armour,
    attention,
    biting,
    body,
    breeding,
    carrion,
    coat,
    diet,
    display,
    fins,
    flavour,
    founding,
    grazing,
    growth,
    hunting,
    mating,
    rock,
    seasons,
    sight,
    space,
    species,
    sprint,
    strike,
    swimming,
    thinking,
    wiring,
    zones,
)
from .laws.parts import BuiltIn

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


def _with_laws(base: Rules, values: Mapping[BuiltIn, Rules]) -> Rules:
    """A law that is left out stays as it is in `base`."""
    assert all(KNOBS[name].law == law.name for law, knobs in values.items() for name in knobs)
    return base | {name: value for knobs in values.values() for name, value in knobs.items()}


CLASSIC: Rules = {name: knob.default for name, knob in KNOBS.items()}

# docs/food-web.md gives the reason for each difference.
_WILD: Mapping[BuiltIn, Rules] = {
    space.LAW: {"world.width": 2560, "world.height": 1600},
    growth.LAW: {"food.spawnPerTick": 7},
    body.LAW: {"creature.capacityPerArea": 0.7, "creature.metabBase": 0.048, "creature.metabPerArea": 0.0008},
    diet.LAW: {
        "creature.carnDigest": 0.75,
        "creature.plantSuppression": 1,
        "creature.plantCurve": 3,
        "mutation.dietJump": 0.02,
    },
    swimming.LAW: {"creature.moveCost": 0.0054, "creature.speedBig": 2.5, "creature.gutDrag": 0.1},
    sight.LAW: {"senses.appetite": 1, "senses.foodGain": 8, "senses.threatGain": 24},
    biting.LAW: {
        "creature.biteDamage": 150,
        "creature.jaws": 0.985,
        "creature.retaliation": 0,
        "creature.carcassFactor": 0,
        "creature.bodyYield": 1,
    },
    breeding.LAW: {"pop.softCap": 4000},
    founding.LAW: {"creature.startCount": 280},
}
WILD = _with_laws(CLASSIC, _WILD)

_REEF: Mapping[BuiltIn, Rules] = {
    space.LAW: {"world.width": 3840, "world.height": 2560},
    growth.LAW: {
        "food.startCount": 9000,
        "food.max": 24_000,
        "food.spawnPerTick": 18,
        "food.energy": 66,
        "food.clusterChance": 0,
        "food.life": 530,
    },
    body.LAW: {
        "creature.minRadius": 3,
        "creature.maxRadius": 30,
        "creature.capacityBase": 58,
        "creature.capacityPerArea": 0,
        "creature.metabBase": 0.059,
        "creature.metabPerArea": 0,
        "mutation.geneStd": 0,
        "mutation.radiusStd": 0.03,
        "mutation.radiusLeap": 0.02,
    },
    diet.LAW: {"creature.carnDigest": 1, "mutation.dietStd": 0.03},
    swimming.LAW: {
        "creature.moveCost": 0.0085,
        "creature.speedSmall": 2.15,
        "creature.speedBig": 2.6,
        "creature.gutDrag": 0.15,
        "creature.turnRate": 0.26,
    },
    sight.LAW: {"senses.threatGain": 32, "senses.cost": 0.03},
    thinking.LAW: {"brain.grain": 1 / 16, "mutation.weightRate": 0.032, "mutation.weightDecay": 0.1},
    grazing.LAW: {"grazing.niche": 0.5},
    biting.LAW: {"creature.biteRange": 10, "creature.biteDamage": 800, "creature.jaws": 0},
    ageing.LAW: {"creature.maxAge": 3750, "creature.ageVariance": 750},
    breeding.LAW: {"pop.softCap": 6000},
    founding.LAW: {
        "creature.startCount": 900,
        "creature.energyStart": 42,
        "pop.injectFloor": 0,
        "founders.omnivores": 0,
        "founders.size": 0.04,
        "founders.variety": 1,
    },
    zones.LAW: {"zones.width": 640, "zones.plantSize": 0.1, "zones.plantStep": 0.5, "zones.richness": 1.9},
    rock.LAW: {"rock.basin": 1280, "rock.pass": 280, "senses.rock": 60},
    flavour.LAW: {"grazing.tolerance": 85, "food.seedAge": 50, "food.flavourStd": 6, "mutation.tasteStd": 4},
    seasons.LAW: {"season.strength": 0.4},
    carrion.LAW: {"carrion.rot": 240},
    allometry.LAW: {"size.store": 1.38, "size.burn": 0.97, "size.lifespan": 0.7},
    hunting.LAW: {
        "hunting.window": 0.6,
        "hunting.ratio": 0.3,
        "hunting.meatBulk": 0.2,
        "hunting.rivalry": 0.015,
        "hunting.leastDiet": 0.2,
    },
    strike.LAW: {"hunting.mouth": 8, "hunting.gape": 1.5},
    attention.LAW: {"senses.interest": 1, "senses.dim": 0.3, "senses.feel": 55},
    fins.LAW: {"fins.speed": 1, "fins.cost": 0.67, "mutation.finsStd": 0.03},
    armour.LAW: {"armour.shield": 0.3, "armour.drag": 0.08, "armour.cost": 0.2, "mutation.armourStd": 0.04},
    coat.LAW: {"coat.camouflage": 4, "mutation.coatStd": 0.06},
    species.LAW: {"species.byNiche": 1},
}
REEF = _with_laws(WILD, _REEF)

# docs/lagoon.md gives the reason for each difference.
_LAGOON: Mapping[BuiltIn, Rules] = {
    swimming.LAW: {"creature.moveCost": 0.003, "creature.gutDrag": 0, "creature.turnRate": 0.42},
    sprint.LAW: {"sprint.boost": 1.3, "sprint.cruise": 0.7, "sprint.tiring": 0.08},
    sight.LAW: {"senses.threatGain": 12},
    hunting.LAW: {"hunting.rivalry": 0.003},
    strike.LAW: {"hunting.mouth": 6},
    thinking.LAW: {"brain.hidden": 10, "brain.grain": 0, "mutation.weightRate": 0.06, "mutation.weightStd": 0.15},
    breeding.LAW: {"pop.softCap": 8000},
    wiring.LAW: {
        "wires.first": 12,
        "wires.add": 4.2,
        "wires.cut": 0.12,
        "wires.mirror": 0.9,
        "wires.direct": 0.7,
        "wires.std": 0.5,
        "wires.cost": 0.002,
    },
    mating.LAW: {"mate.range": 150, "mate.likeness": 1},
    display.LAW: {
        "display.allure": 2,
        "display.glare": 5,
        "display.variety": 1,
        "mutation.displayStd": 0.04,
        "mutation.preferenceStd": 0.04,
    },
}
LAGOON = _with_laws(REEF, _LAGOON)

PRESETS = {
    "lagoon": Preset("readable brains, two parents and display", LAGOON, largest_scale=15),
    "reef": Preset("a food pyramid that never settles", REEF, largest_scale=10),
    "wild": Preset("hunters evolve and last", WILD),
    "classic": Preset("Vivarium's laws", CLASSIC, hunters_evolve=False),
}
DEFAULT_PRESET = "wild"  # wherever a program names none
SHOWN_PRESET = "lagoon"  # what the page opens with, whenever none is named
