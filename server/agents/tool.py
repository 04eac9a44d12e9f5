"""A tool: a typed async function whose docstring is what an agent reads. It knows no protocol."""

import asyncio
import inspect
import json
import logging
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError, create_model

from ..common.commands import Command
from ..common.errors import InputError, first_problem, unknown
from ..live.open_worlds import OpenWorlds
from .activity import Activity
from .game_client import GameClient

Reply = dict[str, Any]
Progress = Callable[[float, float, str], Awaitable[None]]  # done, of how many, in words

_SHOWN = 240  # characters of a call, or of its outcome, in the feed
_SECRET = ("token", "agentToken", "jobId", "poll")  # a job's id is enough to cancel it
_NULL = {"type": "null"}
_JOB = re.compile(r"job_[0-9a-f]{32}")
_LONG_WORD = re.compile(r"[\w-]{22,}", re.ASCII)  # our shortest token has 24 characters

log = logging.getLogger("terrarium")


class Illustrated(NamedTuple):
    reply: Reply
    png: bytes


async def _unheard(done: float, total: float, words: str) -> None:
    return


@dataclass(frozen=True)
class Caller:
    """What a tool may reach on behalf of whoever called it."""

    game_client: GameClient
    open_worlds: OpenWorlds | None = None
    origin: str = ""  # where the pages are
    progress: Progress = _unheard
    stopping: Callable[[], bool] = lambda: False  # whether a call is being ended by the server, and not its caller


@dataclass(frozen=True)
class Tool:
    arguments: type[BaseModel]
    run: Callable[[Caller, Any], Awaitable[Reply | Illustrated]]
    description: str
    reads_only: bool

    def schema(self) -> dict[str, Any]:
        return schema_of(self.arguments)


def schema_of(arguments: type[BaseModel]) -> dict[str, Any]:
    return {key: value for key, value in _lean(arguments.model_json_schema()).items() if key != "description"}


def parsed(arguments: type[BaseModel], name: str, given: Mapping[str, Any]) -> BaseModel:
    """A null stands for an argument that was left out, if it may be."""
    fields = arguments.model_fields
    for argument in given:
        if argument not in fields:
            raise unknown("argument", argument, fields) if fields else InputError(f"{name} takes no arguments.")
    try:
        return arguments.model_validate(
            {key: _whole(value) for key, value in given.items() if value is not None or fields[key].is_required()}
        )
    except ValidationError as error:
        culprit = fields.get(str(next(iter(error.errors()[0]["loc"]), "")))
        advice = f" About that argument: {culprit.description}" if culprit and culprit.description else ""
        raise InputError(f"The call to {name} is not valid: {first_problem(error).rstrip('.')}.{advice}") from None


