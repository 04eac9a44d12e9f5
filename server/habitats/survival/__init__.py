"""The multi-agent worlds' rules, and the live world that shows them. Importing this loads no kernels."""

from ...live.habitat import Kind
from .exhibition import NewWorld, opener
from .show import KIND, ShowEncoder

ISLAND = Kind(KIND, (NewWorld,), ShowEncoder, opener, NewWorld().build, rate=4, needs_audience=True)
