"""A quick start and end for a process of our own."""

import atexit
import gc
import threading

_STARTING = 3  # seconds


def spare_the_collector() -> None:
    """Importing numba makes a great many objects that live for ever. Searching them for garbage, as they come and
    again at exit, takes a third of a short run."""
    restore = threading.Timer(_STARTING, gc.set_threshold, gc.get_threshold())
    restore.daemon = True
    restore.start()
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
