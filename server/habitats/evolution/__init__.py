"""The evolving terrarium as a live world. Importing this loads no kernels; building a world does."""

from ...habitat import Kind
from ...worldfile import KIND
from .builders import opener
from .changes import CHANGES, NewWorld
from .edits import EDITS
from .glances import GLANCES
from .lens import EvolutionLens
from .questions import QUESTIONS

EVOLUTION = Kind(KIND, (*GLANCES, *QUESTIONS, *EDITS, *CHANGES), EvolutionLens, opener, NewWorld().build)
