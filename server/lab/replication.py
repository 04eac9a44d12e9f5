"""A researcher's own function, run for every treatment and seed."""

import contextlib
import hashlib
import inspect
import itertools
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import numpy as np
from tqdm.auto import tqdm

from ..common.cores import usable_cores
from ..common.errors import InputError, brief, unknown
from ..common.installation import version
from ..native.arrays import Array
from ..research.columns import Columns
from ..saves import write_atomically
from .sweep.dispatch import dispatch
from .sweep.report import interval
from .workers import cluster, follow, pool_size

MOST_RUNS = 100_000
Row = dict[str, Any]


class Results(Columns):
    """A row for each row that a run returned: its treatment, its seed and its measures."""

    def __init__(self, rows: Sequence[Row], factors: Sequence[str], origin: Mapping[str, Any]) -> None:
        names = dict.fromkeys(name for row in rows for name in row)
        super().__init__({name: np.array([row.get(name, np.nan) for row in rows]) for name in names}, origin)
        self.factors = list(factors)

    def summary(self, *by: str) -> Columns:
        """A row for each treatment and measure: its mean over the seeds, with a 95% interval.

        Where a run returns several rows, `by` names the columns that tell them apart, such as "tick".
        """
        for name in by:
            if name not in self:
                raise unknown("column", name, self)
        keys = [*self.factors, *by]
        measures = [name for name in self if name not in (*keys, "seed") and self[name].dtype.kind in "biuf"]
        groups: dict[tuple[Any, ...], list[int]] = {}
        for row in range(len(self["seed"])):
            groups.setdefault(tuple(self[key][row] for key in keys), []).append(row)

        lines = []
        for (key, rows), measure in itertools.product(groups.items(), measures):
            values = self._by_seed(measure, rows)
            mean, half = map(float, interval(values)) if len(values) else (np.nan, np.nan)
            lines.append((*key, measure, mean, mean - half, mean + half, len(values)))
        names = (*keys, "measure", "mean", "low", "high", "seeds")
        return Columns({name: np.array([line[k] for line in lines]) for k, name in enumerate(names)}, self.origin)

    def _by_seed(self, measure: str, rows: list[int]) -> Array:
        """Rows of one run are not independent, so each seed counts once."""
        values, seeds = self[measure][rows].astype(float), self["seed"][rows]
        known = ~np.isnan(values)
        return np.array([values[known & (seeds == seed)].mean() for seed in np.unique(seeds[known])])


def replicate(
    function: Callable[..., Mapping[str, Any] | Iterable[Mapping[str, Any]]],
    treatments: Mapping[str, Iterable[Any]] | None = None,
    seeds: Iterable[int] = range(1, 11),
    *,
    folder: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
) -> Results:
    """Call `function(seed=..., **treatment)` for every combination of the treatments' values, and every seed.

    It returns a mapping of measures, or a list of them. With a `folder`, each run is kept there as it ends, and the
    same call later does only what is missing. `scheduler` is a Dask cluster's address; otherwise `workers` local
    processes do the work, by default one for each core.
    """
    factors = {name: _levels(name, values) for name, values in (treatments or {}).items()}
    lucks = _levels("seeds", seeds)
    if "seed" in factors or any(type(seed) is not int for seed in lucks):
        raise InputError("Seeds are whole numbers, and go in `seeds`, not among the treatments.")
    if workers is not None and (type(workers) is not int or workers < 1):
        raise InputError(f"Workers must be a whole number from 1, not {brief(workers)}.")
    if np.prod([len(lucks), *map(len, factors.values())], dtype=float) > MOST_RUNS:
        raise InputError(f"The limit is {MOST_RUNS:,} runs, and these treatments and seeds make more.")
    runs = [dict(zip([*factors, "seed"], each, strict=True)) for each in itertools.product(*factors.values(), lucks)]
    origin = {"version": version(), "function": _fingerprint(function)}
    shelf = _Shelf(Path(folder), origin) if folder is not None else None
    done = {number: rows for number, run in enumerate(runs) if shelf and (rows := shelf.read(run)) is not None}

    def hire() -> contextlib.AbstractContextManager[tuple[Executor, int]]:
        return cluster(scheduler) if scheduler else _processes(min(workers or usable_cores(), len(runs)))

    missing = [number for number in range(len(runs)) if number not in done]
    failures: list[tuple[Row, BaseException]] = []
    with tqdm(total=len(runs), initial=len(done), unit="run", disable=not progress) as bar:
        for number, outcome in dispatch(missing, lambda pool, n: pool.submit(_run, function, runs[n]), hire):
            if isinstance(outcome, BaseException):
                failures.append((runs[number], outcome))
            else:
                done[number] = outcome
                if shelf:
                    shelf.write(runs[number], outcome)
            bar.update()
    for run, error in failures[:1]:
        kept = f"The other {len(done)} are kept in {folder}." if shelf else "A `folder` would keep the others."
        error.add_note(f"{len(failures)} of {len(runs)} runs failed, this one with {run}. {kept}")
        raise error
    return Results([run | row for number, run in enumerate(runs) for row in done[number]], list(factors), origin)


