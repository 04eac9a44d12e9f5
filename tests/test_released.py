"""The futures and the data folder of the releases. The hashes here never change."""

import contextlib
import json
import tarfile

import pytest

from terrarium import World
from terrarium.game.service import Game
from tests.helpers import FIXTURES
from tests.test_library import ask, cards

RELEASED_FUTURES = [
    ("classic", 1, 2000, "b469ef11c0204b39"),
    ("wild", 1, 2000, "478977443306f116"),
    ("wild", 5, 30_000, "e82bc7c7331a3623"),
    ("reef", 1, 5000, "be59eec2acdca8ad"),
    ("lagoon", 1, 2000, "cc0740a1de12e325"),
]


@pytest.mark.parametrize(("preset", "seed", "ticks", "expected"), RELEASED_FUTURES)
def test_a_released_seed_keeps_its_future(preset, seed, ticks, expected):
    world = World(preset, seed)
    world.step(ticks)
    assert world.snapshot()["hash"] == expected


def test_a_released_save_keeps_its_future():
    world = World.load(FIXTURES / "format-1.terrarium")
    world.step(1000)
    assert world.snapshot()["hash"] == "87ba3e0590a961af"


def test_a_released_reef_keeps_its_future():
    world = World.load(FIXTURES / "reef-1.terrarium")
    assert world.snapshot()["hash"] == "c2e22673ea22aeac"
    world.step(1000)
    assert world.snapshot()["hash"] == "8df264b289592f70"


def test_a_released_creature_file_keeps_its_future():
    world = World("reef", 1, scale=0.3)
    world.release(json.loads((FIXTURES / "creature-2.json").read_bytes()))
    world.step(300)
    assert world.snapshot()["hash"] == "76ea3b2e0330df20"


def test_the_default_world_is_still_wild():
    assert World().snapshot()["preset"] == "wild"


@pytest.fixture
def released_folder(data_folder):
    with tarfile.open(FIXTURES / "data-folder-1.tar.gz") as archive:
        archive.extractall(data_folder, filter="data")
    return data_folder


def test_the_released_data_folder_resumes_all_five_worlds(released_folder, serve):
    server = serve("--paused")
    expected = {
        "": {"tick": 60, "hash": "f6b2fcb112b92c6b"},
        "life": {"generation": 5, "state_hash": "100f6174c8aef2bf"},
        "forager": {"tick": 5, "hash": "ab212ead6f0f5c6e"},
        "island": {"seed": 293451, "step": 5},
        "pen": {"tick": 5, "hash": "8d8435e2289dba35"},
    }
    for world, facts in expected.items():
        status = server.ready(world).status(world)
        assert {name: status[name] for name in facts} == facts


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("evolution/kept-000001-classic-seed-3-tick-40.terrarium", "814bc5ec8bf6f37b"),
        ("evolution-2/kept-000001-wild-seed-6-tick-10.terrarium", "108480956c340643"),
        ("evolution-2/autosave-000003-wild-seed-7-tick-20.terrarium", "3f347feaebec3b89"),
        ("checkpoints/checkpoint-before the storm.terrarium", "47f829915a7c774b"),
    ],
)
def test_its_kept_worlds_and_checkpoint_open(released_folder, path, expected):
    assert World.load(released_folder / path).snapshot()["hash"] == expected


def test_every_world_that_it_kept_is_in_the_library_and_opens(released_folder, serve):
    files = len([*released_folder.glob("*/kept-*"), *released_folder.glob("checkpoints/*")])
    server = serve("--paused")
    found = cards(server)
    assert len(found) == files + 1  # and the second server's last world
    assert {"814bc5ec8bf6f37b", "108480956c340643", "3f347feaebec3b89", "47f829915a7c774b"} <= {
        card["hash"] for card in found
    }
    for card in found:
        assert card["hash"] in ask(server, "POST", f"/{card['id']}/open").values()
    ask(server, "DELETE", f"/{found[0]['id']}")
    ask(server, "DELETE", "/deleted")
    assert found[0]["hash"] not in [card["hash"] for card in cards(server)]


def test_its_ledger_opens(released_folder):
    with contextlib.closing(Game(released_folder)) as game:
        me = game.me(game.player_with("7g94QqIB0t3r3Tp_ibTFVIBZkfzZX5up"))
    assert me["name"] == "wallace"
    assert me["attempt"]["challenge"] == "bloom"
    assert me["attempt"]["spent"] == 100
