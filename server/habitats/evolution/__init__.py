"""The evolving terrarium as a live world. Importing this loads no kernels; building a world does."""

from ...live.habitat import Kind
from ...saves.worldfile import KIND
from .changes import CHANGES, NewWorld
from .edits import EDITS
from .frames import EvolutionEncoder
from .questions import QUESTIONS
from .saving import opener
from .view_commands import VIEW_COMMANDS

EVOLUTION = Kind(KIND, (*VIEW_COMMANDS, *QUESTIONS, *EDITS, *CHANGES), EvolutionEncoder, opener, NewWorld().build)
