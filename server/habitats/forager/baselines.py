"""The two policies that the learner is held against. `luck` is the tick's random draw."""

from .meadow import Meadow, steps_to
from .terrain import ACTIONS, REST


def wander(luck: int) -> int:
    """What a learner does if it never learns: its values all stay equal, so any action is as likely as another."""
    return luck % len(ACTIONS)


def follow_scent(meadow: Meadow, luck: int) -> int:
    """Step to whichever open neighbour smells strongest, or rest while there is no scent."""
    if not (food := meadow.food()):
        return REST
    steps = {move: steps_to(food, to) for move, to in enumerate(meadow.exits[meadow.cell]) if to != meadow.cell}
    fewest = min(steps.values())
    best = [move for move in steps if steps[move] == fewest]
    return best[luck % len(best)]
