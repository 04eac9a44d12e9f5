"""Jev, or any server that speaks its API, through `typesafe-sdk` on a thread of its own.

A server may echo the key back anywhere, so all that is repeated of what it says is a plain model name, and an error's
message without any word that holds a piece of the key.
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
from ...common.http import http_client
from ...common.installation import how_to_get
from ...common.names import cleaned_name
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
_BATCH = "TERRARIUM_JEV_BATCH"
_ADVICE = {401: f": check {_KEY}", 403: f": check {_KEY}", 404: f": check {_ADDRESS}"}
_TOO_MANY = (413, 422)  # what gateways answer to more questions than they take
_QUOTED = 200  # characters of a server's message
_PHRASES = {status.value: f" ({status.phrase})" for status in HTTPStatus}


class Jev(Brain):
    name: BrainName = "jev"

    def __init__(self, budget: int = BUDGET, timeout: float = TIMEOUT, batch: int | None = None) -> None:
        """`batch` is the most questions in one request. By default the environment says, or there is no limit."""
        if not 1 <= budget <= MAX_BUDGET:
            raise InputError(f"The budget must be from 1 to {MAX_BUDGET:,} requests.")
        if not 0.05 <= timeout <= MAX_TIMEOUT:
            raise InputError(f"The time-out must be from 0.05 to {MAX_TIMEOUT:g} seconds.")
        if not importlib.util.find_spec("typesafe_sdk"):
            raise InputError(f"The jev brain needs {how_to_get('jev')}")
        self._key, self._address = _key(), _address()
        self._http = http_client(self._address or "")
        self.budget, self.spent, self._timeout = budget, 0, timeout
        self._batch = _batch_size(batch)
        self._shortfall: str | None = None
        self._not_before = 0.0
        self._client: AsyncTypeSafeClient | None = None
        self._loop, self._closing = asyncio.new_event_loop(), asyncio.Event()
        threading.Thread(target=self._live, name="jev", daemon=True).start()

    def ask(self, request: Request) -> "Future[Reply]":
        parts = _split(request, self._batch)
        if len(parts) > (left := self.budget - self.spent):
            self._shortfall = f"{self._spent()[:-1]}, but for {left}: asking again would take {len(parts)}."
            refused = Future[Reply]()
            refused.set_result(Reply({}, 0, fault=self._shortfall, lasting=True))
            return refused
        self.spent += len(parts)
        wait = max(self._not_before - time.monotonic(), 0)  # a drop, unlike a step, may come while it rests
        self._rest(wait + _SPACING * len(parts))
        return asyncio.run_coroutine_threadsafe(self._ask_all(parts, wait), self._loop)

    def refusal(self) -> str | None:
        return self._spent() if self.spent >= self.budget else self._shortfall

    def resting(self) -> bool:
        return time.monotonic() < self._not_before

    def status(self) -> dict[str, Any]:
        return {"brain": self.name, "budget": self.budget, "spent": self.spent}

    def close(self) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._closing.set)

    def _spent(self) -> str:
        return f"The budget of {self.budget:,} requests to jev is spent."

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
            http_client=self._http,
            retry=RetryPolicy(max_retries=0),  # a retry would spend unseen, and spoil the latency
            compression=False,  # not every server that speaks the API reads zstd
        )

    async def _ask_all(self, parts: list[Request], wait: float) -> Reply:
        """The parts overlap, and the latency runs from the first one's start to the last answer."""
        delays = [_SPACING * place for place in range(len(parts))]
        replies = await asyncio.gather(*map(self._ask, parts, [wait + delay for delay in delays]))
        latency = round(max(1000 * delay + reply.latency_ms for delay, reply in zip(delays, replies, strict=True)), 3)
        tokens = _total([reply.tokens[0] for reply in replies]), _total([reply.tokens[1] for reply in replies])
        if faults := [reply for reply in replies if reply.fault]:
            return max(faults, key=lambda reply: reply.lasting)._replace(latency_ms=latency, tokens=tokens)
        answers = {name: answer for reply in replies for name, answer in reply.answers.items()}
        return Reply(answers, latency, replies[0].model, tokens)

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
            fault, lasting = self._explain(error, len(request.questions))
            return Reply({}, _since(started), None, tokens, fault, lasting)
        return Reply(answers, latency, self._plain(response.model), tokens)

    def _explain(self, error: Exception, questions: int) -> tuple[str, bool]:
        """The fault, and whether it will last."""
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
        if status in _TOO_MANY and questions > 1:
            said += f" to {questions} questions; if it takes fewer, set {_BATCH} or --batch"
        quoted = self._quote(status, getattr(error, "body", None))
        if (wait := (getattr(error, "retry_after_ms", None) or 0) / 1000) > _LONGEST_WAIT:
            return f"{said}, and asks for a wait of over {_LONGEST_WAIT:g} s.{quoted}", True
        self._rest(wait)
        return f"{said}.{quoted}", status < 500 and status not in (408, 429)

    def _quote(self, status: int, body: object) -> str:
        """The server's own message, as a sentence to follow ours. A proxy's page of HTML is no message."""
        from httpx2 import Headers
        from typesafe_sdk import TypeSafeAPIError

        message = str(TypeSafeAPIError(status, body, Headers())).removeprefix(str(status)) if body else ""
        words = cleaned_name(message[: 10 * _QUOTED]).split()
        text = " ".join("…" if self._echoes_key(word) else word for word in words)
        if not text or text.startswith("<"):
            return ""
        return f" It said: “{text[:_QUOTED]}{'…' * (len(text) > _QUOTED)}”"

    def _plain(self, model: str) -> str | None:
        """The model's name, if it is short and holds no piece of the key."""
        return model if re.fullmatch(r"[\w.:/-]{1,40}", model, re.ASCII) and not self._echoes_key(model) else None

    def _echoes_key(self, word: str) -> bool:
        pieces = (self._key[start : start + 6].lower() for start in range(max(len(self._key) - 5, 1)))
        return any(piece in word.lower() for piece in pieces)


def _batch_size(given: int | None) -> int | None:
    text = os.environ.get(_BATCH, "").strip() if given is None else str(given)
    if text and not re.fullmatch(r"0*[1-9][0-9]{0,8}", text):
        raise InputError(f"{_BATCH if given is None else '--batch'} must be a whole number of questions, from 1 up.")
    return int(text) if text else None


def _split(request: Request, most: int | None) -> list[Request]:
    """Each part carries the whole state."""
    questions = list(request.questions.items())
    size = most or len(questions)
    return [Request(request.state, dict(questions[start : start + size])) for start in range(0, len(questions), size)]


def _total(counts: list[int | None]) -> int | None:
    return None if None in counts else sum(filter(None, counts))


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
