"""The evolving terrarium as a live world. Importing this loads no kernels; building a world does."""

from ...habitat import Kind
from ...worldfile import KIND
from .builders import opener
from .commands import COMMANDS
from .lens import EvolutionLens

EVOLUTION = Kind(KIND, COMMANDS, EvolutionLens, opener)
