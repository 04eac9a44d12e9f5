"""Killed at a random moment, in the middle of saves and game jobs. `KILLS=50` makes a long run of it."""

import contextlib
import os
import random
import sqlite3
import threading
import time

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from terrarium import World, saves
from terrarium.habitats.life.board import soup
from terrarium.habitats.life.description import sample
from terrarium.habitats.life.rule import CONWAY, Grid

KILLS = int(os.environ.get("KILLS", 2))
TERRARIUM = {"preset": "classic", "seed": 1, "scale": 2}
BOARD = {"width": 1024, "height": 1024, "random_fill": 0.3, "seed": 1}


def keep_replacing(server, suffix, world):
    """Each replacement writes two saves: the world that goes, and the one that comes."""
    with contextlib.suppress(ConnectionClosed, OSError), server.viewer(suffix) as viewer:
        while True:
            viewer.command("step", ticks=40)
            time.sleep(0.05)
            assert "error" not in viewer.command("new", **world)


def keep_playing(player):
    with contextlib.suppress(httpx.TransportError):
        while True:
            player.post("/experiment", json={"ticks": 50})
            time.sleep(0.02)


@pytest.mark.timeout(60 + 30 * KILLS)
def test_every_restart_resumes_whole_worlds_and_a_whole_ledger(serve, data_folder):
    chance, headers = random.Random(1), {}
    server = serve(*(f"--{name}={value}" for name, value in TERRARIUM.items()), "--paused")
    with server.viewer("/life") as viewer:
        viewer.command("new", **BOARD)
    with httpx.Client(base_url=f"{server.url}/game", trust_env=False) as player:
        headers["x-agent-token"] = player.post("/register").json()["agentToken"]
        player.post("/attempts", json={"challenge": "foodweb"}, headers=headers).raise_for_status()

    for _ in range(KILLS):
        with httpx.Client(base_url=f"{server.url}/game", headers=headers, trust_env=False) as player:
            chores = [
                (keep_replacing, server, "", TERRARIUM),
                (keep_replacing, server, "/life", BOARD),
                (keep_playing, player),
            ]
            threads = [threading.Thread(target=chore, args=arguments) for chore, *arguments in chores]
            for thread in threads:
                thread.start()
            time.sleep(chance.uniform(0.5, 3))
            server.process.kill()
            for thread in threads:
                thread.join()
        server.process.wait()

        server = serve("--paused")
        resumed, twin = server.status(), World(**TERRARIUM)
        twin.step(resumed["tick"])
        assert resumed["hash"] == twin.snapshot()["hash"]
        resumed, board = server.ready("life").status("life"), soup(Grid(1024, 1024, "wrap"), CONWAY, 0.3, 1)
        board.run(resumed["generation"])
        assert resumed["state_hash"] == sample(board)["state_hash"]
        assert not list(data_folder.glob("*/unreadable-*"))
        assert all(saves.read(path) for path in data_folder.glob("library/[0-9a-f]*/world.terrarium"))

        me = httpx.get(f"{server.url}/game/me", headers=headers, trust_env=False).json()
        with contextlib.closing(sqlite3.connect(data_folder / "game" / "ledger.sqlite")) as db:
            assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            [done] = db.execute("SELECT TOTAL(total) FROM jobs WHERE status = 'done'").fetchone()
        assert (me["job"], me["attempt"]["spent"]) == (None, done)
