"""Where runs are done: in local processes, or on a Dask cluster."""

import contextlib
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from dataclasses import dataclass

import psutil
from loky import ProcessPoolExecutor

from ..common.errors import InputError, brief
from ..common.installation import how_to_get
from ..common.startup import spare_the_collector

_MOST_ON_WINDOWS = 60  # a pool there cannot wait on more


@dataclass
class Pool:
    executor: Executor
    room: int  # how many runs to keep in its hands, which changes with a cluster's size


@contextlib.contextmanager
def processes(workers: int) -> Iterator[Pool]:
    """Loky's take a function from a notebook, and do not run a script's top level again."""
    workers = min(workers, _MOST_ON_WINDOWS) if sys.platform == "win32" else workers
    executor = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(os.getpid(),))
    try:
        yield Pool(executor, workers)
    finally:
        executor.shutdown(kill_workers=True)


def _start_worker(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and never outlives it."""

    def end_with_parent() -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    spare_the_collector()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


@contextlib.contextmanager
def cluster(address: str, say: Callable[[str], object]) -> Iterator[Pool]:
    """It follows the cluster's size, and says when that has no workers."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(f"A scheduler needs Dask, from {how_to_get('cluster')}") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {brief(address)}: {error}") from error

    logging.getLogger("distributed.batched").setLevel(logging.WARNING)  # it logs a traceback as a scheduler goes
    pool, over = Pool(client.get_executor(pure=False), 2), threading.Event()

    def watch() -> None:
        before = None
        with contextlib.suppress(Exception):  # whatever stops the client is reported by the thread that uses it
            while not over.is_set():
                threads = sum(client.nthreads().values())
                pool.room = 2 * max(threads, 1)  # a cluster that adapts grows only for work that waits
                if not threads and before != 0:
                    say(f"The cluster at {address} has no workers. Waiting for one: dask worker {address}")
                before = threads
                over.wait(1)

    with client:
        threading.Thread(target=watch, daemon=True).start()
        try:
            yield pool
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            logging.getLogger("distributed.client").disabled = True  # closing logs a traceback of its reconnection
            raise InputError(
                f"The Dask scheduler at {address} has gone. Finished runs are kept, and the same command resumes."
            ) from error
        finally:
            over.set()
