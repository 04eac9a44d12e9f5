"""The game for A2A 1.0 clients: a card, and a JSON-RPC endpoint that answers each message with a message."""

import secrets
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ..agents.activity import Activity
from ..agents.game import GAME
from ..agents.game_client import LocalGameClient
from ..agents.tool import Caller, Reply, compact
from ..common.errors import InputError
from ..common.installation import version
from ..common.jsonfile import parse_json
from ..game.refusal import Refusal
from .game_routes import GameRoutes, address_of

_HOW = 'Send a data part, or JSON as text, with a skill and its arguments: {"skill": "game_list"}.'
_REFUSED = {
    "GetTask": (-32001, "This agent answers with messages, so it has no tasks; follow a job with game_job."),
    "CancelTask": (-32001, "This agent answers with messages, so it has no tasks; stop a job with game_cancel."),
    "SendStreamingMessage": (-32004, "This agent does not stream; use SendMessage."),
    "SubscribeToTask": (-32004, "This agent does not stream; use SendMessage."),
}


def a2a_routes(game: GameRoutes, activity: Activity) -> list[Route]:
    async def answer(request: Request) -> Response:
        try:
            call = await game.body_of(request)
        except InputError as error:
            status = error.status if isinstance(error, Refusal) else 200
            return _rpc(None, {"error": {"code": -32700 if status == 200 else -32600, "message": str(error)}}, status)
        if not isinstance(call, dict) or call.get("jsonrpc") != "2.0" or type(call.get("id")) not in (str, int):
            return _failure(None, -32600, "Send one JSON-RPC 2.0 request, with an id.")
        if (method := str(call.get("method"))) != "SendMessage":
            return _failure(call["id"], *_REFUSED.get(method, (-32601, "The one method here is SendMessage.")))
        message = call["params"].get("message") if isinstance(call.get("params"), dict) else None
        if not isinstance(message, dict) or not isinstance(message.get("parts"), list):
            return _failure(call["id"], -32602, "SendMessage takes params.message, with a list of parts.")

        reply = await _play(message["parts"], Caller(LocalGameClient(game.protocol, address_of(request))), activity)
        context = message.get("contextId")
        envelope = {
            "messageId": secrets.token_hex(16),
            "contextId": context if context and isinstance(context, str) else secrets.token_hex(16),
            "role": "ROLE_AGENT",
            "parts": [{"data": reply, "mediaType": "application/json"}],
        }
        return _rpc(call["id"], {"result": {"message": envelope}})

    return [Route("/.well-known/agent-card.json", _card), Route("/a2a", answer, methods=["POST"])]


async def _card(request: Request) -> Response:
    skills = [
        {"id": name, "name": name, "description": _with_arguments(name), "tags": ["game", "evolution"]}
        for name in GAME.tools
    ]
    return JSONResponse(
        {
            "name": "Terrarium science game",
            "description": f"{GAME.instructions} {_HOW}",
            "version": version(),
            "supportedInterfaces": [
                {"url": f"{request.base_url}a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}
            ],
            "capabilities": {"streaming": False, "pushNotifications": False},
            "defaultInputModes": ["application/json", "text/plain"],
            "defaultOutputModes": ["application/json"],
            "skills": skills,
        }
    )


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


def _failure(id: object, code: int, message: str) -> Response:
    return _rpc(id, {"error": {"code": code, "message": message}})


def _rpc(id: object, outcome: Reply, status: int = 200) -> Response:
    return Response(compact({"jsonrpc": "2.0", "id": id} | outcome), status, media_type="application/json")
