"""Every knob once: its classic value, bounds, unit and meaning."""

from dataclasses import dataclass, replace

from ..anatomy import TOP_SPEED
from .genes import GENES


@dataclass(frozen=True)
class Knob:
    name: str
    classic: float  # for an added knob, also the neutral value
    low: float
    high: float
    unit: str
    meaning: str
    whole: bool = False
    fixed: bool = False  # set when a world is made, and never after
    scaling: int = 0  # the power of --scale that multiplies it: 1 for lengths, 2 for counts
    added: bool = False  # since the first release

    def is_neutral(self, value: float) -> bool:
        return self.added and value == self.classic


def _side(name: str, classic: float, meaning: str) -> Knob:
    # 440 is twice the longest sight, so nothing is ever seen twice round the torus.
    return Knob(name, classic, 440, 40_960, "units", meaning, fixed=True, scaling=1)


def _count(name: str, classic: int, high: int, unit: str, meaning: str) -> Knob:
    return Knob(name, classic, 0, high, unit, meaning, whole=True, scaling=2)


def _share(name: str, classic: float, meaning: str) -> Knob:
    return Knob(name, classic, 0, 1, "share", meaning)


_FIRST_RELEASE = (
    _side("world.width", 1280, "Width of the world, whose edges wrap."),
    _side("world.height", 800, "Height of the world, whose edges wrap."),
    # Plants
    _count("food.startCount", 1000, 4_000_000, "plants", "Plants in a new world."),
    _count("food.max", 1500, 4_000_000, "plants", "Most plants standing; growth beyond it is lost."),
    Knob("food.spawnPerTick", 10, 0, 50_000, "plants/tick", "Plant growth; fractions accumulate.", scaling=2),
    Knob("food.energy", 40, 0, 1000, "energy", "Energy in one plant."),
    Knob("food.toxin", 0, 0, 1000, "energy", "Energy lost for every plant eaten."),
    _share("food.clusterChance", 0.45, "Chance that a new plant lands near a standing one."),
    Knob("food.clusterRadius", 46, 0, 400, "units", "How far from that plant it may land."),
    # Bodies
    _count("creature.startCount", 70, 700_000, "creatures", "Random founders in a new world."),
    Knob("creature.minRadius", 3.2, 1, 29, "units", "Smallest body.", fixed=True),
    Knob("creature.maxRadius", 9.5, 2, 30, "units", "Largest body.", fixed=True),
    Knob("creature.energyStart", 95, 1, 2000, "energy", "A founder's energy, up to its capacity."),
    Knob("creature.capacityBase", 38, 1, 2000, "energy", "Energy that any body can store."),
    Knob("creature.capacityPerArea", 1.35, 0, 20, "energy/area", "Further storage for each unit of body area."),
    # Costs and motion
    Knob("creature.metabBase", 0.16, 0, 10, "energy/tick", "Upkeep of any body."),
    Knob("creature.metabPerArea", 0.009, 0, 1, "energy/area/tick", "Further upkeep for each unit of body area."),
    Knob("creature.moveCost", 0.018, 0, 1, "energy", "Cost of swimming, times thrust, speed and √area."),
    Knob("creature.speedSmall", 2.3, 0, TOP_SPEED, "units/tick", "Top speed of the smallest body."),
    Knob("creature.speedBig", 1.6, 0, TOP_SPEED, "units/tick", "Top speed of the largest body."),
    _share("creature.gutDrag", 0, "Share of top speed that a pure plant eater's gut costs it."),
    Knob("creature.turnRate", 0.2, 0, 3, "rad/tick", "Sharpest turn."),
    # Feeding
    Knob("creature.eatRange", 8, 0, 60, "units", "Reach for plants, beyond the body."),
    Knob("creature.biteRange", 4, 0, 60, "units", "Reach for another creature's centre, beyond the body."),
    Knob("creature.biteDamage", 18, 0, 5000, "energy", "Damage of a bite by the largest body; it falls with area."),
    _share("creature.jaws", 0, "How far a bite's damage depends on the squared lead in diet over its victim."),
    Knob("creature.retaliation", 0.42, 0, 5, "ratio", "Damage a biter takes, as a share of its victim's own bite."),
    Knob("creature.carcassFactor", 0.7, 0, 20, "energy/area", "Meat that a kill yields beyond what the victim held."),
    _share("creature.bodyYield", 0, "Share of the victim's body, which its parent paid for, that a kill yields."),
    Knob("creature.herbDigest", 1, 0, 5, "ratio", "Digestion of plants."),
    Knob("creature.carnDigest", 0.9, 0, 5, "ratio", "Digestion of meat, times diet."),
    _share("creature.plantSuppression", 0.7, "How much a meat diet spoils the digestion of plants."),
    Knob("creature.plantCurve", 1, 1, 8, "power", "Power of plant digestion; above 1 favours specialists.", whole=True),
    # Life
    Knob("creature.reproduceThreshold", 0.74, 0.05, 1, "share", "Share of capacity at which a creature breeds."),
    Knob("creature.reproduceCost", 0.56, 0.05, 1, "share", "Share of capacity that a birth costs the parent."),
    _share("creature.childFraction", 0.78, "Share of that cost that is the child's energy; the rest is its body."),
    Knob("creature.maturity", 45, 0, 100_000, "ticks", "Age at which breeding may start."),
    Knob("creature.maxAge", 4400, 1, 1_000_000, "ticks", "Mean lifespan."),
    Knob("creature.ageVariance", 900, 0, 500_000, "ticks", "Lifespans are drawn evenly within this of the mean."),
    # Senses
    _share("senses.appetite", 0, "How far the food eye shows what this diet can eat, prey too, and not just plants."),
    Knob("senses.foodGain", 1, 0, 100, "ratio", "Loudness of the food eye."),
    Knob("senses.threatGain", 0, 0, 100, "ratio", "Loudness of the threat eye; at 0 it shows the other's diet."),
    Knob("senses.blindAbove", 1, 0, 1, "diet", "For experiments: creatures with a diet above this see no others."),
    # Population
    _count("pop.softCap", 760, 700_000, "creatures", "No births at or above this population."),
    _count("pop.injectFloor", 22, 100_000, "creatures", "Below this population random founders appear; 0 is never."),
    _count("pop.injectCount", 9, 100_000, "creatures", "How many appear."),
    _share("pop.freqDependence", 0, "How strongly a clan that holds the majority is kept from breeding."),
    # Mutation
    _share("mutation.weightRate", 0.11, "Chance that each weight of a child's brain mutates."),
    Knob("mutation.weightStd", 0.27, 0, 10, "weight", "Deviation of a weight's mutation."),
    _share("mutation.bigChance", 0.022, "Share of weight mutations that are big."),
    Knob("mutation.bigStd", 1.1, 0, 10, "weight", "Deviation of a big mutation."),
    _share("mutation.geneStd", 0.055, "Deviation of radius, as a share of its span."),
    Knob("mutation.dietStd", 0.045, 0, 1, "diet", "Deviation of diet."),
    _share("mutation.dietJump", 0, "Chance that a child's diet is drawn anew, evenly from 0 to 1."),
    Knob("mutation.fovStd", 0.05, 0, 2, "rad", "Deviation of the field of view."),
    _share("mutation.rangeStd", 0.06, "Deviation of sight range, as a share of the parent's."),
    Knob("mutation.hueStd", 6.5, 0, 180, "degrees", "Deviation of hue."),
    Knob("brain.hidden", 14, 1, 64, "neurons", "Size of the recurrent layer.", whole=True, fixed=True),
)

_ADDED = (
    _share("founders.variety", 0, "How far founders differ in the genes that classic creatures lack."),
    *(
        Knob(gene.step_knob, 0, 0, 1, gene.unit, f"Deviation of {gene.name}.")
        for gene in GENES.values()
        if gene.added and not gene.step
    ),
)

KNOBS = {knob.name: knob for knob in (*_FIRST_RELEASE, *(replace(knob, added=True) for knob in _ADDED))}
