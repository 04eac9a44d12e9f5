"""Many runs on any executor, each kept as it ends. One that fails, or takes its process with it, costs no other."""

import contextlib
import json
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from ..common.cores import usable_cores
from ..common.errors import writing
from ..saves.files import write_bytes
from .workers import Pool, cluster, processes

MAX_RUNS = 100_000

Document = dict[str, Any]  # for JSON
Job = Callable[[], Document]
Endings = Generator[tuple[str, Document | BaseException], None, None]


class RunStore:
    """A folder with a file for each finished run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.json"))

    def read(self, name: str, settings: Document) -> Document | None:
        """None unless it has finished, is undamaged and has these settings."""
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            kept = dict(json.loads((self.folder / f"{name}.json").read_bytes()))
            return kept if all(kept[key] == value for key, value in settings.items()) else None
        return None

    def keep(self, name: str, run: Document) -> None:
        with writing(f"in {self.folder}"):
            self.folder.mkdir(parents=True, exist_ok=True)
            write_bytes(json.dumps(run).encode(), self.folder / f"{name}.json")


def run_all(
    runs: Mapping[str, Document],
    job: Callable[[str], Job],
    store: RunStore | None,
    workers: int | None,
    scheduler: str | None,
    progress: bool = True,
) -> Endings:
    """`runs` gives each run's settings by its name. Yields the name, with the settings and results or with the error.

    Those that the store has come first, and are not run again.
    """
    missing = []
    for name, settings in runs.items():
        if kept := store and store.read(name, settings):
            yield name, kept
        else:
            missing.append(name)
    done = len(runs) - len(missing)
    if done and progress:
        say(f"Resuming: {done} of {len(runs)} runs are done.")
    count = min(workers or usable_cores(), len(missing))
    launch = partial(cluster, scheduler, say) if scheduler else partial(processes, count)
    with (
        tqdm(total=len(runs), initial=done, unit="run", disable=not progress) as bar,
        contextlib.closing(dispatch(missing, job, launch)) as endings,
    ):
        for name, outcome in endings:
            if not isinstance(outcome, BaseException):
                outcome = runs[name] | outcome
                if store:
                    store.keep(name, outcome)
            bar.update()
            yield name, outcome


def say(message: str) -> None:
    """Above the progress bar."""
    tqdm.write(message, sys.stderr)


def dispatch(
    names: Iterable[str], job: Callable[[str], Job], launch: Callable[[], AbstractContextManager[Pool]]
) -> Endings:
    """Each name with its job's result or error, as it ends."""
    waiting, suspects = deque(names), deque[str]()
    while waiting or suspects:
        # A dead process fails every job in its pool. Each of those then runs alone, to find the one to blame.
        queue = suspects or waiting
        with launch() as pool:
            running: dict[Future[Document], str] = {}
            broken = False
            while running or (queue and not broken):
                try:
                    while queue and not broken and len(running) < (1 if queue is suspects else pool.room):
                        running[pool.executor.submit(job(queue[0]))] = queue[0]
                        queue.popleft()
                except BrokenExecutor:
                    broken = True
                ended = wait(running, 0.5, FIRST_COMPLETED).done  # Windows sees Ctrl-C only between waits
                # A lost scheduler cancels jobs, and one of those raises here. What has finished comes first.
                for future in sorted(ended, key=Future.cancelled):
                    name, error = running.pop(future), future.exception()
                    broken |= isinstance(error, BrokenExecutor)
                    if isinstance(error, BrokenExecutor) and queue is waiting:
                        suspects.append(name)
                    else:
                        yield name, error or future.result()
