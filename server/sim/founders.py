"""Founder groups: creatures with random brains and some of their genes chosen."""

from dataclasses import dataclass

from ..common.errors import InputError, brief
from .anatomy import CLANS, FOV_MAX, FOV_MIN, NO_CLAN, RANGE_MAX, RANGE_MIN
from .rules import Rules, most_creatures

CHOOSABLE = ("diet", "radius", "range", "fov", "hue")


@dataclass(frozen=True)
class Founders:
    """A gene left as None is drawn as for any founder."""

    count: int
    diet: float | None = None
    radius: float | None = None
    range: float | None = None
    fov: float | None = None
    hue: float | None = None
    clan: int = NO_CLAN

    def chosen(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in CHOOSABLE if getattr(self, name) is not None}

    @staticmethod
    def gene_limits(rules: Rules) -> dict[str, tuple[float, float]]:
        radii = rules["creature.minRadius"], rules["creature.maxRadius"]
        return {
            "diet": (0, 1),
            "radius": radii,
            "range": (RANGE_MIN, RANGE_MAX),
            "fov": (FOV_MIN, FOV_MAX),
            "hue": (0, 360),
        }

    def check(self, rules: Rules, pop: int) -> None:
        limits = self.gene_limits(rules) | {"count": (0, most_creatures(rules) - pop), "clan": (NO_CLAN, CLANS - 1)}
        for name, value in ({"count": self.count, "clan": self.clan} | self.chosen()).items():
            low, high = limits[name]
            if not low <= value <= high:
                raise InputError(f"The founders' {name} must be from {low} to {high}, not {brief(value)}.")
