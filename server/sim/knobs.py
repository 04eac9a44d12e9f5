"""Every knob once: its classic value, bounds, unit and meaning."""

from dataclasses import dataclass, replace

from .core.constants import TOP_SPEED
from .genes import GENES, LEAP, resolved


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
    # Ground
    Knob("zones.width", 0, 0, 8000, "units", "Width of a patch of one zone; at 0 all is the first zone.", fixed=True),
    Knob("zones.plantSize", 0, 0, 3, "size", "Size of the first zone's plants."),
    Knob("zones.plantStep", 0, 0, 1.5, "size", "How much larger each further zone's plants are."),
    Knob("zones.richness", 1, 1, 10, "ratio", "How much richer, and rarer, each further zone's plants are."),
    Knob("rock.basin", 0, 0, 40_960, "units", "Width of a basin between reefs of rock; 0 is no rock.", fixed=True),
    Knob("rock.pass", 0, 0, 4000, "units", "Width of the pass between two basins.", fixed=True),
    # Plants
    Knob("food.life", 0, 0, 30_000, "ticks", "Age at which a plant withers; 0 is never.", whole=True),
    Knob("food.seedAge", 0, 0, 30_000, "ticks", "Age at which a plant passes on its flavour; 0 is never.", whole=True),
    Knob("food.flavourStd", 0, 0, 180, "degrees", "Deviation of the flavour that a plant passes on."),
    _share("season.strength", 0, "How far growth rises in summer and falls in winter."),
    Knob("season.year", 6000, 10, 1_000_000, "ticks", "Time that summer takes to travel down the world.", whole=True),
    Knob("carrion.rot", 0, 0, 30_000, "ticks", "How long the starved and the aged lie as carrion.", whole=True),
    # Feeding
    Knob("grazing.niche", 0, 0, 10, "size", "Mismatch of size at which a plant is no food; at 0 any size will do."),
    Knob("grazing.tolerance", 0, 0, 720, "degrees", "Mismatch of flavour at which it is no food; at 0 any will do."),
    Knob("hunting.window", 0, 0, 10, "size", "Mismatch of size at which prey cannot be held; at 0 any size will do."),
    Knob("hunting.ratio", 0, -3, 3, "size", "How much smaller than a hunter its best prey is."),
    Knob("hunting.meatBulk", 0, 0, 3, "size", "How much larger a pure meat eater counts, as prey."),
    _share("hunting.rivalry", 0, "The hold that a pure meat eater has even on prey of the wrong size."),
    Knob("hunting.leastDiet", 0, 0, 1, "diet", "The least diet with which a creature can bite."),
    Knob("hunting.mouth", 180, 0, 180, "degrees", "How far off straight ahead a bite reaches."),
    Knob("hunting.gape", 0, 0, 20, "ratio", "Further upkeep while the jaws are open."),
    # Bodies
    Knob("size.store", 0, 0, 3, "power", "Capacity grows with this power of radius."),
    Knob("size.burn", 0, 0, 3, "power", "Upkeep grows with this power of radius."),
    Knob("size.lifespan", 0, 0, 10, "ratio", "Further lifespan for each unit of size."),
    Knob("fins.speed", 0, 0, 2, "ratio", "Share of top speed that the largest fins add over the smallest."),
    _share("fins.cost", 0, "Share of upkeep that goes with the cube of the fins' sweep."),
    _share("armour.shield", 0, "Share of the best hold on a body that full armour takes away."),
    _share("armour.drag", 0, "Share of top speed that full armour costs."),
    Knob("armour.cost", 0, 0, 10, "ratio", "Further upkeep of full armour."),
    # Senses
    Knob("senses.interest", 0, 0, 1, "switch", "At 1 an eye shows what matters most, not the nearest.", whole=True),
    _share("senses.dim", 0, "With senses.interest: how much a creature that is neither prey nor threat matters."),
    Knob("senses.feel", 0, 0, 110, "units", "With senses.interest: how near a threat is felt from any side."),
    Knob("coat.camouflage", 0, 0, 20, "ratio", "With senses.interest: how much further a well-hidden body seems."),
    Knob("senses.cost", 0, 0, 10, "ratio", "Further upkeep of ordinary eyes, which grows with the area that they see."),
    Knob("senses.rock", 0, 0, 220, "units", "How far off rock is seen; at 0 brains lack the sense.", fixed=True),
    Knob("brain.grain", 0, 0, 1, "weight", "Weights are -127 to 127 of this; at 0 they are any number.", fixed=True),
    # Founders, mutation and species
    _share("founders.omnivores", 0.18, "Share of founders that are large and eat both plants and meat."),
    _share("founders.size", 0.4, "Share of the span of radii from which the other founders are drawn."),
    _share("founders.variety", 0, "How far founders differ in the genes that classic creatures lack."),
    _share("mutation.weightDecay", 0, "Share by which a weight shrinks as it mutates."),
    _share("mutation.radiusStd", 0, "Further deviation of radius, as a share of the parent's."),
    _share("mutation.radiusLeap", 0, f"Chance that radius takes a step {LEAP} times as long."),
    Knob("species.byNiche", 0, 0, 1, "switch", "At 1 species differ in way of life, not in brain.", whole=True),
    *(
        Knob(gene.step_knob, 0, 0, resolved(gene.high, {}), gene.unit, f"Deviation of {gene.name}.")
        for gene in GENES.values()
        if gene.added and not gene.step
    ),
)

KNOBS = {knob.name: knob for knob in (*_FIRST_RELEASE, *(replace(knob, added=True) for knob in _ADDED))}
