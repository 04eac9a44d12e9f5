"""Finding the still lifes, oscillators and ships on a board, by running each group of cells on its own."""

import functools
from collections import Counter
from collections.abc import Iterator
from math import gcd
from typing import Any, NamedTuple

import numpy as np

from .board import Board
from .catalogue import COMMON
from .kernels import POPULATION, Array, cluster
from .patterns import parse_pattern
from .rule import CONWAY, Grid, Rule

LONGEST_PERIOD = 128
LARGEST = 1000  # cells in a group
WIDEST = 256
MOST_SHAPES = 10_000  # different ones, in one search
LISTED = 200
_REACHES = (2, 5, 12)  # cells 2 apart share a neighbour; some oscillators come further apart than that

_HEADINGS = {
    (0, -1): "N",
    (1, -1): "NE",
    (1, 0): "E",
    (1, 1): "SE",
    (0, 1): "S",
    (-1, 1): "SW",
    (-1, 0): "W",
    (-1, -1): "NW",
}

Shape = tuple[tuple[int, ...], bytes]


class Motion(NamedTuple):
    period: int
    dx: int  # in one period
    dy: int
    phases: list[tuple[int, int, Array]]  # the corner and cells of each, the first at (0, 0)


class Piece(NamedTuple):
    x: int
    y: int
    cells: Array
    motion: Motion


