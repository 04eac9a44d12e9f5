"""An eye shows what matters most, because a plant that a creature cannot eat must not hide one that it can.

A thing of *interest* i, from 0 to 1, seems as far as the hypotenuse of its distance and (1 − i)·range, and each sector
reports what seems nearest. With *d* as the viewer's diet, a plant's interest is (1 − d)·liking, and carrion's is d.
A creature's is the greater of the two holds, and at least `senses.dim`. Food is then the greater of a plant's nearness
and a creature's nearness times the hold on it, and threat is its nearness times its hold on the viewer.

Prey could not flee what comes from behind. So a creature whose hold is above 0.3 is felt within `senses.feel` from any
side, in the outermost sector on that side.
"""

from typing import NamedTuple

from ...native.arrays import Record
from ...native.jit import inline
from ...native.lanes import Lanes, Mask, fused, magnitude, maximum, minimum, spread, where
from ..core.constants import CARRION, FAR
from .parts import BuiltIn, Knob, share

ALARMING = 0.3  # the hold from which a threat is felt

LAW = BuiltIn(
    "attention",
    __doc__,
    Knob("senses.interest", 0, 0, 1, "switch", "At 1 an eye shows what matters most, not the nearest.", whole=True),
    share("senses.dim", 0, "With senses.interest: how much a creature that is neither prey nor threat matters."),
    Knob("senses.feel", 0, 0, 110, "units", "With senses.interest: how near a threat is felt from any side."),
    optional=True,
    varies=("bodies", "plants"),
)


class FoodViewer(NamedTuple):
    """What a squad needs of itself, to judge food."""

    size: Lanes
    taste: Lanes
    best_plant: Lanes  # how far off a plant that suits it perfectly seems, at no distance
    per_dislike: Lanes
    carrion: Lanes
    per_niche: Lanes
    per_tolerance: Lanes


@inline
def food_viewer(rules: Record, size: Lanes, taste: Lanes, diet: Lanes, reach: Lanes) -> FoodViewer:
    meaty, leafy = diet * reach, (1.0 - diet) * reach
    return FoodViewer(size, taste, meaty, leafy, leafy, spread(rules.per_niche), spread(rules.per_tolerance))


@inline
def food_appearance(me: FoodViewer, spot: Record, gap: Lanes) -> tuple[Lanes, Lanes, None]:
    if spot.size == CARRION:
        return gap + me.carrion * me.carrion, gap, None
    apart = magnitude(me.taste - spot.flavour)
    size = (me.size - spot.size) * me.per_niche
    flavour = minimum(apart, 360.0 - apart) * me.per_tolerance
    dislike = fused(size, size, flavour * flavour)
    further = fused(me.per_dislike, dislike, me.best_plant)
    return fused(further, further, gap), where(dislike < 1.0, gap, FAR), None


class BodyViewer(NamedTuple):
    """What a squad needs of itself, to judge other creatures."""

    slot: Lanes
    diet: Lanes
    best_prey: Lanes  # the bulk of the body that it holds best, in windows
    worst_hunter: Lanes  # the size of the body that holds it best, in windows
    softness: Lanes
    reach: Lanes
    per_window: Lanes
    dim: Lanes
    feel: Lanes  # squared
    range_squared: Lanes


@inline
def body_viewer(
    rules: Record, slot: Lanes, diet: Lanes, size: Lanes, bulk: Lanes, softness: Lanes, reach: Lanes
) -> BodyViewer:
    return BodyViewer(
        slot=slot,
        diet=diet,
        best_prey=(size - rules.hunting_ratio) * rules.per_window,
        worst_hunter=(bulk + rules.hunting_ratio) * rules.per_window,
        softness=softness,
        reach=reach,
        per_window=spread(rules.per_window),
        dim=spread(rules.senses_dim),
        feel=spread(rules.senses_feel * rules.senses_feel),
        range_squared=reach * reach,
    )


@inline
def body_appearance(me: BodyViewer, spot: Record, gap: Lanes) -> tuple[Lanes, Lanes, Mask]:
    gap = where(me.slot != spot.item, gap, FAR)
    as_prey = fused(spot.bulk, me.per_window, -me.best_prey)
    as_hunter = fused(spot.size, me.per_window, -me.worst_hunter)
    threat = spot.diet * fused(-as_hunter, as_hunter, me.softness)
    interest = maximum(maximum(me.diet * fused(-as_prey, as_prey, spot.softness), threat), me.dim)
    felt = (gap < me.feel) & (threat > ALARMING)
    further = fused(-interest, me.reach, me.reach)
    # Which things beyond its range a squad meets depends on the squad, so none of those may seem nearer.
    return fused(further, further, where(felt | (gap > me.range_squared), gap, gap * spot.veil)), gap, felt


@inline
def food(rules: Record, plant: Lanes, near: Lanes, hold_on_it: Lanes) -> Lanes:
    return rules.senses_food_gain * maximum(near * hold_on_it, plant)


@inline
def relative_size(size: Lanes, its_size: Lanes) -> Lanes:
    return minimum(maximum((its_size - size) * 2.0, -1.0), 1.0)


@inline
def threat(rules: Record, near: Lanes, its_hold: Lanes) -> Lanes:
    return rules.senses_threat_gain * near * maximum(its_hold, 0.0)
