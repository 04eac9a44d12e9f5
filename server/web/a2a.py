"""The game for A2A 1.0 clients: a card, and a JSON-RPC endpoint that answers each message with a message."""

import hashlib
import secrets
from enum import IntEnum
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..agents.activity import Activity
from ..agents.game import GAME
from ..agents.game_client import LocalGameClient
from ..agents.tool import Caller, Reply, compact
from ..common.errors import InputError, brief
from ..common.installation import version
from ..common.jsonfile import parse_json
from ..game.refusal import Refusal
from .game_routes import GameRoutes, address_of

VERSION = "1.0"


class Code(IntEnum):
    """A name is also the `reason` in an error's details."""

    JSON_PARSE = -32700
    INVALID_REQUEST = -32600
    METHOD_NOT_FOUND = -32601
    INVALID_PARAMS = -32602
    UNAUTHENTICATED = -32000  # the specification leaves its number to the server
    TASK_NOT_FOUND = -32001
    PUSH_NOTIFICATION_NOT_SUPPORTED = -32003
    UNSUPPORTED_OPERATION = -32004
    CONTENT_TYPE_NOT_SUPPORTED = -32005
    VERSION_NOT_SUPPORTED = -32009


class Failure(Exception):
    def __init__(self, code: Code, message: str, status: int = 200) -> None:
        super().__init__(message)
        self.code = code
        self.status = status


_HOW = 'Send a data part, or JSON as text, with a skill and its arguments: {"skill": "game_list"}.'
_TOKEN = "Send the token from the server's link as Authorization: Bearer …."
_NO_TASKS = Code.TASK_NOT_FOUND, "This agent answers with messages, so it has no tasks; use game_job or game_cancel."
_NO_STREAMS = Code.UNSUPPORTED_OPERATION, "This agent does not stream; use SendMessage."
_NO_PUSHES = Code.PUSH_NOTIFICATION_NOT_SUPPORTED, "This agent sends no push notifications."
_REFUSED = {
    "GetTask": _NO_TASKS,
    "CancelTask": _NO_TASKS,
    "SendStreamingMessage": _NO_STREAMS,
    "SubscribeToTask": _NO_STREAMS,
    "CreateTaskPushNotificationConfig": _NO_PUSHES,
    "GetTaskPushNotificationConfig": _NO_PUSHES,
    "ListTaskPushNotificationConfigs": _NO_PUSHES,
    "DeleteTaskPushNotificationConfig": _NO_PUSHES,
    "GetExtendedAgentCard": (Code.UNSUPPORTED_OPERATION, "This agent has only its public card."),
}
_METHODS = ("SendMessage", "ListTasks", *_REFUSED)


def a2a_routes(game: GameRoutes, activity: Activity, needs_token: bool = False) -> list[Route]:
    async def answer(request: Request) -> Response:
        id = None
        try:
            call = await _call_in(request, game)
            id, method = call["id"], call["method"]
            _check_version(request)
            caller = Caller(LocalGameClient(game.protocol, address_of(request)))
            return _rpc(id, {"result": await _result(method, call.get("params"), caller, activity)})
        except Failure as failure:
            detail = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "domain": "a2a-protocol.org"}
            error = {"code": failure.code, "message": str(failure), "data": [detail | {"reason": failure.code.name}]}
            return _rpc(id, {"error": error}, failure.status)

    async def card(request: Request) -> Response:
        text = compact(_card(f"{request.base_url}a2a", needs_token))
        tag = f'"{hashlib.sha256(text.encode()).hexdigest()[:16]}"'
        if request.headers.get("if-none-match") == tag:
            return Response(status_code=304, headers={"etag": tag})
        return Response(text, headers={"etag": tag}, media_type="application/json")

    return [Route("/.well-known/agent-card.json", card), Route("/a2a", answer, methods=["POST"])]


async def _call_in(request: Request, game: GameRoutes) -> dict[str, Any]:
    try:
        call = await game.body_of(request)
    except Refusal as refusal:
        if refusal.status == 403:
            raise Failure(Code.UNAUTHENTICATED, _TOKEN, 401) from None
        raise Failure(Code.INVALID_REQUEST, str(refusal), refusal.status) from None
    except InputError as error:
        raise Failure(Code.JSON_PARSE, str(error)) from None
    match call:
        case {"jsonrpc": "2.0", "id": id, "method": str()} if isinstance(call, dict) and type(id) in (str, int):
            return call
    raise Failure(Code.INVALID_REQUEST, "Send one JSON-RPC 2.0 request, with an id and a method.")