@dataclass
class Toolbox:
    instructions: str
    tools: dict[str, Tool] = field(default_factory=dict)

    def __or__(self, other: "Toolbox") -> "Toolbox":
        return Toolbox(f"{self.instructions}\n{other.instructions}", self.tools | other.tools)

    def reading(self, function: Callable[..., Awaitable[Reply | Illustrated]]) -> None:
        self._add(function, True)

    def changing(self, function: Callable[..., Awaitable[Reply | Illustrated]]) -> None:
        self._add(function, False)

    def _add(self, function: Callable[..., Awaitable[Reply | Illustrated]], reads_only: bool) -> None:
        """After its caller, a function takes its arguments one by one, or all as one `command`."""
        _, *parameters = inspect.signature(function).parameters.values()
        description = " ".join((function.__doc__ or "").split())
        if [each.name for each in parameters] == ["command"]:
            tool = Tool(parameters[0].annotation, function, description, reads_only)
        else:
            fields: dict[str, Any] = {
                each.name: (each.annotation, ... if each.default is each.empty else each.default) for each in parameters
            }
            model = create_model(function.__name__, __base__=Command, **fields)
            tool = Tool(model, lambda caller, given: function(caller, **dict(given)), description, reads_only)
        self.tools[function.__name__] = tool

    async def call(
        self, name: str, given: Mapping[str, Any], caller: Caller, activity: Activity
    ) -> Reply | Illustrated:
        """Raises only `InputError`. Whatever happens shows in the feed."""
        hide = _hiding([name, given])
        known = self.tools[name].arguments.model_fields if name in self.tools else ()
        shown = {key: value if key in known else "…" for key, value in given.items()}  # `tokn` is a secret too
        entry = activity.begin(hide(name[:60]), hide(_gist(shown)))

        async def progress(done: float, total: float, words: str) -> None:
            entry.outcome = words
            activity.changed()
            await caller.progress(done, total, words)

        try:
            if name not in self.tools:
                raise unknown("tool", name, self.tools)
            tool, watched = self.tools[name], replace(caller, progress=progress, stopping=lambda: activity.stopping)
            async with activity.until_stopped():
                result = await tool.run(watched, parsed(tool.arguments, name, given))
            reply = result.reply if isinstance(result, Illustrated) else result
            entry.state = "failed" if "error" in reply else "done"
            entry.outcome = hide(reply["error"] if "error" in reply else _gist(reply))
            return result
        except asyncio.CancelledError:
            entry.state = "cancelled"
            raise
        except Exception as error:
            if not isinstance(error, InputError):
                log.exception("The tool %s failed.", name)
            text = (
                str(error)
                if isinstance(error, InputError)
                else f"The call failed on an internal error ({error!r:.200})."
            )
            text = text.encode(errors="replace").decode()
            entry.state, entry.outcome = "failed", hide(_JOB.sub("job_…", text))
            raise InputError(text) from None
        finally:
            activity.changed()


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode(errors="replace").decode()


def _hiding(given: object) -> Callable[[str], str]:
    """Takes out of a text every piece of whatever looks like a token or a job's id, wherever in a call it was put."""
    words = _LONG_WORD.findall(compact(given))
    secrets = " ".join(word for word in words if not word.islower() or _JOB.search(word))
    return lambda text: re.sub(r"(?a)[\w-]{8,}", lambda word: "…" if word[0] in secrets else word[0], text)


def _gist(fields: Mapping[str, Any], depth: int = 0) -> str:
    """One short line, without secrets."""
    words = []
    for key, value in list(fields.items())[:12]:
        if isinstance(value, dict):
            value = f"{{{_gist(value, depth + 1) if depth < 2 else '…'}}}"
        elif isinstance(value, list):
            value = _listed(value)
        if key not in _SECRET and value is not None and not (isinstance(value, int) and abs(value) > 2**64):
            words.append(f"{key[:40]}={' '.join(str(value)[:_SHOWN].split())}")
    line = " ".join(words)
    return line if len(line) <= _SHOWN else line[:_SHOWN] + "…"


def _listed(items: list[Any]) -> str:
    """A few numbers or pairs as they are; anything else is counted, since it may be long or hold a secret."""
    parts = [part for item in items[:6] for part in (item[:4] if isinstance(item, list) else [item])]
    short = len(items) <= 6 and all(len(item) <= 3 for item in items if isinstance(item, list))
    if short and all(isinstance(part, int | float) and abs(part) < 2**64 for part in parts):
        return compact(items)
    return f"({len(items):,} item{'s' * (len(items) != 1)})"


def _whole(value: Any, depth: int = 0) -> Any:
    """JSON has one kind of number, and some clients write 5 as 5.0."""
    if isinstance(value, dict) and depth < 8:
        return {key: _whole(each, depth + 1) for key, each in value.items()}
    if isinstance(value, list) and depth < 8:
        return [_whole(each, depth + 1) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53 else value


def _lean(schema: Any) -> Any:
    """Every word of a schema costs an agent tokens, so this drops what says nothing: titles, which repeat the names,
    null for whatever may be left out, and bounds that only keep a number exact."""
    if not isinstance(schema, dict):
        return [_lean(each) for each in schema] if isinstance(schema, list) else schema
    if schema.get("default", 0) is None and len(sorts := [e for e in schema.get("anyOf", ()) if e != _NULL]) == 1:
        schema = sorts[0] | {key: value for key, value in schema.items() if key not in ("anyOf", "default")}
    return {
        key: _lean(value)
        for key, value in schema.items()
        if not (key == "title" and isinstance(value, str)) and (key, value) != ("exclusiveMaximum", 2**53)
    }
