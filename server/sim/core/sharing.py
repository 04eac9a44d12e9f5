"""How threads share a step of the tick: as jobs, which whoever is free takes.

No job reads what another of its step writes, so who takes it cannot matter. The leading thread takes whatever is
left, so a helper that the system has put aside costs at most the job that it holds.
"""

from ...native.arrays import Array
from ...native.atomics import add, exchange, pause, publish, read
from ...native.calling import call_at
from ...native.jit import inline, phase
from .jobs import RUNS_A_THREAD, Part, Step
from .scratch import Scratch
from .squads import sense_think_move
from .state import State

# Places in `signals`, a cache line apart.
ROUND, JOBS, FINISHED, SHIFT, SIGNALS = 0, 1, 8, 16, 24

_STEP_BITS = 8  # a waiting job says what it is, since a helper may come to it from an earlier round
_LEAST_RUN = 512  # creatures; fewer are done before they have reached another core's cache


@inline
def runs_for(pop: int, threads: int) -> int:
    """How many jobs to cut the creatures into."""
    return max(min(pop // _LEAST_RUN, RUNS_A_THREAD * threads), 1) if threads > 1 else 1


@phase
def share(state: State, scratch: Scratch, signals: Array, threads: int, step: int, jobs: int) -> None:
    """Returns once all are done."""
    if threads == 1 or jobs == 1:
        for number in range(jobs):
            _do(state, scratch, step, number, jobs)
        return
    publish(signals, FINISHED, 0)
    for number in range(jobs):
        publish(state.sight.waiting, number, jobs << _STEP_BITS | step)
    publish(signals, JOBS, jobs)
    add(signals, ROUND, 1)
    left_to_others = jobs - _take_jobs(state, scratch, jobs, threads - threads, threads)
    while left_to_others and read(signals, FINISHED) < left_to_others:
        pause()


@inline
def assist(state: State, scratch: Scratch, signals: Array, shift: int, thread: int, threads: int) -> None:
    """A helper's loop: join in each round until the leader ends the shift."""
    seen = -1
    while read(signals, SHIFT) == shift:
        if read(signals, ROUND) == seen:
            pause()
            continue
        seen = read(signals, ROUND)
        add(signals, FINISHED, _take_jobs(state, scratch, read(signals, JOBS), thread, threads))


@phase
def _take_jobs(state: State, scratch: Scratch, jobs: int, thread: int, threads: int) -> int:
    """Work through those that wait, from this thread's own part of the world on. Returns how many it took."""
    waiting, taken = state.sight.waiting, 0
    jobs = min(jobs, len(waiting))  # the last round may have been another world's
    for turn in range(jobs):
        number = (turn + jobs * thread // threads) % jobs
        job = exchange(waiting, number, 0) if read(waiting, number) else 0
        if job:
            _do(state, scratch, job % 2**_STEP_BITS, number, job >> _STEP_BITS)
            taken += 1
    return taken


@phase
def _do(state: State, scratch: Scratch, step: int, number: int, jobs: int) -> None:
    if step == Step.SQUAD.value:
        sense_think_move(state, scratch, number)
    else:
        part = Part.FEED.value if step == Step.REACH.value else Part.INDEX.value
        call_at(scratch.parts[part], state, scratch, (step, number, jobs))
