import contextlib
import time

import httpx
import pytest

from terrarium.evidence.live import serving, wait_for
from terrarium.game.service import Game


@pytest.fixture(autouse=True)
def known_secret(data_folder):
    """So that the local player meets the same hidden seeds in every run."""
    (data_folder / "game").mkdir(parents=True)
    (data_folder / "game" / "secret").write_bytes(bytes(range(32)))


@pytest.fixture
def game(data_folder):
    with contextlib.closing(Game(data_folder)) as game:
        yield game


class Client(httpx.Client):
    def ask(self, path, body=None, status=200):
        response = self.get(path) if body is None else self.post(path, json=body)
        assert response.status_code == status, response.text
        return response.json()

    def ended(self, job):
        while job["status"] in ("queued", "running"):
            time.sleep(0.05)
            job = self.ask(job["poll"])
        return job

    def result(self, path, body):
        return self.ended(self.ask(path, body))["result"]

    def under_way(self, path, body):
        job = self.ask(path, body)
        wait_for(lambda: self.ask(job["poll"])["progress"]["done"])
        return job


@pytest.fixture
def join():
    """Registers a player at a base URL."""
    with contextlib.ExitStack() as stack:

        def join(base, name="darwin"):
            client = stack.enter_context(Client(base_url=base, trust_env=False, timeout=60))
            client.headers["x-agent-token"] = client.ask("/register", {"name": name})["agentToken"]
            return client

        yield join


@pytest.fixture
def host(data_folder):
    """Starts the game-only server."""
    with contextlib.ExitStack() as stack:

        def host(*arguments):
            server = stack.enter_context(serving(data_folder, *arguments, game=True))
            httpx.get(server.url, trust_env=False, timeout=60)
            return server

        yield host