def _check_version(request: Request) -> None:
    """The specification reads no version as 0.3."""
    asked = request.headers.get("a2a-version") or request.query_params.get("A2A-Version") or "0.3"
    if asked.strip().split(".")[:2] != VERSION.split("."):
        raise Failure(
            Code.VERSION_NOT_SUPPORTED,
            f"This agent speaks A2A {VERSION}, not {brief(asked)}; send A2A-Version: {VERSION}.",
        )


async def _result(method: str, params: object, caller: Caller, activity: Activity) -> Reply:
    if method not in _METHODS:
        raise Failure(Code.METHOD_NOT_FOUND, f"A2A {VERSION} has no method {brief(method)}; use SendMessage.")
    if method in _REFUSED:
        raise Failure(*_REFUSED[method])
    if method == "ListTasks":
        return {"tasks": [], "nextPageToken": "", "pageSize": 0, "totalSize": 0}
    message = _message_in(params)
    context = message.get("contextId")
    envelope = {
        "messageId": secrets.token_hex(16),
        "contextId": context if context and isinstance(context, str) else secrets.token_hex(16),
        "role": "ROLE_AGENT",
        "parts": [{"data": await _play(message["parts"], caller, activity), "mediaType": "application/json"}],
    }
    return {"message": envelope}


def _message_in(params: object) -> dict[str, Any]:
    match params:
        case {"message": {"taskId": task}} if task:
            raise Failure(*_NO_TASKS)
        case {"configuration": {"taskPushNotificationConfig": dict()}}:
            raise Failure(*_NO_PUSHES)
        case {"message": {"parts": [_, *_] as parts} as message} if all(isinstance(part, dict) for part in parts):
            if not any("text" in part or "data" in part for part in parts):
                raise Failure(Code.CONTENT_TYPE_NOT_SUPPORTED, f"This agent reads no files. {_HOW}")
            return dict(message)
    raise Failure(Code.INVALID_PARAMS, "SendMessage takes params.message, with a list of one or more parts.")


def _card(url: str, needs_token: bool) -> Reply:
    skills = [
        {"id": name, "name": name, "description": _with_arguments(name), "tags": ["game", "evolution"]}
        for name in GAME.tools
    ]
    security = {
        "securitySchemes": {"bearer": {"httpAuthSecurityScheme": {"scheme": "Bearer", "description": _TOKEN}}},
        "securityRequirements": [{"schemes": {"bearer": {"list": []}}}],
    }
    return {
        "name": "Terrarium science game",
        "description": f"{GAME.instructions} {_HOW}",
        "version": version(),
        "supportedInterfaces": [{"url": url, "protocolBinding": "JSONRPC", "protocolVersion": VERSION}],
        "capabilities": {"streaming": False, "pushNotifications": False},
        "defaultInputModes": ["application/json", "text/plain"],
        "defaultOutputModes": ["application/json"],
        "skills": skills,
        **(security if needs_token else {}),
    }


def _with_arguments(name: str) -> str:
    tool = GAME.tools[name]
    arguments = [key + "?" * (not field.is_required()) for key, field in tool.arguments.model_fields.items()]
    return f"{tool.description} Arguments: {', '.join(arguments) or 'none'}."


async def _play(parts: list[Any], caller: Caller, activity: Activity) -> Reply:
    """Whatever names no skill is answered with how to name one."""
    for part in parts:
        asked = part.get("data", part.get("text")) if isinstance(part, dict) else None
        try:
            if isinstance(asked, str):
                asked = parse_json(asked, "The text") if asked.lstrip().startswith("{") else {"skill": asked.strip()}
                asked = asked if len(asked) > 1 or str(asked.get("skill")).isidentifier() else None
            if isinstance(asked, dict) and isinstance(skill := asked.get("skill"), str):
                reply = await GAME.call(skill, {key: asked[key] for key in asked if key != "skill"}, caller, activity)
                assert isinstance(reply, dict)
                return reply
        except InputError as error:
            return {"error": str(error), "help": _HOW}
    return {"help": _HOW, "skills": {name: _with_arguments(name) for name in GAME.tools}}


def _rpc(id: object, outcome: Reply, status: int = 200) -> Response:
    challenge = {"www-authenticate": "Bearer"} if status == 401 else {}
    return Response(compact({"jsonrpc": "2.0", "id": id} | outcome), status, challenge, "application/json")
