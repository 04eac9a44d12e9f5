"""Settings for a process of our own, which a library must not make for its user."""

import atexit
import ctypes
import gc
import platform
import threading

_STARTING = 3  # seconds
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # of glibc
_LARGE = 4 * 2**20  # bytes, which is more than a frame of a usual world needs


def spare_the_collector() -> None:
    """Importing numba makes a great many objects that live for ever. Searching them for garbage, as they come and
    again at exit, takes a third of a short run."""
    restore = threading.Timer(_STARTING, gc.set_threshold, gc.get_threshold())
    restore.daemon = True
    restore.start()
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def give_back_large_blocks() -> None:
    """glibc would keep freed blocks of up to 32 MiB for each thread, which is a quarter of a large world's server."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _LARGE)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE)
