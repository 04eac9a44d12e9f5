"""A2A, through its official client and as bare JSON-RPC."""

import httpx
import pytest
from a2a import types
from a2a.client import AuthInterceptor, ClientCallContext, ClientConfig, CredentialService, create_client
from a2a.helpers import get_data_parts, new_data_message, new_text_message
from a2a.types import Role, SendMessageRequest
from a2a.utils import errors

from terrarium.habitats import kind_of
from terrarium.live.open_worlds import OpenWorlds
from terrarium.web.app import create_app
from terrarium.web.guard import Access

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("which", ["server", "game_server"])
async def test_the_a2a_client_plays_from_the_card(which, request):
    async with httpx.AsyncClient(timeout=60, trust_env=False) as http:
        client = await create_client(request.getfixturevalue(which).url, ClientConfig(httpx_client=http))

        async def say(asked):
            message = (new_text_message if isinstance(asked, str) else new_data_message)(asked, role=Role.ROLE_USER)
            [response] = [each async for each in client.send_message(SendMessageRequest(message=message))]
            return get_data_parts(response.message.parts)[0]

        assert "game_guess" in (await say("What can you do?"))["skills"]
        assert (await say('{"skill": "game_show", "challenge": "giants"}'))["bounty"] == 300
        token = (await say({"skill": "game_register"}))["agentToken"]
        founders = [{"count": 30, "diet": 0}]
        result = await say({"skill": "game_experiment", "token": token, "ticks": 120, "founders": founders})
        assert result["trajectory"][-1]["tick"] == 120
        assert "no tool" in (await say({"skill": "terrarium_status"}))["error"]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("{", -32700),
        ("[]", -32600),
        ('{"jsonrpc": "2.0", "id": 1}', -32600),
        ('{"jsonrpc": "2.0", "id": 1, "method": "Dance"}', -32601),
        ('{"jsonrpc": "2.0", "id": 1, "method": "message/send"}', -32601),
        ('{"jsonrpc": "2.0", "id": 1, "method": "GetExtendedAgentCard"}', -32004),
        ('{"jsonrpc": "2.0", "id": 1, "method": "SubscribeToTask"}', -32004),
        ('{"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": {"parts": []}}}', -32602),
        ('{"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": 5}}', -32602),
        ('{"jsonrpc": "2.0", "id": 1, "method": "GetTask", "params": {"id": "x"}}', -32001),
    ],
)
def test_bad_json_rpc(game_server, body, code):
    reply = httpx.post(f"{game_server.url}/a2a", content=body, headers={"A2A-Version": "1.0"}, trust_env=False)
    assert reply.json()["error"]["code"] == code


def test_a_request_with_no_version_is_refused(game_server):
    request = {"jsonrpc": "2.0", "id": 1, "method": "GetTask", "params": {"id": "x"}}
    assert httpx.post(f"{game_server.url}/a2a", json=request, trust_env=False).json()["error"]["code"] == -32009


async def sent(client, context=None, **fields):
    message = types.Message(message_id="1", role=Role.ROLE_USER, **{"parts": [types.Part(text="game_list")]} | fields)
    [response] = [each async for each in client.send_message(SendMessageRequest(message=message), context=context)]
    return get_data_parts(response.message.parts)[0]


async def test_the_client_knows_each_refusal_by_its_type(game_server):
    async with httpx.AsyncClient(trust_env=False) as http:
        client = await create_client(game_server.url, ClientConfig(httpx_client=http))
        assert list((await client.list_tasks(types.ListTasksRequest())).tasks) == []
        for error, asked in [
            (errors.TaskNotFoundError, client.cancel_task(types.CancelTaskRequest(id="x"))),
            (errors.TaskNotFoundError, sent(client, task_id="x")),
            (errors.ContentTypeNotSupportedError, sent(client, parts=[types.Part(raw=b"x", media_type="image/png")])),
            (
                errors.VersionNotSupportedError,
                sent(client, ClientCallContext(service_parameters={"A2A-Version": "2.0"})),
            ),
            (
                errors.PushNotificationNotSupportedError,
                client.create_task_push_notification_config(types.TaskPushNotificationConfig(task_id="x")),
            ),
        ]:
            with pytest.raises(error):
                await asked
        assert await sent(client, ClientCallContext(service_parameters={"A2A-Version": "1.0.3"}))


async def test_a_server_with_a_token_tells_the_client_how_to_send_it(data_folder):
    class Keyring(CredentialService):
        async def get_credentials(self, security_scheme_name, context):
            return "sesame"

    app = create_app(OpenWorlds(data_folder, kind_of), Access(token="sesame"))
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as http:
        refused = await http.post("http://localhost/a2a", json={})
        assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer")
        config = ClientConfig(httpx_client=http)
        client = await create_client("http://localhost", config, interceptors=[AuthInterceptor(Keyring())])
        assert (await sent(client))["challenges"]


def test_an_open_server_s_card_asks_for_no_token_and_can_be_cached(game_server):
    card = httpx.get(f"{game_server.url}/.well-known/agent-card.json", trust_env=False)
    assert "securitySchemes" not in card.json()
    assert httpx.get(card.url, headers={"if-none-match": card.headers["etag"]}, trust_env=False).status_code == 304
