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

# docs/reef.md gives the reason for each law.
REEF: Rules = WILD | {
    "world.width": 3840,
    "world.height": 2560,
    "zones.width": 640,
    "zones.plantSize": 0.1,
    "zones.plantStep": 0.5,
    "zones.richness": 1.9,
    "rock.basin": 1280,
    "rock.pass": 280,
    "food.startCount": 9000,
    "food.max": 24_000,
    "food.spawnPerTick": 18,
    "food.energy": 66,
    "food.clusterChance": 0,
    "food.life": 530,
    "food.seedAge": 50,
    "food.flavourStd": 6,
    "season.strength": 0.4,
    "carrion.rot": 240,
    "creature.startCount": 900,
    "creature.minRadius": 3,
    "creature.maxRadius": 30,
    "creature.energyStart": 42,
    "creature.capacityBase": 58,
    "creature.capacityPerArea": 0,
    "creature.metabBase": 0.059,
    "creature.metabPerArea": 0,
    "creature.moveCost": 0.0085,
    "creature.speedSmall": 2.15,
    "creature.speedBig": 2.6,
    "creature.gutDrag": 0.15,
    "creature.turnRate": 0.26,
    "creature.biteRange": 10,
    "creature.biteDamage": 800,
    "creature.jaws": 0,
    "creature.carnDigest": 1,
    "creature.maxAge": 3750,
    "creature.ageVariance": 750,
    "grazing.niche": 0.5,
    "grazing.tolerance": 85,
    "hunting.window": 0.6,
    "hunting.ratio": 0.3,
    "hunting.meatBulk": 0.2,
    "hunting.rivalry": 0.015,
    "hunting.leastDiet": 0.2,
    "hunting.mouth": 8,
    "hunting.gape": 1.5,
    "size.store": 1.38,
    "size.burn": 0.97,
    "size.lifespan": 0.7,
    "fins.speed": 1,
    "fins.cost": 0.67,
    "armour.shield": 0.3,
    "armour.drag": 0.08,
    "armour.cost": 0.2,
    "senses.interest": 1,
    "senses.threatGain": 32,
    "senses.dim": 0.3,
    "senses.feel": 55,
    "senses.cost": 0.03,
    "senses.rock": 60,
    "coat.camouflage": 4,
    "brain.grain": 1 / 16,
    "pop.softCap": 6000,
    "pop.injectFloor": 0,
    "founders.omnivores": 0,
    "founders.size": 0.04,
    "founders.variety": 1,
    "mutation.weightRate": 0.032,
    "mutation.weightDecay": 0.1,
    "mutation.geneStd": 0,
    "mutation.radiusStd": 0.03,
    "mutation.radiusLeap": 0.02,
    "mutation.dietStd": 0.03,
    "mutation.tasteStd": 4,
    "mutation.finsStd": 0.03,
    "mutation.armourStd": 0.04,
    "mutation.coatStd": 0.06,
    "species.byNiche": 1,
}

PRESETS = {
    "reef": Preset("a food pyramid that never settles", REEF, largest_scale=10),
    "wild": Preset("hunters evolve and last", WILD),
    "classic": Preset("Vivarium's laws", CLASSIC, hunters_evolve=False),
}
DEFAULT_PRESET = "wild"  # wherever a program names none
FIRST_PRESET = "reef"  # what a first start with no world options opens
