"""Why numbers changed, by experiment.

An act's effect is measured from the world as it really was just before it: copies go on with the act and without it,
over several seeds of luck, and with no later act. So each is credited with what it added to those before it. Twins
from the span's start, left alone, show what the world would have done by itself.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from ...common.errors import InputError
from ...native.arrays import Array
from ..control.commands import Cull
from ..control.timeline import Logged, Timeline
from ..replies import ActRow, Curves, Effect
from . import telling
from .accounts import account
from .acts import acts_in
from .dealings import dealings
from .intervals import interval
from .replays import LEAD, Fork, Past, Question, Retraced, chart_ticks, retrace, run
from .trials import MOST_CREATURES
from .verdict import Verdict, judge

FEWEST_SEEDS, MOST_SEEDS = 4, 16
BUDGET = 150_000_000  # creature-ticks: more seeds than the fewest must fit in it, and so must any one seed
_RETRACING = 0.1  # of the progress

T = TypeVar("T")


@dataclass
class _Arm:
    fork: Fork
    plan: Sequence[Logged]
    runs: list[list[int]] = field(default_factory=list)  # for each seed, the counts at `chart_ticks`


class Inquiry:
    """Takes what it needs of a world when it is made, and then works on copies, a little at each of its `steps`."""

    def __init__(
        self, timeline: Timeline, span: tuple[int | None, int | None], species: int | None, seeds: int | None
    ) -> None:
        self.account = account(timeline.sim, *span, species)
        self.question = Question(self.account["start"], self.account["end"], species)
        self.past, self.rules, self.seeds = Past(timeline, self.question), timeline.sim.rules, seeds
        self.known: dict[str, Any] = {"progress": 0.01, **self.account, "seeds": 0}
        self.curves: list[Curves] = []

    def steps(self, charts: bool) -> Iterator[dict[str, Any]]:
        """What is known so far, and last the answer."""
        yield dict(self.known)
        try:
            if self.past.pop > MOST_CREATURES:
                raise InputError(f"replays need a world of at most {MOST_CREATURES:,} creatures")
            for _ in self._work():
                yield dict(self.known)
        except InputError as obstacle:
            self._tell(f"I cannot tell why: {str(obstacle).rstrip('.')}.")
        yield self.known | {"progress": 1} | ({"curves": self.curves} if charts else {})

    def _work(self) -> Iterator[None]:
        raise NotImplementedError

    def _tell(self, *sentences: str) -> None:
        self.known["story"] = [*self.known["story"], *sentences]

    def _retrace(self, since: int) -> Generator[None, None, Retraced]:
        self._afford(self.question.end - self.question.start, int(np.mean(self.past.pops)))
        sim, edits = self.past.open()
        steps = retrace(sim, edits, acts_in(edits, since), self.question)
        retraced = yield from self._counting(steps, _RETRACING / max(self.question.end - sim.tick, 1))
        self.past.check(sim)
        return retraced

    def _repeat(self, arms: Sequence[_Arm], settled: Callable[[], bool]) -> Iterator[None]:
        """Every arm, with one more seed at a time."""
        ticks = sum(self.question.end - arm.fork.tick for arm in arms)
        pop = int(np.mean(self.past.pops))
        self._afford(ticks, pop)
        fewest = self.seeds or FEWEST_SEEDS
        most = self.seeds or int(np.clip(BUDGET // (ticks * pop + 1), FEWEST_SEEDS, MOST_SEEDS))
        for luck in range(most):
            # The first few are most of the progress, since they are often enough.
            share = (0.9 if most == fewest else 0.6) / fewest if luck < fewest else 0.3 / (most - fewest)
            for arm in arms:
                steps = run(self.past, arm.fork, arm.plan, luck, self.question)
                arm.runs.append((yield from self._counting(steps, share / max(ticks, 1))))
                yield
            self.known["seeds"] = luck + 1
            if luck + 1 >= fewest and settled():
                return

    def _changes(self, arm: _Arm) -> Array:
        """Over the span, for each seed."""
        runs, start = np.array(arm.runs), self.question.start
        if arm.fork.tick >= start:
            return runs[:, -1] - self.account["population"][0]  # type: ignore[no-any-return]
        return runs[:, -1] - runs[:, chart_ticks(arm.fork, self.question).index(start)]  # type: ignore[no-any-return]

    def _effect(self, made: _Arm, spared: _Arm) -> Effect:
        mean, margin = map(float, interval(self._changes(made) - self._changes(spared)))
        before, after = self.account["population"]
        change = after - before
        return {
            "effect": round(mean),
            "margin": round(margin),
            "share": round(mean / change, 2) if change else None,
            "shareMargin": round(abs(margin / change), 2) if change else None,
        }

    def _chart(self, made: _Arm, spared: _Arm) -> None:
        ticks = chart_ticks(made.fork, self.question)
        self.curves.append({"ticks": ticks, "actual": made.runs, "without": spared.runs})

    def _afford(self, ticks: int, pop: int) -> None:
        if ticks * pop > BUDGET and not self.seeds:
            raise InputError("replaying so much would take too long, so ask about a shorter span")

    def _counting(self, steps: Generator[int, None, T], share: float) -> Generator[None, None, T]:
        while True:
            try:
                self.known["progress"] = min(self.known["progress"] + share * next(steps), 0.99)
            except StopIteration as finished:
                return finished.value  # type: ignore[no-any-return]
            yield


class WhyInquiry(Inquiry):
    """Its answer is an `Explanation`."""

    def steps(self, charts: bool) -> Iterator[dict[str, Any]]:
        self.known |= {"cause": "unknown", "sure": False, "main": None, "acts": [], "suspects": []}
        return super().steps(charts)

    def _work(self) -> Iterator[None]:
        real = yield from self._retrace(self.question.start - LEAD)
        acts: list[ActRow] = [{"tick": fork.tick, "text": act.text} for act, fork in real.forks]
        self.known |= {"acts": acts, **dealings(real, self.question.species, self.rules)}
        split = sum(real.counts[1].get(daughter, 0) for daughter in real.daughters)
        before, after = self.account["population"]

        twins = _Arm(real.start, real.start.shared)
        pairs = [(_Arm(fork, fork.tested), _Arm(fork, fork.shared)) for _, fork in real.forks]

        def verdict() -> Verdict:
            effects = [self._changes(made) - self._changes(spared) for made, spared in pairs]
            columns = np.reshape(effects, (len(pairs), len(twins.runs))).T
            return judge(after - before, split, columns, self._changes(twins))

        yield from self._repeat([*(arm for pair in pairs for arm in pair), twins], lambda: verdict().sure)

        for pair in pairs:
            self._chart(*pair)
        found, changes = verdict(), self._changes(twins)
        acts = [{**act, **self._effect(*pair)} for act, pair in zip(acts, pairs, strict=True)]  # type: ignore[typeddict-item]
        self.known |= {"acts": acts, "cause": found.cause, "sure": found.sure}
        self.known |= {"main": found.main if found.main >= 0 else None}
        self.known |= {"twins": [int(changes.min()), int(changes.max())]}
        daughters = [real.names[each] for each in real.daughters]
        self._tell(*telling.of_cause(self.account, found, acts, changes, (split, daughters)))
        self._tell(*telling.of_untested(self.past.untested, real.untested))


class RemovalInquiry(Inquiry):
    """The span again, with all its edits, but with another species culled at its start. Its answer is a `Removal`."""

    other = 0

    def _work(self) -> Iterator[None]:
        real = yield from self._retrace(self.question.start)
        if not real.counts[0].get(self.other):
            raise InputError(f"that species had no members at tick {self.question.start:,}")
        cull = Logged.of(self.question.start, Cull(species=self.other), "")
        kept, removed = _Arm(real.start, real.start.tested), _Arm(real.start, [cull, *real.start.tested])

        def settled() -> bool:
            effect = self._effect(kept, removed)
            return abs(effect["effect"]) > 2 * effect["margin"]

        yield from self._repeat([kept, removed], settled)

        self._chart(kept, removed)
        effect = self._effect(kept, removed)
        self.known |= effect
        ends = ([each[-1] for each in arm.runs] for arm in (kept, removed))
        self.known["story"] = telling.of_removal(self.account, real.names[self.other], effect, *ends)
