"""Worker processes, and the executors that a sweep runs on."""

import contextlib
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, ProcessPoolExecutor

from ..common.errors import InputError, brief
from ..common.installation import how_to_get
from ..common.startup import spare_the_collector

SPAWN = multiprocessing.get_context("spawn")  # a forked child would inherit threads' locks without the threads
_MOST_ON_WINDOWS = 61  # a pool there cannot wait on more

log = logging.getLogger("terrarium")


def settle_in() -> None:
    """A worker leaves Ctrl-C to its parent, and never outlives it."""
    spare_the_collector()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def follow(parent: int) -> None:
    """For loky's workers, which have no handle on their parent and would wait for work for ever."""
    import psutil

    def end_with_it() -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    threading.Thread(target=end_with_it, daemon=True).start()


def pool_size(workers: int) -> int:
    return min(workers, _MOST_ON_WINDOWS) if sys.platform == "win32" else workers


@contextlib.contextmanager
def processes(workers: int) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many runs to keep in its hands."""
    workers = pool_size(workers)
    others = set(SPAWN.active_children())
    with ProcessPoolExecutor(workers, SPAWN, settle_in) as pool:
        try:
            yield pool, workers
        except BaseException:
            for worker in set(SPAWN.active_children()) - others:
                worker.kill()
            raise


@contextlib.contextmanager
def cluster(address: str, say: Callable[[str], object] = log.warning) -> Iterator[tuple[Executor, int]]:
    """It waits for as long as the cluster has no workers, and says so."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(f"--scheduler needs Dask, from {how_to_get('cluster')}") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {brief(address)}: {error}") from error

    staffed, over = threading.Event(), threading.Event()

    def watch() -> None:
        told = False
        with contextlib.suppress(Exception):  # whatever stops the client is reported by the thread that uses it
            while not over.is_set():
                if present := bool(client.nthreads()):
                    staffed.set()
                elif not told:
                    say(f"The cluster at {address} has no workers. Waiting for one: dask worker {address}")
                told = not present
                over.wait(1)
        staffed.set()

    with client:
        threading.Thread(target=watch, daemon=True).start()
        try:
            while not staffed.wait(0.5):  # Windows sees Ctrl-C only between waits
                pass
            yield client.get_executor(pure=False), 2 * max(sum(client.nthreads().values()), 1)
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            logging.getLogger("distributed.client").disabled = True  # closing logs a traceback of its reconnection
            raise InputError(
                f"The Dask scheduler at {address} has gone. Finished runs are kept, and the same command resumes."
            ) from error
        finally:
            over.set()
