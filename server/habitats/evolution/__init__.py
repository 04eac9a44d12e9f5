"""The evolving terrarium as a live world. Importing this loads no kernels; building a world does."""

from ...live.habitat import Kind
from ...saves.worldfile import KIND
from .commands import COMMANDS, NewWorld
from .frames import EvolutionEncoder
from .saving import opener

EVOLUTION = Kind(KIND, COMMANDS, EvolutionEncoder, opener, NewWorld().build)
