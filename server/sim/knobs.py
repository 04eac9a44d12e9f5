"""The knobs of every built-in law."""

from .laws import LAWS

KNOBS = {knob.name: knob for law in LAWS for knob in law.knobs}
