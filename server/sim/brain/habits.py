"""What a brain does, found by running it in a fixed set of scenes, each with one thing changed.

No sentence is read off a wire. A habit needs a clear effect, which hardly any scene contradicts.
"""

import functools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...native.arrays import Array
from .layout import ADDED_SENSES, CHANNELS, EYES, SECTORS, SENSES, Brain, Matrices

# Each follows a name or "It". `{food}` is "food" or "prey". A habit that creatures do not bear out in the world,
# such as turning toward rock, is not among them.
HABITS = {
    "toward food": "turns toward {food}",
    "faster at food": "speeds up when {food} is close ahead",
    "bites prey": "opens its jaws at prey just in front",
    "from hunters": "turns away from hunters",
    "slower at hunters": "slows down when a hunter is near",
    "from rock": "turns away from rock",
    "circles": "circles when nothing is in sight",
    "straight": "swims straight on when nothing is in sight",
}
SCENES = 36  # of each sort
SPEED = EYES + 1  # the sense
_TICKS = 5  # in a scene, so that inner neurons have their say
_LEAST_TURN, _LEAST_THRUST = 0.2, 0.15  # mean effects, of a full turn and a full thrust
_AGREEING = 0.85  # of the scenes
_HOLD = 0.7  # of a usual hunter on its usual prey
_THINGS = "food", "hunters", "rock"
_SORTS = (*(f"{thing} {side}" for thing in _THINGS for side in ("left", "right")), "usual", "meal", "prey", "empty")


class Eyesight(NamedTuple):
    """How things look to one diet, under one world's rules."""

    food: tuple[float, ...]  # the four channels of an eye, at a nearness of 1
    prey: tuple[float, ...]
    hunter: tuple[float, ...]
    other: tuple[float, ...]
    can_bite: bool

    @classmethod
    def of(cls, rules: Mapping[str, float], diet: float) -> "Eyesight":
        diet, gain = round(diet, 1), rules["senses.foodGain"]
        appetite = 1 if rules["senses.interest"] else rules["senses.appetite"]
        prey = gain * appetite * diet * _HOLD, 1, -0.6, 0
        plant = gain * (1 - appetite * diet), 0, 0, 0
        threat = rules["senses.threatGain"] * _HOLD * (1 if rules["senses.interest"] else 1 - diet)
        hunter, other = (0, 1, 0.8, threat if rules["senses.threatGain"] else 1), (0, 1, 0, 0)
        if diet > rules["senses.blindAbove"]:
            prey = hunter = other = 0, 0, 0, 0
        food = prey if prey[0] > plant[0] else plant
        return cls(food, prey, hunter, other, diet >= max(rules["hunting.leastDiet"], 0.2))

    @property
    def hunts(self) -> bool:
        return self.food == self.prey


