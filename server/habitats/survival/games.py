"""From settings to an episode. Kernels are imported only by the first episode that needs them."""

from ...sim.brain.layout import SENSES
from .game import Game
from .settings import Lagoon, Legacy, Settings, Social, Survival, Terrarium


def new_game(settings: Settings, seed: int) -> Game:
    if isinstance(settings, Social):
        from .social import SocialGame

        return SocialGame(settings, seed)
    if isinstance(settings, Terrarium):
        from .seats import TerrariumGame

        return TerrariumGame(settings, seed)
    if isinstance(settings, Lagoon):
        from .lagoon import LagoonGame

        return LagoonGame(settings, seed)
    from .grid import GridGame

    assert isinstance(settings, Legacy)
    return GridGame(settings, seed)


def shape_of(settings: Settings) -> tuple[int, ...] | None:
    """Of an observation before it is flattened; None where it is a dict. A line has -1 rows: one for each member."""
    if isinstance(settings, Legacy):
        return 8 if isinstance(settings, Survival) else 5, 5, 5
    if isinstance(settings, Lagoon):
        senses = len(settings.anatomy.senses)
        return (-1, senses) if settings.mode == "line" else (senses,)
    return (SENSES,) if isinstance(settings, Terrarium) else None
