"""Races, dead workers and dead servers."""

import contextlib
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from terrarium import InputError
from terrarium.evidence.live import wait_for
from terrarium.game.catalogue import CHALLENGES
from terrarium.game.service import Game

LONG = {"ticks": 60_000}


def workers_of(server):
    return [child for child in psutil.Process(server.process.pid).children() if "spawn_main" in str(child.cmdline())]


def test_racing_requests_to_two_servers_get_one_attempt_one_job_and_one_payout(host, join):
    player, other = join(host().url), host().url

    def race(path, body):
        with ThreadPoolExecutor(12) as pool:
            return list(pool.map(lambda base: player.post(base + path, json=body), ["", other] * 6))

    assert sorted(each.status_code for each in race("/attempts", {"challenge": "bloom"})) == [200] + [409] * 11
    [job] = [each.json() for each in race("/score", {}) if each.status_code == 200]
    assert player.ended(job)["result"]["reward"] == 72
    player.ask("/attempts", {"challenge": "inference"})
    guesses = race("/guess", {"knob": "food.energy", "value": 0})
    assert sorted(each.status_code for each in guesses) == [200] + [409] * 11
    assert player.ask("/me")["wallet"] == {"tokens": 72, "best": {"bloom": 72}}


def test_a_killed_worker_ends_its_job_and_refunds_only_that(host, join):
    server = host()
    player = join(server.url)
    player.ask("/attempts", {"challenge": "giants"})
    player.result("/experiment", {"ticks": 100})
    job = player.under_way("/experiment", LONG)
    player.ask("/attempts/abandon", {}, 409)
    workers_of(server)[0].kill()
    assert "worker process died" in player.ended(job)["error"]
    assert player.result("/experiment", {"ticks": 5})["budget"]["spent"] == 105


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_restart_keeps_wallets_and_budgets_and_strands_nothing(how, host, join, data_folder):
    server = host()
    player = join(server.url)
    player.ask("/attempts", {"challenge": "inference"})
    with contextlib.closing(Game(data_folder)) as game, game.ledger.reading() as db:  # a wallet, with no ticks to run
        knob, value = game._draws(db.execute("SELECT * FROM attempts").fetchone()).alteration(CHALLENGES["inference"])
    assert player.ask("/guess", {"knob": knob, "value": value})["wallet"]["tokens"]
    player.ask("/attempts", {"challenge": "giants"})
    player.result("/experiment", {"ticks": 100})
    before, job = player.ask("/me"), player.under_way("/experiment", LONG)
    [worker] = workers_of(server)
    server.process.send_signal(how)
    server.process.wait()
    wait_for(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)

    player.base_url = host().url
    assert player.ask("/me") == before
    assert "interrupted" in player.ask(job["poll"])["error"]


def test_cancelling_stops_the_worker_and_refunds_only_a_job_that_had_not_started(host, join):
    server = host()
    players = [join(server.url) for _ in range(10)]  # more than there can be workers
    players[-1].ask("/attempts", {"challenge": "giants"})
    jobs = [players[0].under_way("/experiment", LONG), *(each.ask("/experiment", LONG) for each in players[1:])]
    for job in reversed(jobs):
        assert players[0].ask(f"{job['poll']}/cancel", {})["status"] == "error"
    assert players[-1].ask("/me")["attempt"]["spent"] == 0
    wait_for(lambda: not psutil.Process(server.process.pid).children()[1:])  # one child is Python's resource tracker


def test_a_newer_or_damaged_ledger_is_refused_and_left_alone(data_folder):
    Game(data_folder).close()
    path = data_folder / "game" / "ledger.sqlite"
    with contextlib.closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (3,)
        db.execute("PRAGMA user_version = 4")
    with pytest.raises(InputError, match="newer Terrarium"):
        Game(data_folder)
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match="not a database"):
        Game(data_folder)
    assert path.read_bytes() == b"not a database" * 100