@functools.lru_cache(64)
def scenes(sight: Eyesight, added_senses: tuple[str, ...]) -> Array:
    """Senses, by sort of scene and then by scene. The sorts share their clutter, so they differ in one thing."""
    dice = iter((np.random.PCG64(1).random_raw((64, SCENES)) >> 11) / 2**53)
    rows, sectors = np.arange(SCENES), np.arange(SCENES) % (SECTORS // 2)
    empty = np.zeros((SCENES, SENSES + len(added_senses)), "f4")
    empty[:, EYES:SENSES] = np.transpose(
        [next(dice), next(dice), 0.5 * next(dice), np.sin(7 * next(dice)), np.ones(SCENES)]
    )
    for place, name in enumerate(added_senses, SENSES):
        empty[:, place] = 0 if name in ADDED_SENSES else next(dice)

    def showing(scene: Array, thing: tuple[float, ...], sector: Array | int, nearness: Array) -> Array:
        scene = scene.copy()
        for channel in np.flatnonzero(thing) if not thing[1] else range(int(not thing[0]), CHANNELS):
            scene[rows, sector * CHANNELS + channel] = thing[channel] * (nearness > 0 if channel == 2 else nearness)
        return scene

    usual = empty
    for sector in range(SECTORS):
        for thing in (sight.other, sight.food):
            usual = showing(usual, thing, sector, (2.4 * next(dice) - 1.8).clip(0))
    near, close, found = 0.55 + 0.4 * next(dice), 0.8 + 0.17 * next(dice), []
    for thing in (sight.food, sight.hunter):
        found += [showing(usual, thing, sector, near) for sector in (sectors, SECTORS - 1 - sectors)]
    for side in ("left", "right"):
        found.append(usual.copy())
        if f"rock, {side}" in added_senses:
            found[-1][:, SENSES + added_senses.index(f"rock, {side}")] = (1 + sectors) / 3
    ahead = SECTORS // 2 - rows % 2
    found += [usual, showing(usual, sight.food, ahead, close), showing(usual, sight.prey, ahead, close), empty]
    return np.stack(found)


def settle(brains: Matrices, senses: Array) -> tuple[Array, Array]:
    """A stack of brains, each shown rows of senses for a few ticks. Returns their hidden neurons and their muscles.

    Turn is from -1 to 1, and every other muscle from 0 to 1. Each brain senses the speed that it has asked for.
    """
    steady = senses @ brains.input_weights + brains.hidden_bias[:, None]
    hidden, faster = np.zeros_like(steady), np.zeros((len(steady), len(senses), 1), "f4")
    for _ in range(_TICKS):
        hidden = np.tanh(steady + faster * brains.input_weights[:, None, SPEED] + hidden @ brains.recurrent_weights)
        raw = hidden @ brains.output_weights + brains.output_bias[:, None]
        faster += 0.5 * (0.5 + 0.5 * np.tanh(raw[..., 1:2] / 2) - senses[:, SPEED, None] - faster)
    return hidden, np.concatenate([np.tanh(raw[..., :1]), 0.5 + 0.5 * np.tanh(raw[..., 1:] / 2)], axis=-1)


def habits_of(shape: Brain, brains: Matrices, sight: Eyesight) -> dict[str, Array]:
    """For each of `HABITS`, which of a stack of dense brains have it."""
    shown = scenes(sight, shape.added_senses)
    muscles = settle(brains, shown.reshape(-1, shape.senses))[1].reshape(-1, len(_SORTS), SCENES, shape.muscles)
    turn, thrust, bite = (dict(zip(_SORTS, muscles[..., each].swapaxes(0, 1), strict=True)) for each in range(3))
    toward = {thing: (turn[f"{thing} right"] - turn[f"{thing} left"]) / 2 for thing in _THINGS}
    hunted, idle = (thrust["hunters left"] + thrust["hunters right"]) / 2, turn["empty"]
    at_prey, otherwise = ((bite[sort] > 0.5).mean(axis=1) * sight.can_bite for sort in ("prey", "usual"))
    return {
        "toward food": _clearly(toward["food"], _LEAST_TURN),
        "faster at food": _clearly(thrust["meal"] - thrust["usual"], _LEAST_THRUST),
        "bites prey": (at_prey >= _AGREEING) & (otherwise < 0.6),
        "from hunters": _clearly(-toward["hunters"], _LEAST_TURN),
        "slower at hunters": _clearly(thrust["usual"] - hunted, _LEAST_THRUST),
        "from rock": _clearly(-toward["rock"], _LEAST_TURN),
        "circles": (idle > 2 * _LEAST_TURN).all(axis=1) | (idle < -2 * _LEAST_TURN).all(axis=1),
        "straight": (abs(idle) < 0.05).all(axis=1) & (thrust["empty"] > 0.25).all(axis=1),
    }


def _clearly(effects: Array, least: float) -> Array:
    """An eye that is not wired leaves some scenes without effect, which does not count against a habit."""
    for_it, against = ((way * effects > least / 4).mean(axis=1) for way in (1, -1))
    return (effects.mean(axis=1) >= least) & (for_it >= 0.3) & (against <= 1 - _AGREEING)  # type: ignore[no-any-return]


def in_words(habit: str, sight: Eyesight) -> str:
    return HABITS[habit].format(food="prey" if sight.hunts else "food")
