"""The ladder's families on the reef."""

from collections.abc import Sequence
from typing import Any

from ...lab.experiment import Sample
from ...sim.founders import Founders
from ...sim.knobs import KNOBS
from ...sim.presets import REEF
from .. import goals
from ..challenges import Challenge
from ..ladder import CLIMATE, Family, climates, scaled_bounty, scaled_budget, slide

SCALE = 0.5
SPECIES = 5  # that a study follows
INVADERS = 20
LUCKS = 3  # runs that a keystone or a forecast is judged over

LAWS = {
    "food.spawnPerTick": "How fast plants appear.",
    "food.energy": "What a plant is worth.",
    "food.life": "How long a plant stands before it withers.",
    "grazing.niche": "How far a plant's size may be from a grazer's own.",
    "creature.metabBase": "What living costs.",
    "creature.biteDamage": "What a bite does.",
    "creature.carnDigest": "What meat is worth.",
    "carrion.rot": "How long the dead lie.",
}
REMEDIES = tuple(law for law in LAWS if law not in ("food.life", "carrion.rot"))
REACH = 4  # a player may multiply or divide a law by this much

_STUDY = (
    f"Each attempt grows its own reef and follows {SPECIES} of its species, numbered in no order. An experiment runs a "
    "copy of it from the present, and its reply holds a census."
)


def usual(law: str) -> float:
    """Its value in a study's reef."""
    return float(REEF[law] * SCALE ** KNOBS[law].scaling)


def _study(
    family: str, difficulty: float, title: str, goal: str, brief: str, horizon: int, runs: float, **more: Any
) -> Challenge:
    """The budget buys about `runs` experiments as long as the horizon, beside the judging."""
    judging = more.pop("judging", more.get("seeds", 0)) * horizon
    return Challenge(
        family,
        title,
        goal,
        f"{_STUDY} {brief}",
        budget=judging + scaled_budget(runs * horizon, difficulty),
        bounty=scaled_bounty(400, difficulty),
        type=family,
        ticks=horizon,
        family=family,
        difficulty=difficulty,
        judging=judging,
        preset="reef",
        bounds={law: (usual(law) / REACH, min(usual(law) * REACH, KNOBS[law].high)) for law in more["tunable"]},
        **more,
    )


def _keystone(difficulty: float) -> Challenge:
    near = round(slide(0.7, 1, difficulty), 3)
    return _study(
        "keystone",
        difficulty,
        "The keystone",
        "Name the species whose loss changes the others most, and the species that its loss changes most.",
        f"The judge culls each species in turn, and runs {LUCKS} copies for 600 ticks beside untouched ones. A change "
        "is the size of the mean log ratio of (count + 5), culled over untouched; a loss's effect is the sum of the "
        f"other four changes. Each of your answers must reach {near:.0%} of the greatest.",
        horizon=600,
        runs=slide(14, 9, difficulty),
        seeds=1,
        share=1,
        judging=LUCKS * (SPECIES + 1),
        tunable=(),
        targets={"near": near},
    )


def _law(difficulty: float) -> Challenge:
    least, most = (round(ratio ** (0.04**difficulty), 3) for ratio in (1.8, 3))
    return _study(
        "law",
        difficulty,
        "The altered law",
        "Name the law that was secretly altered, and whether it was raised or lowered.",
        f"From the present on, one candidate is multiplied or divided by {least:g} to {most:g}. An experiment costs "
        "twice its ticks: `altered` runs with the secret, and `baseline` without it but with any config of yours. You "
        "have one guess, whose value need only be on the right side of the default.",
        horizon=200,
        runs=12,
        tunable=tuple(LAWS),
        targets={"factor": [least, most]},
    )


def _rescue(difficulty: float) -> Challenge:
    low, high = round(slide(0.5, 0.95, difficulty), 2), round(slide(2, 1.4, difficulty), 2)
    return _study(
        "rescue",
        difficulty,
        "The rescue",
        f"With one intervention, bring a declining species to between {low:g} and {high:g} times its present count.",
        "Something has just gone wrong there, and the census names the species that will suffer most. Set one knob, "
        "or cull one other species. After 600 ticks the whole population must also be within 0.8 to 1.25 times its "
        "present size.",
        horizon=600,
        runs=10,
        seeds=3,
        tunable=REMEDIES,
        targets={"lo": low, "hi": high, "popLo": 0.8, "popHi": 1.25},
    )


