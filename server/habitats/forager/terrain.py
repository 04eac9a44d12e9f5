"""The grid, and how a seed lays out its rocks and food. A cell is one number, counted along rows from the top left."""

from collections.abc import Set

from .rng import Purpose, draw

WIDTH, HEIGHT = 14, 10
CELLS = range(WIDTH * HEIGHT)
ROCKS = 19
SITES = 6

ACTIONS = ("north", "east", "south", "west", "rest")
REST = ACTIONS.index("rest")
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))

PLACE = [(cell % WIDTH, cell // WIDTH) for cell in CELLS]
DISTANCE = [[abs(x - other_x) + abs(y - other_y) for other_x, other_y in PLACE] for x, y in PLACE]


def exits(cell: int, rocks: Set[int]) -> list[int]:
    """Where each of the four moves leads. One that a rock or the edge blocks leads back to `cell`."""
    x, y = PLACE[cell]
    beside = (cell + dx + dy * WIDTH if 0 <= x + dx < WIDTH and 0 <= y + dy < HEIGHT else cell for dx, dy in STEPS)
    return [cell if other in rocks else other for other in beside]


def is_connected(rocks: Set[int]) -> bool:
    """Whether the bug can walk from any open cell to any other."""
    unreached = set(CELLS) - rocks
    frontier = [unreached.pop()]
    while frontier:
        found = unreached.intersection(exits(frontier.pop(), rocks))
        unreached -= found
        frontier += found
    return not unreached


def shuffled(seed: int, tick: int, purpose: Purpose, without: Set[int] = frozenset()) -> list[int]:
    return sorted((cell for cell in CELLS if cell not in without), key=lambda cell: draw(seed, tick, purpose, cell))


def scatter_rocks(seed: int) -> frozenset[int]:
    rocks: frozenset[int] = frozenset()
    for cell in shuffled(seed, 0, Purpose.ROCKS):
        if len(rocks) < ROCKS and is_connected(rocks | {cell}):
            rocks |= {cell}
    return rocks


def scatter_sites(seed: int, tick: int, taken: Set[int]) -> list[int]:
    return shuffled(seed, tick, Purpose.SITES, taken)[:SITES]
