"""The multi-agent worlds' rules, and the live world that shows them. Importing this loads no kernels."""

from ...habitat import Kind
from .exhibition import NewWorld, opener
from .show import KIND, ShowLens

ISLAND = Kind(KIND, (NewWorld,), ShowLens, opener, NewWorld().build, rate=4, needs_audience=True)
