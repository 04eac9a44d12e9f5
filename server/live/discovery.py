"""How another command finds the server that is running on this data folder."""

import contextlib
import json
import os
import urllib.request
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple

import filelock

_NOTE = "server.json"


class Whereabouts(NamedTuple):
    url: str
    token: str | None = None

    def answers(self) -> bool:
        """Whether a terrarium is there, and not some other program."""
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                f"{self.url}/api", timeout=5
            ) as reply:
                return bool(json.loads(reply.read(4096))["service"] == "terrarium")
        except (OSError, HTTPException, ValueError, LookupError, TypeError):
            return False


def noted(data: Path) -> Whereabouts | None:
    """It may be stale."""
    try:
        return Whereabouts(**json.loads((data / _NOTE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


@contextlib.contextmanager
def posted(data: Path, here: Whereabouts) -> Iterator[None]:
    """The first server's note stands for as long as it runs. Only this user may read it: it can hold the token."""
    lock = filelock.FileLock(data / "server.lock", blocking=False)
    with contextlib.suppress(OSError):  # which a lock's time-out is
        lock.acquire()
        (data / _NOTE).unlink(missing_ok=True)
        with os.fdopen(os.open(data / _NOTE, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            json.dump(here._asdict(), file)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            if noted(data) == here:
                (data / _NOTE).unlink()
        lock.release()
