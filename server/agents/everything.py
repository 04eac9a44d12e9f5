"""Every tool, and each world's alone. Importing this imports numba."""

import operator
from functools import reduce

from .derived import DERIVED
from .game import GAME
from .library import LIBRARY
from .life import LIFE
from .terrarium import TERRARIUM
from .tool import Toolbox
from .toolsets import TOOLSETS

_TOOLBOXES = {"terrarium": TERRARIUM | DERIVED, "game": GAME, "life": LIFE, "library": LIBRARY}


def toolbox_of(toolsets: tuple[str, ...]) -> Toolbox:
    return reduce(operator.or_, (_TOOLBOXES[name] for name in toolsets))


EVERYTHING = toolbox_of(TOOLSETS)
