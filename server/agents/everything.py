"""Every tool. Importing this imports numba."""

from .game import GAME
from .library import LIBRARY
from .life import LIFE
from .terrarium import TERRARIUM

EVERYTHING = TERRARIUM | GAME | LIFE | LIBRARY
