"""A researcher's own function, run for every treatment and seed."""

import contextlib
import hashlib
import itertools
import json
import math
import os
import pickle
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..common.errors import InputError, brief, writing
from ..common.installation import version
from .fingerprint import fingerprint, pickled
from .inputs import digest_of, files_read
from .results import Results, Row
from .runner import MAX_RUNS, Document, RunStore, run_all


class _Clash(InputError):
    """Every run would end in it, so the first one stops the rest."""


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

    It returns a mapping of measures, or a list of them. With a `folder`, each run is kept there as it ends, and is
    reused for as long as the code, data and files that it used are the same. `scheduler` is a Dask cluster's address;
    otherwise `workers` local processes do the work, by default one for each core.
    """
    if not callable(function):
        raise InputError(f"The first argument is the function to run, not {brief(function)}.")
    if workers is not None and (type(workers := _scalar("Workers", workers)) is not int or workers < 1):
        raise InputError(f"Workers must be a whole number from 1, not {brief(workers)}.")
    grid = _grid(treatments or {}, seeds)
    payload, digest = pickled(function), fingerprint(function)
    origin = {"version": version(), "function": f"{getattr(function, '__name__', type(function).__name__)} {digest}"}
    runs = {_name(run): origin | {"run": run} for run in grid}
    calls = dict(zip(runs, grid, strict=True))
    store = None if folder is None else _store(Path(folder).expanduser(), digest)

    done: dict[str, Document] = {}
    failures: list[tuple[Row, BaseException]] = []
    endings = run_all(runs, lambda name: partial(_run, payload, calls[name]), store, workers, scheduler, progress)
    with contextlib.closing(endings):
        for name, outcome in endings:
            if isinstance(outcome, _Clash):
                raise InputError(str(outcome))
            if isinstance(outcome, BaseException):
                failures.append((calls[name], outcome))
            else:
                done[name] = outcome
    for run, error in failures[:1]:
        kept = f"The other {len(done)} are kept in {folder}." if store else "A `folder` would keep the others."
        error.add_note(f"{len(failures)} of {len(runs)} runs failed, this one with {run}. {kept}")
        raise error
    return _results([done[name] for name in runs])


def kept_runs(folder: str | os.PathLike[str]) -> list[Results]:
    """All that `replicate` has kept in a folder: a table for each state of the code and data, the latest last."""
    root = Path(folder).expanduser()
    if not root.is_dir():
        raise InputError(f"There is no folder {folder}.")
    tables: dict[tuple[Path, str], list[Document]] = {}
    for place in sorted([root, *filter(Path.is_dir, root.iterdir())], key=lambda path: path.stat().st_mtime):
        for run in _kept(RunStore(place)):
            tables.setdefault((place, run["function"]), []).append(run)
    return [_results(sorted(runs, key=lambda run: run["run"]["seed"])) for runs in tables.values()]


def _results(runs: list[Document]) -> Results:
    factors = dict.fromkeys(name for run in runs for name in run["run"] if name != "seed")
    rows = [_joined(run["run"], row) for run in runs for row in run["rows"]]
    return Results.of(rows, list(factors), {name: runs[0][name] for name in ("version", "function")})


def _joined(run: Row, row: Row) -> Row:
    """Only a folder of the first release can hold a measure that has an argument's name and another value."""
    return run | {name if run.get(name, value) == value else f"measured {name}": value for name, value in row.items()}


def _store(folder: Path, digest: str) -> RunStore:
    """Each state of the function, and of the files that it reads, has a folder of its own."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    stores = (RunStore(folder / f"{digest}-{number}") for number in itertools.count(1))
    return next(
        store
        for store in stores
        if all(digest_of(path) == then for run in _kept(store) for path, then in run.get("files", {}).items())
    )


def _kept(store: RunStore) -> list[Document]:
    runs = (store.read(name, {}) for name in store.names())
    return [run for run in runs if run and {"version", "function", "run", "rows"} <= run.keys()]


def _name(run: Row) -> str:
    return hashlib.sha256(json.dumps(run, sort_keys=True).encode()).hexdigest()[:20]


def _grid(treatments: Mapping[str, Iterable[Any]], seeds: Iterable[int]) -> list[Row]:
    if not isinstance(treatments, Mapping):
        raise InputError(f"Treatments are a dict such as {{'food': [3, 10]}}, not {brief(treatments)}.")
    levels = {name: _levels(name, values) for name, values in treatments.items()} | {"seed": _levels("seeds", seeds)}
    if "seed" in treatments or any(type(seed) is not int for seed in levels["seed"]):
        raise InputError("Seeds are whole numbers, and go in `seeds`, not among the treatments.")
    if math.prod(map(len, levels.values())) > MAX_RUNS:
        raise InputError(f"The limit is {MAX_RUNS:,} runs, and these treatments and seeds make more.")
    return [dict(zip(levels, values, strict=True)) for values in itertools.product(*levels.values())]


def _levels(name: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"Give {name} a list of values, not {brief(values)}.")
    levels = [_scalar(f"A value of {name}", value) for value in itertools.islice(values, MAX_RUNS + 1)]
    if not levels or len(set(levels)) < len(levels):
        raise InputError(f"Give {name} at least one value, and each only once.")
    return levels


def _scalar(what: str, value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, bool | int | float | str | None):
        raise InputError(f"{what} must be a number, a truth value or text, not {brief(value)}.")
    return value


def _run(payload: bytes, run: Row) -> Document:
    """In a worker. Each run unpickles the function anew, so none sees what another did to its data."""
    with files_read() as files:
        returned = pickle.loads(payload)(**run)
        rows = list(returned) if isinstance(returned, Iterable) and not isinstance(returned, Mapping) else [returned]
    if not all(isinstance(row, Mapping) for row in rows):
        raise InputError(f"The function must return a dict of measures, or a list of them, not {brief(returned)}.")
    known = (((str(name), value) for name, value in row.items() if value is not None) for row in rows)
    measures = [{name: _scalar(f"The measure {name}", value) for name, value in row} for row in known]
    for row, (name, given) in itertools.product(measures, run.items()):
        if row.get(name, given) != given:
            raise _Clash(f"The measure {name} has the name of an argument, but another value; rename one of them.")
    return {"rows": measures, "files": files}
