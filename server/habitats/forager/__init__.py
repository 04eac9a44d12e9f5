"""The foraging bug, which learns within its one life. docs/forager.md has the rules and the results."""

from ...live.habitat import Kind
from .archive import KIND
from .habitat import ForagerEncoder, NewBug, opener

FORAGER = Kind(KIND, (NewBug,), ForagerEncoder, opener, NewBug().build, rate=8, needs_audience=True)
