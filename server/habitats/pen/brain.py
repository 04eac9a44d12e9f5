"""What the pen needs of a brain."""

from concurrent.futures import Future
from typing import Any, NamedTuple, Protocol

from .request import Answers, Request
from .world import BrainName


class Reply(NamedTuple):
    """Checked answers, or why there are none."""

    answers: Answers
    latency_ms: float
    model: str | None = None
    tokens: tuple[int | None, int | None] = (None, None)  # in and out, where the brain counts them
    fault: str | None = None
    lasting: bool = False  # whether asking again would only bring the same fault


class Brain(Protocol):
    """Subclass it for the defaults, which are those of a brain that costs nothing."""

    name: BrainName

    def ask(self, request: Request) -> "Future[Reply]":
        """Never blocks, and the future never fails."""

    def refusal(self) -> str | None:
        """Why it may not be asked any more, if so."""
        return None

    def resting(self) -> bool:
        """Whether the next request should wait a little."""
        return False

    def status(self) -> dict[str, Any]:
        return {"brain": self.name}

    def close(self) -> None:
        return