def _levels(name: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"Give {name} a list of values, not {brief(values)}.")
    levels = [_scalar(f"A value of {name}", value) for value in itertools.islice(values, MOST_RUNS + 1)]
    if not levels or len(set(levels)) < len(levels):
        raise InputError(f"Give {name} at least one value, and each only once.")
    return levels


def _scalar(what: str, value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, bool | int | float | str | None):
        raise InputError(f"{what} must be a number, a truth value or text, not {brief(value)}.")
    return value


def _run(function: Callable[..., Any], run: Row) -> list[Row]:
    returned = function(**run)
    rows = list(returned) if isinstance(returned, Iterable) and not isinstance(returned, Mapping) else [returned]
    if not all(isinstance(row, Mapping) for row in rows):
        raise InputError(f"The function must return a dict of measures, or a list of them, not {brief(returned)}.")
    known = (((str(name), value) for name, value in row.items() if value is not None) for row in rows)
    return [{name: _scalar(f"The measure {name}", value) for name, value in row} for row in known]


@contextlib.contextmanager
def _processes(workers: int) -> Iterator[tuple[Executor, int]]:
    """Loky's take a function from a notebook, and do not run a script's top level again."""
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(pool_size(workers), initializer=follow, initargs=(os.getpid(),))
    try:
        yield pool, pool_size(workers)
    finally:
        pool.shutdown(kill_workers=True)


def _fingerprint(function: Callable[..., Any]) -> str:
    """Its name, and a hash of its source where Python still has that."""
    if not callable(function):
        raise InputError(f"The first argument is the function to run, not {brief(function)}.")
    name = str(getattr(function, "__name__", type(function).__name__))
    with contextlib.suppress(OSError, TypeError):
        return f"{name} {hashlib.sha256(inspect.getsource(function).encode()).hexdigest()[:12]}"
    return name


class _Shelf:
    """A file for each finished run. Those of another function, or another version of it, are never taken for its."""

    def __init__(self, folder: Path, origin: Mapping[str, str]) -> None:
        self._folder = folder
        self._origin = origin
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot write {folder}: {error.strerror}.") from error

    def _path(self, run: Row) -> Path:
        key = json.dumps([self._origin["function"], run], sort_keys=True)
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()[:20]}.json"

    def read(self, run: Row) -> list[Row] | None:
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            return [dict(row) for row in json.loads(self._path(run).read_bytes())["rows"]]
        return None

    def write(self, run: Row, rows: list[Row]) -> None:
        text = json.dumps({**self._origin, "run": run, "rows": rows})
        write_atomically(self._path(run), lambda file: file.write(text.encode()))