class Search:
    """Iterate over `work` to its end, then read `report`."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._known: dict[Shape, list[Piece]] = {}
        self._found: list[Piece] = []

    def work(self) -> Iterator[int]:
        """Yields, every few milliseconds, how many cells it has accounted for."""
        board, placed = self._board, 0
        left, wraps = board.cells(), board.grid.edge == "wrap"
        for reach in _REACHES:
            for number, (x, y, places) in enumerate(_groups(left, reach, wraps)):
                pieces = [piece._replace(x=piece.x + x, y=piece.y + y) for piece in self._pieces(_drawn(places))]
                if pieces and (wraps or all(map(self._clear_of_edges, pieces))):
                    self._found += pieces
                    placed += len(places)
                else:
                    left[(places[:, 1] + y) % board.grid.height, (places[:, 0] + x) % board.grid.width] = 1
                if not number % 64:
                    yield placed

    def report(self) -> dict[str, Any]:
        objects = sorted(map(self._describe, self._found), key=lambda each: (each["y"], each["x"]))
        counts = Counter(each["name"] or f"unnamed {each['type']}" for each in objects)
        if len(objects) > LISTED:  # the rare ones are the interesting ones
            objects.sort(key=lambda each: counts[each["name"] or f"unnamed {each['type']}"])
        return {
            "generation": self._board.generation,
            "count": len(objects),
            "counts": dict(counts.most_common()),
            "unsettled_cells": self._board.population - sum(each["population"] for each in objects),
            "objects": objects[:LISTED],
        }

    def _pieces(self, cells: Array) -> list[Piece]:
        """What a group is made of, if it repeats: itself, or neighbours that leave each other alone."""
        shape = _shape(cells)
        if shape not in self._known and len(self._known) < MOST_SHAPES:
            motion = motion_of(cells, self._board.rule)
            self._known[shape] = (self._parts(cells, motion) or [Piece(0, 0, cells, motion)]) if motion else []
        return self._known.get(shape, [])

    def _parts(self, cells: Array, motion: Motion) -> list[Piece]:
        whole = _haunts(motion, 0, 0)
        alive = {(x, y) for y, x in np.argwhere(cells).tolist()}
        linked = np.array(list(alive if motion.dx or motion.dy else whole))
        corner = linked.min(axis=0)
        parts = []
        for x, y, places in _groups(_drawn(linked - corner), 1, False):
            own = np.array([place for place in (places + corner + (x, y)).tolist() if tuple(place) in alive])
            part = _drawn(own - own.min(axis=0)) if 0 < len(own) < len(alive) else None
            if part is None or not (alone := motion_of(part, self._board.rule)):
                return []
            left, top = own.min(axis=0).tolist()
            parts.append(Piece(left, top, part, alone))
        return parts if set().union(*(_haunts(part.motion, part.x, part.y) for part in parts)) == whole else []

    def _clear_of_edges(self, piece: Piece) -> bool:
        width, height, _ = self._board.grid
        return all(
            0 <= piece.x + x <= width - cells.shape[1] and 0 <= piece.y + y <= height - cells.shape[0]
            for x, y, cells in piece.motion.phases
        )

    def _describe(self, piece: Piece) -> dict[str, Any]:
        period, dx, dy, _ = piece.motion
        velocity = None
        if stride := max(abs(dx), abs(dy)):
            times, over = stride // gcd(stride, period), period // gcd(stride, period)
            speed = f"{times if times > 1 else ''}c{f'/{over}' if over > 1 else ''}"
            velocity = {"dx": dx, "dy": dy, "speed": speed, "heading": _HEADINGS[np.sign(dx), np.sign(dy)]}
        return {
            "name": _names().get(_shape(piece.cells)) if self._board.rule == CONWAY else None,
            "type": "spaceship" if velocity else "oscillator" if period > 1 else "still life",
            "x": piece.x % self._board.grid.width,
            "y": piece.y % self._board.grid.height,
            "width": piece.cells.shape[1],
            "height": piece.cells.shape[0],
            "population": int(np.count_nonzero(piece.cells)),
            "period": period,
            "velocity": velocity,
        }


def motion_of(cells: Array, rule: Rule) -> Motion | None:
    """How these cells repeat in empty space, if they do."""
    margin = LONGEST_PERIOD + 1  # nothing outruns one cell a generation
    board = Board(Grid(cells.shape[1] + 2 * margin, cells.shape[0] + 2 * margin, "dead"), rule)
    board.stamp(cells, margin, margin)
    start = board.copy()
    populations = board.copy().trace(LONGEST_PERIOD)[:, POPULATION]
    for period in (np.flatnonzero(populations == board.population) + 1).tolist():
        board.trace(period - board.generation)
        if np.array_equal(board.cropped(), cells):
            phases = []
            for _ in range(period + 1):
                x, y, _, _ = start.box() or (0, 0, 0, 0)
                phases.append((x - margin, y - margin, start.cropped()))
                start.trace(1)
            return Motion(period, phases[-1][0], phases[-1][1], phases[:-1])
    return None


def _groups(cells: Array, reach: int, wraps: bool) -> Iterator[tuple[int, int, Array]]:
    """The corner of each group that is small enough, and its places from there. It empties `cells`."""
    count = int(np.count_nonzero(cells))
    places, ends = np.empty((count, 2), np.int32), np.zeros(count + 1, np.int32)
    ends = ends[: cluster(cells, reach, wraps, places, ends[1:]) + 1]
    if count:
        corners, far = (bound.reduceat(places, ends[:-1]) for bound in (np.minimum, np.maximum))
        for group in np.flatnonzero((np.diff(ends) <= LARGEST) & ((far - corners).max(axis=1) < WIDEST)):
            yield *corners[group].tolist(), places[ends[group] : ends[group + 1]] - corners[group]


def _drawn(places: Array) -> Array:
    cells = np.zeros(places.max(axis=0)[::-1] + 1, np.uint8)
    cells[places[:, 1], places[:, 0]] = 1
    return cells


def _haunts(motion: Motion, left: int, top: int) -> set[tuple[int, int]]:
    """Every cell that is alive in some phase."""
    return {(left + x + i, top + y + j) for x, y, cells in motion.phases for j, i in np.argwhere(cells).tolist()}


def _shape(cells: Array) -> Shape:
    return cells.shape, cells.tobytes()


@functools.cache
def _names() -> dict[Shape, str]:
    """By every phase, turned and mirrored every way."""
    names: dict[Shape, str] = {}
    for name, rle in COMMON.items():
        motion = motion_of(parse_pattern(rle).cells, CONWAY)
        assert motion, name
        for _, _, cells in motion.phases:
            names |= {_shape(np.rot90(face, turns)): name for face in (cells, cells.T) for turns in range(4)}
    return names
