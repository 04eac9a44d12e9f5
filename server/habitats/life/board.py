"""A board: its cells, its generation, and enough of its past to know when it repeats."""

import copy
from typing import Any, NamedTuple, Self

import numpy as np

from ...common.errors import InputError
from .kernels import BIRTHS, HASH, POPULATION, Array, evolve, fingerprint
from .rule import CONWAY, MAX_SIDE, Grid, Rule

LONGEST_PERIOD = 65_536
_LEAST_ROOM = 32  # cells
_BATCH = 2**22  # words a kernel call: a few milliseconds


class Totals(NamedTuple):
    """What happened over some generations."""

    births: int
    deaths: int
    least: int  # population
    most: int

    def then(self, next: "Totals") -> "Totals":
        births, deaths = self.births + next.births, self.deaths + next.deaths
        return Totals(births, deaths, min(self.least, next.least), max(self.most, next.most))


class Board:
    def __init__(self, grid: Grid, rule: Rule = CONWAY, generation: int = 0) -> None:
        self.grid, self.rule, self.generation = grid, rule, generation
        self.population = 0
        self._words = np.zeros((grid.height + 2, (grid.width + 63) // 64 + 2), np.uint64)
        self._spare, self._inside = np.zeros_like(self._words), np.zeros_like(self._words)
        _rows_of(self._inside, grid)[:] = np.packbits(np.ones(grid.width, bool), bitorder="little")
        self._hashes = np.zeros(0, np.uint64)  # of each generation since the last edit; never changed in place
        self._settled: dict[str, Any] | None = None  # its dynamics, once it is known to repeat

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._words, twin._spare = self._words.copy(), np.zeros_like(self._words)
        return twin

    @property
    def packed(self) -> Array:
        """Rows of bytes, with the leftmost cell in the lowest bit. Not a copy."""
        return _rows_of(self._words, self.grid)

    def cells(self, top: int = 0, bottom: int | None = None) -> Array:
        """Rows of 0 and 1."""
        return np.unpackbits(self.packed[top:bottom], axis=1, count=self.grid.width, bitorder="little")

    def box(self) -> tuple[int, int, int, int] | None:
        """The x, y, width and height of what is alive."""
        if not self.population:
            return None
        ys = np.flatnonzero(self._words.any(axis=1)) - 1
        xs = np.flatnonzero(np.unpackbits(np.bitwise_or.reduce(self._words)[1:].view(np.uint8), bitorder="little"))
        return int(xs[0]), int(ys[0]), int(xs[-1] - xs[0]) + 1, int(ys[-1] - ys[0]) + 1

    def cropped(self) -> Array:
        x, y, width, height = self.box() or (0, 0, 0, 0)
        return self.cells(y, y + height)[:, x : x + width]

    def fill(self, packed: Array) -> None:
        self.packed[:] = packed
        self._words &= self._inside
        self._edited()

    def set_cells(self, alive: Array, dead: Array) -> None:
        """Each is rows of x and y."""
        for x, y in (
            cells[np.argmax((cells < 0) | (cells >= self.grid[:2])) // 2] for cells in (alive, dead) if len(cells)
        ):
            self.require_inside(x, y)
        if len(both := np.intersect1d(alive @ [1, self.grid.width], dead @ [1, self.grid.width])):
            y, x = divmod(both[0], self.grid.width)
            raise InputError(f"The cell [{x}, {y}] is in both alive and dead; list it once.")
        np.bitwise_or.at(self.packed, (alive[:, 1], alive[:, 0] // 8), (1 << alive[:, 0] % 8).astype(np.uint8))
        np.bitwise_and.at(self.packed, (dead[:, 1], dead[:, 0] // 8), ~(1 << dead[:, 0] % 8).astype(np.uint8))
        self._edited()

    def stamp(self, cells: Array, x: int, y: int, opaque: bool = False) -> None:
        """With its top left corner at (x, y). An opaque stamp's dead cells kill."""
        width, height, edge = self.grid
        self.require_inside(x, y)
        right, down = (width, height) if edge == "wrap" else (width - x, height - y)
        if cells[down:].any() or cells[:, right:].any():
            size = f"The pattern is {cells.shape[1]}×{cells.shape[0]}"
            if cells.shape[1] > width or cells.shape[0] > height:
                raise InputError(f"{size}, which is oversized for this {width}×{height} board; make a larger one.")
            raise InputError(f"{size}, so at ({x}, {y}) it would cross this {width}×{height} board's dead edge.")
        cells = cells[:down, :right]
        rows = (y + np.arange(len(cells))) % height
        band = np.roll(np.unpackbits(self.packed[rows], axis=1, count=width, bitorder="little"), -x, axis=1)
        band[:, : cells.shape[1]] = cells if opaque else cells | band[:, : cells.shape[1]]
        self.packed[rows] = np.packbits(np.roll(band, x, axis=1), axis=1, bitorder="little")
        self._edited()

    def require_inside(self, x: int, y: int) -> None:
        width, height, _ = self.grid
        if not (0 <= x < width and 0 <= y < height):
            raise InputError(
                f"[{x}, {y}] is off the board: x runs from 0 to {width - 1}, and y from 0 to {height - 1}."
            )

    def run(self, generations: int) -> Totals:
        totals = Totals(0, 0, self.population, self.population)
        while generations > 0:
            before, trace = self.population, self.trace(min(generations, self.batch))
            births, populations = int(trace[:, BIRTHS].sum()), trace[:, POPULATION]
            deaths = births + before - self.population
            totals = totals.then(Totals(births, deaths, int(populations.min()), int(populations.max())))
            generations -= len(trace)
        return totals

    @property
    def batch(self) -> int:
        """Generations that take a few milliseconds."""
        return _BATCH // self._words.size + 1

    def trace(self, generations: int) -> Array:
        """Run in one go, and return a row for each generation."""
        stride, trace = self._words.shape[1], np.empty((generations, 3), np.uint64)
        if not len(self._hashes):
            self._hashes = np.array([fingerprint(self._words.ravel(), stride)], np.uint64)
        shape = stride, self.grid.width, int(self.grid.edge == "wrap")
        evolve(self._words.ravel(), self._spare.ravel(), self._inside.ravel(), shape, (*self.rule,), trace)
        if generations % 2:
            self._words, self._spare = self._spare, self._words
        self._words[[0, -1]] = 0  # the spare rows
        self._hashes = np.concatenate([self._hashes, trace[:, HASH]])
        self.generation += generations
        self.population = int(trace[-1, POPULATION]) if generations else self.population
        if len(self._hashes) > LONGEST_PERIOD:
            self.dynamics()  # before it forgets when a cycle began
            self._hashes = self._hashes[-LONGEST_PERIOD:]
        return trace

    def leap(self, generations: int) -> None:
        """Like `run`, but it skips whole turns of a cycle."""
        goal = self.generation + generations
        while self.generation < goal:
            self.trace(min(goal - self.generation, self.batch))
            self.skip_towards(goal)

    def skip_towards(self, goal: int) -> None:
        self.dynamics()
        if self._settled:
            self.generation = goal - (goal - self.generation) % (self._settled["period"] or 1)

    def dynamics(self) -> dict[str, Any]:
        """Whether it has died out or repeats, and since which generation, as far as it remembers."""
        if self._settled:
            return self._settled
        hashes = self._hashes
        if not (seen := np.flatnonzero(hashes[:-1] == hashes[-1:])).size:
            state = "extinct" if not self.population else "evolving" if len(hashes) > 1 else "unknown"
            return {"state": state, "period": None, "since": None if self.population else self.generation}
        period = len(hashes) - 1 - int(seen[-1])
        since = self.generation - len(hashes) + 1 + int(np.argmax(hashes[period:] == hashes[:-period]))
        state = "extinct" if not self.population else "static" if period == 1 else "cycle"
        self._settled = {"state": state, "period": period if self.population else None, "since": since}
        return self._settled

    def _edited(self) -> None:
        self.population, self._hashes = int(np.bitwise_count(self._words).sum()), self._hashes[:0]
        self._settled = None


def _rows_of(words: Array, grid: Grid) -> Array:
    return words.view(np.uint8)[1:-1, 8 : 8 + (grid.width + 7) // 8]


def soup(grid: Grid, rule: Rule, share: float, seed: int) -> Board:
    """From the generator's raw output, which NumPy promises never to change."""
    board, count = Board(grid, rule), grid.width * grid.height
    if share:
        draws = np.random.PCG64(seed).random_raw(count // 4 + 1).view(np.uint16)[:count]
        board.stamp((draws <= round(share * 2**16) - 1).reshape(grid.height, grid.width).view(np.uint8), 0, 0)
    return board


def run_unbounded(board: Board, goal: int) -> Board:
    """As on an endless plane, by moving to a roomier board whenever the cells near an edge.

    It stops short of generation `goal` if even the largest board has no room left.
    """
    while board.generation < goal:
        if (room := _room(board)) < _LEAST_ROOM:
            cells = board.cropped()
            height, width = (min(side + 8 * _LEAST_ROOM + side // 4, MAX_SIDE) for side in cells.shape)
            board = Board(Grid(width, height, board.grid.edge), board.rule, board.generation)
            board.stamp(cells, (width - cells.shape[1]) // 2, (height - cells.shape[0]) // 2)
            if not (room := _room(board)):
                break
        board.trace(min(room, goal - board.generation))  # nothing outruns one cell a generation
        board.skip_towards(goal)
    return board


def _room(board: Board) -> int:
    x, y, width, height = board.box() or (_LEAST_ROOM, _LEAST_ROOM, 0, 0)
    return min(x, y, board.grid.width - x - width, board.grid.height - y - height)
