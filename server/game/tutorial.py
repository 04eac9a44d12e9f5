"""The tutorial: eight fixed challenges on the classic preset. They pay tokens, and leave the rating alone."""

from . import goals
from .challenges import Challenge, knobs
from .goals import LIVING, LIVING_WEB, living


def _hinge(name: str, title: str, doom: str, bounty: int, rules: dict[str, float]) -> Challenge:
    return Challenge(
        name,
        title,
        "Rescue a doomed world with one trigger, as late as you dare.",
        f"{doom} Left alone, its population falls under 5. Your trigger is checked every 25 ticks and sets one knob, "
        "once. It must fire after half of that collapse time, and leave at least 40 alive at tick 9,000.",
        budget=120_000,
        bounty=bounty,
        type="hinge",
        ticks=3000,
        seeds=5,
        rules=rules | {"pop.injectFloor": 0, "creature.reproduceThreshold": 0.6, "creature.maturity": 35},
    )


_ALL = (
    Challenge(
        "bloom",
        "Bloom",
        "A mean population of at least 200, never extinct.",
        f"The tutorial: the default rules already pass it. Run an experiment, read it, then score. {LIVING}",
        budget=35_000,
        bounty=60,
        settle=2500,
        window=2000,
        seeds=5,
        share=0.8,
        tunable=knobs("food.spawnPerTick food.max food.energy startCount energyStart"),
        judge=living(goals.bloom(200)),
    ),
    Challenge(
        "goldilocks",
        "Goldilocks",
        "A population from 120 to 200 in 80% of samples.",
        f"Neither a boom nor a bust. Find what sets the world's carrying capacity, and hold it in the band. {LIVING}",
        budget=60_000,
        bounty=120,
        settle=3000,
        window=2500,
        seeds=4,
        tunable=knobs("food.spawnPerTick food.max food.energy pop.softCap reproduceThreshold maxAge metabBase"),
        judge=living(goals.goldilocks(120, 200)),
    ),
    Challenge(
        "giants",
        "Giants",
        "A mean radius of at least 5, with at least 80 alive, in 80% of samples.",
        f"Left alone, evolution shrinks every body. Large founders only put that off: make size pay. {LIVING}",
        budget=170_000,
        bounty=300,
        settle=9000,
        window=3000,
        seeds=5,
        tunable=knobs(
            "speedSmall speedBig metabBase metabPerArea moveCost capacityBase capacityPerArea eatRange"
            " food.spawnPerTick food.energy"
        ),
        judge=living(goals.giants(5, 80)),
    ),
    Challenge(
        "pacifism",
        "Pacifism",
        "At most 0.08 kills a tick, with at least 150 alive, in 80% of samples.",
        f"Even grazers bite, and some of the bitten die. Stop the killing without emptying the world. {LIVING}",
        budget=80_000,
        bounty=160,
        settle=4000,
        window=2500,
        seeds=4,
        tunable=knobs("carnDigest biteDamage retaliation carcassFactor food.spawnPerTick food.energy"),
        judge=living(goals.pacifism(0.08, 150)),
    ),
    Challenge(
        "foodweb",
        "A food web",
        "At least 12% hunters (diet > 0.6), 30% grazers (diet < 0.2) and 120 alive, in 70% of samples.",
        f"An open bounty: nobody is known to have passed it with these knobs. {LIVING_WEB}",
        budget=400_000,
        bounty=1500,
        settle=7000,
        window=3000,
        seeds=3,
        tunable=knobs(
            "food.spawnPerTick food.max food.energy biteDamage retaliation carcassFactor carnDigest herbDigest"
            " speedSmall speedBig metabBase metabPerArea maturity maxAge"
        ),
        judge=goals.foodweb(),
    ),
    Challenge(
        "inference",
        "What changed?",
        "Name the knob that was secretly changed, and its value within 30%.",
        "Opening an attempt multiplies one candidate by about 2 to 2.6, or by 0.46 to 0.6. An experiment runs one seed "
        "with and without the change, at twice its ticks. You have one guess.",
        budget=70_000,
        bounty=200,
        type="inference",
        ticks=4000,
        tolerance=0.3,
    ),
    _hinge(
        "hinge",
        "The hinge",
        "130 grazers have 3,000 plants that never regrow.",
        260,
        {"food.startCount": 3000, "food.max": 3600, "food.spawnPerTick": 0},
    ),
    _hinge(
        "hinge-toxin",
        "The poisoned hinge",
        "130 grazers live on plants that are mostly poison.",
        300,
        {"food.toxin": 30},
    ),
)

TUTORIAL = {challenge.id: challenge for challenge in _ALL}
