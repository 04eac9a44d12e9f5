"""What a world writes down about itself: running totals, and a history that is sampled from them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...common.numbers import MAX_SEED
from ..core.columns import MOST, Column, Table

BINS = 16
UNKNOWN = -1  # what an optional statistic reads in history from before it was kept

# When the history is full every other row goes. Totals and energies are since the start, so they stay true.
Kind = Literal["total", "energy", "count", "mean", "histogram"]
_STORAGE: dict[Kind, tuple[str, float]] = {
    "total": ("i8", MAX_SEED),
    "energy": ("f8", 1e100),
    "count": ("i4", MOST),
    "mean": ("f4", MOST),
    "histogram": (f"({BINS},)u1", 255),  # the share of everyone in each bin, as 255 times its square root
}


@dataclass(frozen=True)
class Statistic:
    name: str
    kind: Kind
    meaning: str
    heading: str = ""  # in a CSV file, where that is not its name
    optional: bool = False  # a save may lack it

    @property
    def column(self) -> Column:
        dtype, most = _STORAGE[self.kind]
        least = -most if self.kind == "energy" else UNKNOWN if self.optional else 0
        limits = least, "tick" if self.name == "tick" else most
        return Column(self.name, dtype, self.meaning, limits, neutral=UNKNOWN if self.optional else None)


STATISTICS = (
    Statistic("tick", "total", "Ticks since the start."),
    Statistic("pop", "count", "Living creatures."),
    Statistic("food", "count", "Standing plants."),
    Statistic("grazers", "count", "Creatures that live on plants."),
    Statistic("hunters", "count", "Creatures that live on meat."),
    Statistic("births", "total", "Births."),
    Statistic("starved", "total", "Deaths from hunger."),
    Statistic("preyed", "total", "Deaths from a bite."),
    Statistic("aged", "total", "Deaths from old age."),
    Statistic("culled", "total", "Deaths by a person's hand."),
    Statistic("diet", "mean", "Mean diet.", "avgDiet"),
    Statistic("carnivores", "mean", "The share whose diet is above one half.", "carnFrac"),
    Statistic("radius", "mean", "Mean radius.", "avgRadius"),
    Statistic("diets", "histogram", "Diets, from plants to meat."),
    Statistic("sizes", "histogram", "Radii, from the smallest to the largest."),
    Statistic("first", "count", "Creatures at the first trophic level: grazers.", "levels0", optional=True),
    Statistic("second", "count", "Creatures at the second: hunters of grazers.", "levels1", optional=True),
    Statistic("third", "count", "Creatures at the third: hunters of hunters.", "levels2", optional=True),
    Statistic("founded", "total", "Creatures that were founded or released, not born.", optional=True),
    Statistic("hunted", "total", "Deaths from a hunter's bite.", "killedByHunters", optional=True),
    Statistic("grown", "energy", "Energy that plants have grown.", optional=True),
    Statistic("withered", "energy", "Energy of the plants that withered or were cleared.", optional=True),
    Statistic("eaten", "energy", "Energy of the plants that were eaten.", optional=True),
    Statistic("digested", "energy", "Energy that creatures gained from plants.", optional=True),
    Statistic("burnt", "energy", "Energy that creatures spent on living and swimming.", optional=True),
)
HISTORY = Table(statistic.column for statistic in STATISTICS)
CHARTED = ("tick", *(each.name for each in STATISTICS if each.kind in ("count", "mean")))

RECENT = Table(
    (
        Column("kills", "i4", "The kills of one tick.", (0, MOST)),
        Column("bites", "i4", "Its bites.", (0, MOST)),
        Column("hunted", "i4", "Its kills by hunters.", (0, MOST), neutral=0),
    )
)

# The creatures' energy: what they hold is all the intake less all the losses.
LEDGER_INTAKE = ("from_plants", "from_founders", "from_carcasses", "from_carrion", "from_laws")
LEDGER_LOSSES = ("to_upkeep", "to_digestion", "to_retaliation", "to_overflow", "to_remains")
# What stands is the first of each less the rest, and less what creatures took in.
PLANT_LEDGER = ("plants_grown", "plants_withered", "plants_undigested")
CARRION_LEDGER = ("carrion_laid", "carrion_rotted")
HUNTER_INCOME = ("hunted_plants", "hunted_grazers", "hunted_others")

COUNTED = ("pop", "food", "history_rows", "pedigree_rows", "obituary_count")  # these follow from a save's arrays
_COUNTERS = (
    *("seed", "tick", "next_id", "births", "starved", "preyed", "aged", "culled", "bites", "capped"),
    *("genesis_events", "hunters_established", "history_every", "wires_made", *COUNTED),
)
RECORDS = ("age", "offspring", "kills", "radius")  # the most of each among the dead is kept, with its holder's id
# In a save that lacks them these start at 0.
OPTIONAL_SUMS = (
    *("from_carrion", "from_laws", *PLANT_LEDGER, *CARRION_LEDGER, "hunter_kills", "top_intake", "top_from_hunters"),
    *(f"most_{name}{suffix}" for name in RECORDS for suffix in ("", "_id")),
)
_SUMS = dict.fromkeys(("growth_due", *LEDGER_INTAKE, *LEDGER_LOSSES, *HUNTER_INCOME, *OPTIONAL_SUMS))

TALLY = np.dtype([(name, "i8") for name in _COUNTERS] + [(name, "f8") for name in _SUMS], align=True)
