"""The meadow has no favoured direction, so a context shares what is learned with its turns and mirror images."""

from functools import cache

from .meadow import Context
from .terrain import REST, STEPS

Slots = tuple[int, ...]  # for each action, its place in the shared row

# The eight symmetries of a square, as the move that each move becomes.
_SYMMETRIES = [[(turn + mirror * move) % 4 for move in range(4)] for mirror in (1, -1) for turn in range(4)]


@cache  # there are 1,728 contexts at most
def canonical(context: Context) -> tuple[Context, Slots]:
    """The least of a context's images. Actions that the context cannot tell apart get the same slot."""
    images = [(_image(context, moves), moves) for moves in _SYMMETRIES]
    least = min(image for image, _ in images)
    slots = (min(moves[move] for image, moves in images if image == least) for move in range(4))
    return least, (*slots, REST)


def _image(context: Context, moves: list[int]) -> Context:
    _, eastward, southward, _ = (STEPS[move] for move in moves)
    east, south = (context.east * eastward[axis] + context.south * southward[axis] for axis in (0, 1))
    blocked = sum(1 << moves[move] for move in range(4) if context.blocked >> move & 1)
    return context._replace(east=east, south=south, blocked=blocked)
