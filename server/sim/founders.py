"""Founder groups: creatures with random brains and some of their genes chosen."""

from dataclasses import dataclass

from ..common.errors import InputError, brief, unknown
from .core.constants import CLANS, NO_CLAN
from .custom.manifest import BUILT_IN, Declared
from .presets import Rules
from .rules import most_creatures


@dataclass(init=False)
class Founders:
    """A gene that is left out is drawn as for any founder."""

    count: int
    clan: int
    genes: dict[str, float]

    def __init__(self, count: int, clan: int = NO_CLAN, **genes: float) -> None:
        self.count = count
        self.clan = clan
        self.genes = genes

    def check(self, rules: Rules, pop: int, declared: Declared = BUILT_IN) -> None:
        limits = {name: gene.limits(rules) for name, gene in declared.genes.items()}
        limits |= {"count": (0, most_creatures(rules, declared) - pop), "clan": (NO_CLAN, CLANS - 1)}
        for name, value in ({"count": self.count, "clan": self.clan} | self.genes).items():
            if name not in limits:
                raise unknown("gene", name, declared.genes)
            low, high = limits[name]
            if not low <= value <= high:
                raise InputError(f"The founders' {name} must be from {low} to {high}, not {brief(value)}.")