def _invader(difficulty: float) -> Challenge:
    count = round(INVADERS * slide(1.2, 3.4, difficulty))
    return _study(
        "invader",
        difficulty,
        "The invader",
        f"Design a creature of which {INVADERS} become at least {count} within 800 ticks.",
        "You choose its genes, and it takes the brain of the resident that is most like it. A copy of a resident only "
        "holds its own: find what nobody is eating.",
        horizon=800,
        runs=6,
        seeds=3,
        tunable=(),
        targets={"released": INVADERS, "count": count},
    )


def _forecast(difficulty: float) -> Challenge:
    skill, longest = round(slide(0.3, 0.7, difficulty), 3), int(round(slide(800, 400, difficulty), -1))
    return _study(
        "forecast",
        difficulty,
        "The forecast",
        f"Forecast each species' count 800 ticks after a change of law, with a skill of at least {skill:g}.",
        f"The census names the change. You may try it, but for {longest} ticks at most. Give an 80% interval for each "
        f"species. On log(count + 5), over {LUCKS} runs, its loss is its width plus 10 times any miss: the interval "
        "score, under which your honest belief is your best answer. Skill is the share that you save of the loss of "
        "forecasting no change, give or take a quarter.",
        horizon=800,
        runs=3,
        seeds=1,
        share=1,
        judging=LUCKS,
        tunable=REMEDIES,
        targets={"skill": skill, "longest": longest},
    )


# Richness has the reef's zones and nothing else: no rock, seasons, flavours or hunters, and bodies that breed true.
_CAP = 280
_MEADOW = {
    **dict.fromkeys(("rock.basin", "season.strength", "grazing.tolerance", "creature.biteDamage", "carrion.rot"), 0),
    **dict.fromkeys(("mutation.radiusStd", "mutation.radiusLeap", "mutation.dietStd", "mutation.dietJump"), 0),
    "zones.width": 300,
    "zones.plantSize": 0.1,
    "zones.plantStep": 0.5,
    "grazing.niche": 3,
    "food.spawnPerTick": 4,
    "pop.softCap": _CAP,
}
_KINDS = tuple(Founders(60, clan, diet=0, radius=radius) for clan, radius in enumerate((3.3, 5.5, 9)))


def _richness(difficulty: float) -> Challenge:
    least, pop = round(slide(0.06, 0.17, difficulty), 3), round(slide(115, 205, difficulty))

    def judge(samples: Sequence[Sample]) -> goals.Verdict:
        counts = [[*sample.get("clanPop", ()), 0, 0, 0] for sample in samples]
        shares = [sum(each[kind] / max(sum(each), 1) for each in counts) / len(counts) for kind in range(3)]
        lowest = min(sample["pop"] for sample in samples)
        detail = f"the kinds held {', '.join(f'{share:.0%}' for share in shares)}; pop was {lowest} at its lowest"
        return goals.Verdict(min(shares) >= least and lowest >= pop, min(min(shares) / least, lowest / pop, 1), detail)

    bounds = {"food.spawnPerTick": (0.03, 10), "food.energy": (30, 80), "grazing.niche": (0.1, 3)}
    return Challenge(
        "richness",
        "Richness",
        f"Three kinds of grazer each average {100 * least:.3g}% of the population, with {pop} or more always alive.",
        "Small, middling and large grazers, 60 of each, live on three sizes of plant; `clanPop` counts them. The "
        "narrower grazing.niche is, the more each keeps to its own plant. "
        f"{CLIMATE} A world that reaches its cap of {_CAP} in the window fails. {goals.LIVING}",
        budget=int(round(120_000 * slide(1.25, 0.75, difficulty), -2)),
        bounty=scaled_bounty(250, difficulty),
        settle=3000,
        window=3000,
        seeds=4,
        tunable=tuple(bounds),
        judge=goals.unless(goals.living(judge), goals.crowded),
        rules=_MEADOW,
        family="richness",
        difficulty=difficulty,
        targets={"share": least, "pop": pop, "cap": _CAP},
        bounds=bounds,
        unknowns=climates(REEF, bounds),
        preset="reef",
        scale=0.3,
        founders=_KINDS,
    )


REEF_FAMILIES: dict[str, Family] = {
    "richness": _richness,
    "keystone": _keystone,
    "law": _law,
    "rescue": _rescue,
    "invader": _invader,
    "forecast": _forecast,
}
