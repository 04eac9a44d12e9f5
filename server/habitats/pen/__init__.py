"""The pen: a decision model steers one creature, and every judgment is on record. `trial.py` is the place to start."""

from ...habitat import Kind
from .commands import COMMANDS, NewPen
from .habitat import PenLens, opener
from .saving import KIND

PEN = Kind(KIND, COMMANDS, PenLens, opener, NewPen().build, rate=2, needs_audience=True)
