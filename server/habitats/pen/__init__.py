"""The pen: a decision model steers one creature, and every judgment is on record. `trial.py` is the place to start."""

from ...live.habitat import Kind
from .commands import COMMANDS, NewPen
from .frames import PenEncoder
from .habitat import opener
from .saving import KIND

PEN = Kind(KIND, COMMANDS, PenEncoder, opener, NewPen().build, rate=2, needs_audience=True)
