"""The foraging bug, which learns within its one life. docs/forager.md has its rules."""

from ...live.habitat import Kind
from .commands import COMMANDS, NewBug
from .frames import ForagerEncoder
from .habitat import opener
from .saving import KIND

FORAGER = Kind(KIND, COMMANDS, ForagerEncoder, opener, NewBug().build, rate=8, needs_audience=True)
