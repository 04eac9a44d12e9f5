"""How a tick is cut up: into parts that are compiled apart, and steps whose jobs any thread may take."""

from enum import IntEnum
from typing import TypeAlias

from ...native.jit import inline


class Part(IntEnum):
    INDEX = 0
    PERCEIVE = 1
    LIVE_AND_BREED = 2
    FEED = 3


class Step(IntEnum):
    DESCRIBE = 1  # a run of creatures, for the grids
    SORT = 2  # one of the three grids
    SQUAD = 3
    REACH = 4  # a run of creatures, for what they could bite or eat


Job: TypeAlias = tuple[int, int, int]  # its step, its number, and how many the step has

ALONE: Job = 0, 0, 1  # whatever a part does on one thread
MOST_THREADS = 64
RUNS_A_THREAD = 4  # so that a slow one can take fewer


@inline
def run_in(job: Job, count: int) -> tuple[int, int]:
    """The job's slice of so many things."""
    _, number, jobs = job
    return count * number // jobs, count * (number + 1) // jobs
