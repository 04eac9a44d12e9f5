"""Where the game's tools hand in their requests: to this process, or to a server elsewhere."""

from typing import Any, Protocol
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool

from ..common.errors import InputError, brief
from ..common.http import http_client
from ..game.protocol import Asked, GameProtocol


class GameClient(Protocol):
    async def ask(self, route: str, token: str = "", body: object = None, id: str = "") -> Any:
        """`route` is as the protocol lists it, such as `GET /jobs/{id}`."""


class LocalGameClient:
    def __init__(self, protocol: GameProtocol, address: str) -> None:
        self._protocol = protocol
        self._address = address

    async def ask(self, route: str, token: str = "", body: object = None, id: str = "") -> Any:
        return await run_in_threadpool(self._protocol.handlers[route], Asked(token, body, id, self._address))


class RemoteGameClient:
    """Takes the address of a main server or of a game-only one, with any `?token=` that its link has."""

    def __init__(self, url: str) -> None:
        import httpx2

        try:
            link = httpx2.URL(url if "://" in url else f"http://{url}")
        except httpx2.InvalidURL:
            link = httpx2.URL()
        if link.scheme not in ("http", "https") or not link.host:
            raise InputError(f"--url takes a server's address, such as http://localhost:8787, not {brief(url)}.")
        headers = {"authorization": f"Bearer {link.params['token']}"} if "token" in link.params else {}
        self._client = http_client(str(link), headers=headers, timeout=60)
        self._root = (
            str(link.copy_with(query=None, fragment=None)).rstrip("/").removesuffix("/mcp").removesuffix("/board")
        )
        self._base = ""

    async def ask(self, route: str, token: str = "", body: object = None, id: str = "") -> Any:
        import httpx2

        method, path = route.format(id=quote(id, safe="").replace(".", "%2E")).split()
        try:
            url, headers = await self._find_base() + path, {"x-agent-token": quote(token)} if token else {}
            sent: dict[str, Any] = {"json" if method == "POST" else "params": body}
            response = await self._client.request(method, url, headers=headers, **sent)
            reply = response.json()
        except httpx2.HTTPError as error:
            raise InputError(f"The game at {self._root} does not answer ({error or 'timed out'}); try again.") from None
        except ValueError:
            raise InputError(f"{self._root} did not answer as the game does; check the address.") from None
        if not response.is_success:
            reason = reply.get("error") if isinstance(reply, dict) else None
            raise InputError(str(reason or f"The game answered {response.status_code}.")[:1000])
        return reply

    async def _find_base(self) -> str:
        if not self._base:
            at_root = (await self._client.get(f"{self._root}/challenges")).is_success
            if not at_root and not (await self._client.get(f"{self._root}/game/challenges")).is_success:
                raise InputError(f"There is no game at {self._root}; check the address.")
            self._base = self._root if at_root else f"{self._root}/game"
        return self._base
