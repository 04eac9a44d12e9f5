"""Jev, or any server that speaks its API, through `typesafe-sdk` on a thread of its own.

A server may echo the key back anywhere, so nothing that it says is ever repeated, but for a plain model name.
"""

import asyncio
import importlib.util
import logging
import os
import re
import threading
import time
from concurrent.futures import Future
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urlsplit

from ...common.errors import InputError
from ...common.installation import how_to_get
from .answers import Malformed, checked
from .brain import Brain, Reply
from .request import Request
from .world import BrainName

if TYPE_CHECKING:
    from typesafe_sdk import AsyncTypeSafeClient

BUDGET, MAX_BUDGET = 200, 100_000  # requests
TIMEOUT, MAX_TIMEOUT = 10.0, 120.0  # seconds for a whole request
_SPACING = 0.05  # seconds between requests, for a limit of 1,200 a minute
_BACKOFF, _LONGEST_WAIT = 0.5, 30.0  # seconds after a fault
_KEY, _ADDRESS = "TYPESAFE_API_KEY", "TYPESAFE_BASE_URL"
_ADVICE = {401: f": check {_KEY}", 403: f": check {_KEY}", 404: f": check {_ADDRESS}"}
_PHRASES = {status.value: f" ({status.phrase})" for status in HTTPStatus}


class Jev(Brain):
    name: BrainName = "jev"

    def __init__(self, budget: int = BUDGET, timeout: float = TIMEOUT) -> None:
        if not 1 <= budget <= MAX_BUDGET:
            raise InputError(f"The budget must be from 1 to {MAX_BUDGET:,} requests.")
        if not 0.05 <= timeout <= MAX_TIMEOUT:
            raise InputError(f"The time-out must be from 0.05 to {MAX_TIMEOUT:g} seconds.")
        if not importlib.util.find_spec("typesafe_sdk"):
            raise InputError(f"The jev brain needs {how_to_get('jev')}")
        self._key, self._address = _key(), _address()
        self.budget, self.spent, self._timeout = budget, 0, timeout
        self._not_before = 0.0
        self._client: AsyncTypeSafeClient | None = None
        self._loop, self._closing = asyncio.new_event_loop(), asyncio.Event()
        threading.Thread(target=self._live, name="jev", daemon=True).start()

    def ask(self, request: Request) -> "Future[Reply]":
        self.spent += 1
        wait = max(self._not_before - time.monotonic(), 0)  # a drop, unlike a step, may come while it rests
        self._rest(wait + _SPACING)
        return asyncio.run_coroutine_threadsafe(self._ask(request, wait), self._loop)

    def refusal(self) -> str | None:
        return f"The budget of {self.budget:,} requests to jev is spent." if self.spent >= self.budget else None

    def resting(self) -> bool:
        return time.monotonic() < self._not_before

    def status(self) -> dict[str, Any]:
        return {"brain": self.name, "budget": self.budget, "spent": self.spent}

    def close(self) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._closing.set)

    def _rest(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    def _live(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        await self._closing.wait()
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()
        if self._client:
            await self._client.aclose()

    def _connect(self) -> "AsyncTypeSafeClient":
        from typesafe_sdk import AsyncTypeSafeClient, RetryPolicy

        logging.getLogger("typesafe_sdk").disabled = True  # it logs what servers say
        return AsyncTypeSafeClient(
            api_key=self._key,
            base_url=self._address,
            timeout=self._timeout,
            retry=RetryPolicy(max_retries=0),  # a retry would spend unseen, and spoil the latency
            compression=False,  # not every server that speaks the API reads zstd
        )

    async def _ask(self, request: Request, wait: float) -> Reply:
        await asyncio.sleep(wait)
        started = time.perf_counter()
        tokens: tuple[int | None, int | None] = None, None
        try:
            self._client = self._client or self._connect()
            started = time.perf_counter()
            async with asyncio.timeout(self._timeout):  # the SDK's own starts afresh with every byte
                response = await self._client.system_one(request.state, cast(Any, request.questions))
            latency = _since(started)
            tokens = _count(response.usage.input_tokens), _count(response.usage.output_tokens)
            answers = checked(response.model_dump(mode="json")["answers"], request.questions)
        except Exception as error:
            fault, lasting = self._explain(error)
            return Reply({}, _since(started), None, tokens, fault, lasting)
        return Reply(answers, latency, self._plain(response.model), tokens)

    def _explain(self, error: Exception) -> tuple[str, bool]:
        """In our own words; and whether it will last."""
        self._rest(_BACKOFF)
        status = getattr(error, "status", None)
        if isinstance(error, TimeoutError):
            return f"The request to jev timed out after {self._timeout:g} s.", False
        if isinstance(error, ConnectionError):
            return "The connection to jev failed.", False
        if isinstance(error, Malformed):
            return f"The reply from jev was malformed: {error}.", False
        if not isinstance(status, int):
            return f"The request to jev failed inside the SDK ({type(error).__name__}).", True
        if 200 <= status < 300:
            return "The reply from jev was malformed: it is not in the API's format.", False
        said = f"The jev server answered {status}{_PHRASES.get(status, '')}{_ADVICE.get(status, '')}"
        if (wait := (getattr(error, "retry_after_ms", None) or 0) / 1000) > _LONGEST_WAIT:
            return f"{said}, and asks for a wait of over {_LONGEST_WAIT:g} s.", True
        self._rest(wait)
        return f"{said}.", status < 500 and status not in (408, 429)

    def _plain(self, model: str) -> str | None:
        """The model's name, if it is short and holds no piece of the key."""
        if not re.fullmatch(r"[\w.:/-]{1,40}", model, re.ASCII):
            return None
        pieces = (self._key[start : start + 6].lower() for start in range(max(len(self._key) - 5, 1)))
        return None if any(piece in model.lower() for piece in pieces) else model


def _key() -> str:
    key = os.environ.get(_KEY, "").strip()
    if not key:
        raise InputError(f"The jev brain needs a key: set {_KEY} before starting Terrarium.")
    if not re.fullmatch(r"[!-~]+", key):
        raise InputError(f"{_KEY} must be printable ASCII with no spaces.")
    return key


def _address() -> str | None:
    """None leaves it to the SDK. So would a blank, but a slip in a script must not send requests to a paid service."""
    if _ADDRESS not in os.environ:
        return None
    address = os.environ[_ADDRESS].strip()
    try:
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return address
    except ValueError:
        pass
    raise InputError(f"{_ADDRESS} must be an address such as http://127.0.0.1:8080, or unset for TypeSafe's service.")


def _since(started: float) -> float:
    return round((time.perf_counter() - started) * 1000, 3)


def _count(tokens: int | None) -> int | None:
    return tokens if tokens is not None and 0 <= tokens < 10**9 else None
