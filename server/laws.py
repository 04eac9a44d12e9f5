"""What a law of your own is written with. "Write a law" in the manual shows how."""

from .sim.custom.errors import LawError
from .sim.custom.law import Cause, Column, Field, Gene, Knob, Law, Muscle, Sense, Statistic
from .sim.custom.loading import load_laws
from .sim.custom.present import Present

__all__ = [
    "Cause",
    "Column",
    "Field",
    "Gene",
    "Knob",
    "Law",
    "LawError",
    "Muscle",
    "Present",
    "Sense",
    "Statistic",
    "check",
    "load_laws",
]


def check(*laws: Law, preset: str = "reef", ticks: int = 600) -> None:
    """Raises `LawError`, naming the cause, unless these laws run, repeat themselves, and keep no state of their own."""
    from .sim.analysis.law_check import check_laws

    check_laws(laws, preset, ticks)
