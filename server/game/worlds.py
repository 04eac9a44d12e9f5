"""From a player's recipe to a world, with every bound checked before any work is queued."""

from collections.abc import Mapping, Sequence

from ..common.errors import InputError, brief, unknown
from ..lab.experiment import Trigger
from ..sim.core.constants import NO_CLAN
from ..sim.founders import Founders
from ..sim.knobs import KNOBS
from ..sim.presets import CLASSIC
from ..sim.recipe import Recipe, make_recipe
from .challenges import GRAZERS, HINGE_KNOBS, HINGE_METRICS, PRACTICE_SEEDS, Challenge
from .hidden import PRACTICE, Draws
from .requests import FounderGroup, Play, TriggerRequest

MAX_FOUNDERS = 760  # the classic soft cap
MAX_CLAN = 120
MAX_WORK = 250_000_000  # creature-ticks that one job could take at worst; a plant counts as a quarter

# Tighter than the knobs' own bounds, because these decide what a tick costs.
_HIGHEST = {
    "creature.startCount": MAX_FOUNDERS,
    "pop.softCap": 2000,
    "pop.injectFloor": 200,
    "pop.injectCount": 200,
    "food.max": 10_000,
    "food.startCount": 10_000,
    "food.spawnPerTick": 500,
}
_FREE_KNOBS = tuple(name for name, knob in KNOBS.items() if not knob.fixed)
ARENA = {"pop.injectFloor": 0, "pop.freqDependence": 0.5}
_CLAN_HUES = (200, 35)  # only so that a watcher can tell the sides apart


def bounds_of(knob: str, challenge: Challenge | None = None) -> tuple[float, float]:
    if challenge and knob in challenge.bounds:
        return challenge.bounds[knob]
    return KNOBS[knob].low, _HIGHEST.get(knob, KNOBS[knob].high)


def recipe_for(challenge: Challenge | None, play: Play, draws: Draws = PRACTICE) -> tuple[Recipe, Trigger | None]:
    """On the first practice seed. With no challenge, any knob that can change in a live world may be set."""
    kind = challenge.type if challenge else "tuning"
    tuned = ("config", "settleTicks") if challenge and challenge.ranked else ("config", "founders", "settleTicks")
    check_parts(challenge, play, {"tuning": tuned, "hinge": ("trigger",), "inference": ()}[kind])
    if challenge and kind == "hinge":
        return _recipe(challenge.rules, [GRAZERS]), _trigger(play.trigger) if play.trigger else None
    check_config(challenge, play.config)
    if challenge and challenge.ranked and kind == "tuning":
        changes = {**challenge.rules, **draws.unknowns(challenge), **play.config, "creature.startCount": 0}
        return make_recipe(challenge.preset, PRACTICE_SEEDS[0], challenge.scale, changes, challenge.founders), None
    return classic_recipe(play.config, founders_of(play.founders, MAX_FOUNDERS, "The founders")), None


def classic_recipe(config: Mapping[str, float], founders: Sequence[Founders]) -> Recipe:
    if founders and "creature.startCount" in config:
        raise InputError("Founders replace the default population, so creature.startCount cannot go with them.")
    return _recipe(config, founders)


def check_parts(challenge: Challenge | None, play: Play, allowed: Sequence[str]) -> None:
    for name in Play.model_fields:
        if getattr(play, name) and name not in allowed:
            raise InputError(f"{challenge.id if challenge else 'An experiment with no challenge'} takes no {name}.")


def check_config(challenge: Challenge | None, config: Mapping[str, float]) -> None:
    tunable = challenge.tunable if challenge else _FREE_KNOBS
    for name, value in config.items():
        if name not in KNOBS:
            raise unknown("knob", name, tunable)
        if name not in tunable:
            raise InputError(
                f"{name} cannot be set here" + (f"; choose from {', '.join(tunable)}." if challenge else ".")
            )
        check_between(name, value, *bounds_of(name, challenge))


def arena_for(a: Sequence[FounderGroup], b: Sequence[FounderGroup], swapped: bool) -> Recipe:
    """A is always clan 0. Swapped, B is placed first, and so gets the luck that A had."""
    clans = [founders_of(groups, MAX_CLAN, f"Clan {'AB'[clan]}'s founders", clan) for clan, groups in enumerate((a, b))]
    first, second = clans[::-1] if swapped else clans
    return _recipe(ARENA, [*first, *second])


def check_work(recipe: Recipe, ticks: int) -> None:
    rules = recipe.rules
    load = max(rules["pop.softCap"], MAX_FOUNDERS) + rules["food.max"] / 4
    if ticks * load > MAX_WORK:
        raise InputError(
            f"That is too much for one job: {ticks:,} ticks, where these caps allow {MAX_WORK / load:,.0f}."
        )


def _recipe(changes: Mapping[str, float], founders: Sequence[Founders]) -> Recipe:
    instead = {"creature.startCount": 0} if founders else {}
    return make_recipe("classic", PRACTICE_SEEDS[0], 1, dict(changes) | instead, founders)


def founders_of(groups: Sequence[FounderGroup], most: int, whose: str, clan: int = NO_CLAN) -> list[Founders]:
    if (count := sum(group.count for group in groups)) > most:
        raise InputError(f"{whose} can number {most} at most, not {brief(count)}.")
    hue = {} if clan == NO_CLAN else {"hue": _CLAN_HUES[clan]}
    founders = [Founders(**hue | group.model_dump(exclude_none=True), clan=clan) for group in groups]
    for group in founders:
        group.check(CLASSIC, 0)
    return founders


def _trigger(given: TriggerRequest) -> Trigger:
    for what, value, known in (
        ("metric", given.metric, HINGE_METRICS),
        ("dir", given.dir, ("above", "below")),
        ("knob", given.knob, HINGE_KNOBS),
    ):
        if value not in known:
            raise unknown(f"trigger {what}", value, known)
    check_between(given.knob, given.value, *HINGE_KNOBS[given.knob])
    return Trigger(given.metric, given.dir == "above", given.theta, given.knob, given.value)


def check_between(knob: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise InputError(f"{knob} must be from {low:g} to {high:g} in this game, not {value:g}.")
