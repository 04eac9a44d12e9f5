"""Running this process's jobs, each in a worker process of its own, and ending those whose process has gone."""

import contextlib
import logging
import multiprocessing
import os
import secrets
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from pathlib import Path

import filelock

from ..common.cores import usable_cores
from ..common.startup import spare_the_collector
from . import jobs
from .judge import Finding, Work
from .ledger import Ledger
from .refusal import Refusal

MAX_SECONDS = 900
_SPAWN = multiprocessing.get_context("spawn")  # a forked child would inherit threads' locks without the threads
_REPORT_EVERY = 0.25  # seconds

log = logging.getLogger("terrarium")


class Workshop:
    def __init__(self, ledger: Ledger, folder: Path) -> None:
        self.name = secrets.token_hex(8)
        self._ledger, self._folder = ledger, folder
        # Held for as long as this process lives, which is how others can tell that it does.
        self._presence = filelock.FileLock(self._lock_path(self.name), thread_local=False)
        self._closing = threading.Event()
        self._mine: set[str] = set()
        self._supervisors = ThreadPoolExecutor(min(max(usable_cores() - 1, 1), 8), "job")  # a core stays free

    def book(self, job_id: str) -> None:
        """Call it before the job is committed, so that it is never taken for a stranded one."""
        if not self._presence.is_locked:
            self._presence.acquire()
        self._mine.add(job_id)

    def start(self, job_id: str, work: Work) -> None:
        self._supervisors.submit(self._oversee, job_id, work)

    def close(self) -> None:
        self._closing.set()
        self._supervisors.shutdown()
        self._presence.release(force=True)
        with contextlib.suppress(OSError):  # Windows deletes no file that another process has open
            self._lock_path(self.name).unlink()

    def end_stranded(self) -> None:
        with self._ledger.reading() as db:
            open_jobs = db.execute(f"SELECT id, owner FROM jobs WHERE {jobs.OPEN}").fetchall()
        for job_id, owner in open_jobs:
            if job_id not in self._mine and (owner == self.name or self._has_gone(owner)):
                self._fail(job_id, "The job was interrupted: its server stopped.")

    def _lock_path(self, owner: str) -> Path:
        return self._folder / f"running-{owner}.lock"

    def _has_gone(self, owner: str) -> bool:
        try:
            with filelock.FileLock(self._lock_path(owner), blocking=False):
                pass
        except filelock.Timeout:
            return False
        with contextlib.suppress(OSError):
            self._lock_path(owner).unlink()
        return True

    def _fail(self, job_id: str, reason: str, refund: bool = True) -> None:
        with self._ledger.changing() as db:
            jobs.fail(db, job_id, reason, refund)

    def _carry_on(self, job_id: str, done: int) -> bool:
        if self._closing.is_set():
            self._fail(job_id, "The job was interrupted: its server stopped.")
            return False
        with self._ledger.changing() as db:
            return jobs.advance(db, job_id, done)

    def _oversee(self, job_id: str, work: Work) -> None:
        try:
            if self._carry_on(job_id, 0):
                self._supervise(job_id, work)
        except (Refusal, OSError) as error:
            log.warning("A game job could not be seen through: %s", error)
        finally:
            self._mine.discard(job_id)  # if it is somehow still open, `end_stranded` now ends it

    def _supervise(self, job_id: str, work: Work) -> None:
        ours, theirs = _SPAWN.Pipe(duplex=False)
        worker = _SPAWN.Process(target=_work, args=(work, theirs), daemon=True)
        worker.start()
        theirs.close()
        deadline, done = time.monotonic() + MAX_SECONDS, 0
        try:
            while self._carry_on(job_id, done):
                message = ours.recv() if ours.poll(2 * _REPORT_EVERY) else done
                if isinstance(message, Finding):
                    with self._ledger.changing() as db:
                        jobs.finish(db, job_id, message)
                elif isinstance(message, str):
                    self._fail(job_id, f"The job failed on an internal error ({message}).")
                elif time.monotonic() > deadline:
                    self._fail(job_id, f"The job ran past its limit of {MAX_SECONDS} s.", refund=False)
                else:
                    done = message
        except EOFError:
            self._fail(job_id, "The job's worker process died.")
        finally:
            ours.close()
            worker.kill()
            worker.join()


def _work(work: Work, line: Connection) -> None:
    """In the worker: sends ticks done now and then, and at last a finding or the name of an error."""
    _start_worker()
    if hasattr(os, "nice"):
        os.nice(10)  # the live world comes first
    done, reported = 0, time.monotonic()

    def progress(ticks: int) -> None:
        nonlocal done, reported
        done += ticks
        if time.monotonic() - reported > _REPORT_EVERY:
            line.send(done)
            reported = time.monotonic()

    try:
        line.send(work.do(progress))
    except Exception as error:
        with contextlib.suppress(OSError):
            line.send(type(error).__name__)  # its message could quote a hidden seed


def _start_worker() -> None:
    """A worker leaves Ctrl-C to its parent, and never outlives it."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    spare_the_collector()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
