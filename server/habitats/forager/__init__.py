"""The foraging bug, which learns within its one life. docs/forager.md has the rules and the results."""

from ...habitat import Kind
from .archive import KIND
from .habitat import ForagerLens, NewBug, opener

FORAGER = Kind(KIND, (NewBug,), ForagerLens, opener, NewBug().build, rate=8, needs_audience=True)
