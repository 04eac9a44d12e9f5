"""What the sections share: the plan, the mature worlds, and the figures they report."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ... import saves
from ...saves.worldfile import from_save, to_save
from ...sim.engine import Simulation
from ...sim.recipe import make_recipe

Figures = Iterator[tuple[str, str, float]]  # what was measured, its unit, and one seed's value


_MATURE = {"classic": 4000, "wild": 8000, "reef": 8000, "lagoon": 15_000}  # ticks
_FULL = 1000  # ticks, by which a large reef has filled up


@dataclass
class Trial:
    """One seed's turn at every section."""

    seed: int
    folder: Path
    quick: bool = False
    peers: dict[str, str] = field(default_factory=dict)

    @property
    def seconds(self) -> float:
        """For one measurement."""
        return 0.1 if self.quick else 3.0

    @property
    def large(self) -> float:
        return 1.2 if self.quick else 8

    @property
    def large_reef(self) -> float:
        """The scale that holds some 100,000 creatures."""
        return 1.2 if self.quick else 7

    @property
    def large_lagoon(self) -> float:
        return 1.2 if self.quick else 6.25

    @property
    def huge(self) -> int:
        return 2 if self.quick else 16

    def mature_file(self, preset: str, scale: float = 1) -> Path:
        path = self.folder / f"{preset}-{scale}.terrarium"
        if not path.exists():
            sim = Simulation.create(make_recipe(preset, self.seed, scale), threads=None)
            sim.step(200 if self.quick else _MATURE[preset] if preset == "classic" or scale == 1 else _FULL)
            saves.write(to_save(sim.parts()), path)
        return path

    def mature(self, preset: str, scale: float = 1, threads: int | None = 1) -> Simulation:
        sim = Simulation(from_save(saves.read(self.mature_file(preset, scale)), print), threads)
        sim.warm_up()
        sim.step(150)  # a loaded world's slots are in order, which flatters the cache; this shuffles them again
        return sim


def summarise(values: list[float]) -> dict[str, Any]:
    return {"median": statistics.median(values), "min": min(values), "max": max(values), "values": values}
