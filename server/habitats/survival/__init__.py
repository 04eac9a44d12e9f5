"""The multi-agent worlds' rules, and the live world that shows them. Importing this loads no kernels."""

from ...live.habitat import Kind
from .commands import COMMANDS, NewWorld
from .frames import PlaybackEncoder
from .habitat import opener
from .saving import KIND

ISLAND = Kind(KIND, COMMANDS, PlaybackEncoder, opener, NewWorld().build, rate=4, needs_audience=True)
