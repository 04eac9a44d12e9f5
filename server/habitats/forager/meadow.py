"""The world's rules: a bug's body among rocks and food, and what it can sense.

The numbers here and in terrain.py were fitted to the two controls, and then frozen. Do not change them for a learner.
"""

from typing import NamedTuple

from .rng import Purpose
from .terrain import CELLS, DISTANCE, PLACE, REST, SITES, exits, scatter_rocks, scatter_sites, shuffled

# Energy comes in quarters, so its sums are exact.
MAX_ENERGY = 150.0
BIRTH_ENERGY = 120.0
MOVE_COST = 0.75  # even if the move is blocked
REST_COST = 0.25
MEAL = 24.0
REGROWTH = 45  # ticks
SITES_MOVE_AT = 1800

STRENGTHS = ("none", "faint", "clear", "strong")
BANDS = ("starving", "hungry", "fed")
_STRONG_WITHIN, _CLEAR_WITHIN = 2, 5  # steps
_BAND = MAX_ENERGY / len(BANDS)


class Context(NamedTuple):
    """All that the bug senses."""

    east: int  # -1, 0 or 1: which way the strongest scent lies
    south: int
    strength: int  # in STRENGTHS
    blocked: int  # a bit for each move, with north the lowest
    band: int  # in BANDS


class Outcome(NamedTuple):
    gain: float  # of energy
    approach: int  # steps up the scent, as it lay before the action: -1, 0 or 1
    bumped: bool
    ate: bool


class Meadow:
    def __init__(self, seed: int, rocks: frozenset[int], sites: list[int], cell: int) -> None:
        self.seed = seed
        self.rocks = rocks
        self.sites = sites
        self.ripe_at = [0] * SITES  # the tick from which each site has food
        self.cell = cell
        self.energy = BIRTH_ENERGY
        self.tick = 0
        self.eaten = 0
        self.exits = [exits(cell, rocks) for cell in CELLS]
        self._blocked = [sum(1 << move for move, to in enumerate(self.exits[cell]) if to == cell) for cell in CELLS]

    @classmethod
    def sown(cls, seed: int) -> "Meadow":
        rocks = scatter_rocks(seed)
        cell = shuffled(seed, 0, Purpose.BIRTH, rocks)[0]
        return cls(seed, rocks, scatter_sites(seed, 0, rocks | {cell}), cell)

    @property
    def alive(self) -> bool:
        return self.energy > 0

    def food(self) -> list[int]:
        tick = self.tick
        return [site for site, ripe_at in zip(self.sites, self.ripe_at, strict=True) if ripe_at <= tick]

    def sense(self) -> Context:
        """Scent comes from the nearest food by Manhattan distance, straight through rocks."""
        cell, distance, food = self.cell, DISTANCE[self.cell], self.food()
        band = (self.energy > _BAND) + (self.energy > 2 * _BAND)
        if not food:
            return Context(0, 0, 0, self._blocked[cell], band)
        nearest = min(food, key=distance.__getitem__)
        (x, y), (food_x, food_y) = PLACE[cell], PLACE[nearest]
        strength = 1 + (distance[nearest] <= _CLEAR_WITHIN) + (distance[nearest] <= _STRONG_WITHIN)
        return Context((food_x > x) - (food_x < x), (food_y > y) - (food_y < y), strength, self._blocked[cell], band)

    def act(self, action: int) -> Outcome:
        """One tick: move, pay for it, eat, and starve at zero."""
        start, energy, food = self.cell, self.energy, self.food()
        self.tick += 1
        self.cell = cell = start if action == REST else self.exits[start][action]
        self.energy -= REST_COST if action == REST else MOVE_COST
        ate = cell in self.sites and self._eat(self.sites.index(cell))
        self.energy = min(max(self.energy, 0.0), MAX_ENERGY)
        if self.tick == SITES_MOVE_AT:
            self.sites = scatter_sites(self.seed, self.tick, self.rocks | {cell, *self.sites})
            self.ripe_at = [self.tick] * SITES
        approach = steps_to(food, start) - steps_to(food, cell) if food else 0
        return Outcome(self.energy - energy, approach, cell == start and action != REST, ate)

    def _eat(self, site: int) -> bool:
        if self.ripe_at[site] > self.tick:
            return False
        self.ripe_at[site] = self.tick + REGROWTH
        self.energy += MEAL
        self.eaten += 1
        return True


def steps_to(food: list[int], cell: int) -> int:
    """To the nearest food, were there no rocks. The fewer, the stronger the scent."""
    return min(map(DISTANCE[cell].__getitem__, food))
