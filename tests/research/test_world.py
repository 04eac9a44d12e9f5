"""`World` as a researcher uses it."""

import contextlib
import json
import pickle
import re

import httpx
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from terrarium import InputError, World
from terrarium.evidence.live import Server, wait_for
from terrarium.sim.genes import GENES
from terrarium.sim.presets import PRESETS
from tests.helpers import terrarium


def small(preset, seed=1, ticks=600):
    world = World(preset, seed, scale=0.55 if preset == "classic" else 0.3)
    world.step(ticks)
    return world


def hash_of(world):
    return world.snapshot()["hash"]


@pytest.fixture(params=PRESETS)
def world(request):
    return small(request.param)


def test_tables_go_into_pandas_agree_with_the_snapshot_and_change_nothing(world):
    twin, snapshot = world.copy(), world.snapshot()
    tables = [getattr(world, name) for name in ("creatures", "plants", "species", "events", "history")]
    creatures, plants, species, _, history = map(pd.DataFrame, tables)
    assert {"id", "parent", "species", "x", "y", "age", "energy", "generation", *GENES} <= set(creatures)
    assert (len(creatures), (plants["meat"] == 0).sum()) == (snapshot["pop"], snapshot["food"])
    assert creatures["diet"].mean() == pytest.approx(snapshot["avgDiet"], abs=1e-5)
    assert species["count"].sum() == (creatures["species"] > 0).sum()
    assert history.iloc[-1][["tick", "pop", "births"]].tolist() == [snapshot[key] for key in ("tick", "pop", "births")]
    assert all(table.origin == world.origin for table in tables)

    tables[0]["diet"][:] = 1
    world.brain(creatures["id"][0])
    for each in (world, twin):
        each.step(300)
    assert hash_of(world) == hash_of(twin)


def test_a_brain_runs_as_the_tick_runs_it(world):
    world.silence(senses=["energy"], neurons=[2])
    brain = world.brain(world.creatures["id"][0])
    response = brain.run(brain.senses, brain.memory)
    assert response.hidden == pytest.approx(brain.hidden, abs=1e-4)
    assert response.turn == pytest.approx(np.tanh(brain.outputs[0]), abs=1e-3)
    assert (brain.senses[brain.sense_names.index("energy")], brain.hidden[2]) == (0, 0)
    assert brain.run({"energy": 1}).turn == brain.run({}).turn != brain.run(np.linspace(0, 1, len(brain.senses))).turn


def test_every_intervention_is_logged_and_the_log_replays_exactly(world):
    start, other = world.copy(), small("lagoon" if world.rules["wires.first"] else "wild", 2)
    world.cull(world.creatures["id"][::7])
    world.step(30)
    world.sow(100, 100, count=50)
    released = world.release(other.genome(other.creatures["id"][0]), 4, x=50, y=60, radius=10)
    world.edit(released, range=[55, 60, 65, 70], diet=0.5)
    assert world.creatures["range"][-4:].tolist() == [55, 60, 65, 70]
    world.step(30)
    world.freeze("range", "brain")
    world.silence("creature", neurons=[0, 9])
    leaving, pop = other.creatures.where(np.arange(5)), other.snapshot()["pop"]
    arrived = other.transplant(leaving["id"], world)
    assert (other.snapshot()["pop"], world.creatures["id"][-5:].tolist()) == (pop - 5, arrived.tolist())
    assert world.creatures["fov"][-5:].tolist() == leaving["fov"].tolist()
    world.step(200)

    start.replay(json.loads(json.dumps(world.log)))
    start.step(world.tick - start.tick)
    assert hash_of(start) == hash_of(world) == hash_of(world.copy())
    assert len(world.log) == 7


def test_a_frozen_gene_is_inherited_exactly(world):
    world.edit(world.creatures["id"], range=100)
    world.freeze("range")
    world.set_rules({"pop.injectFloor": 0})
    born = world.snapshot()["births"]
    world.step(300)
    assert world.snapshot()["births"] > born
    assert set(world.creatures["range"]) == {100}
    assert world.origin["knobs"]["mutation.rangeStd"] == 0


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda w, ids: w.cull([ids[0], 10**9]), "#1000000000 is not alive"),
        (lambda w, ids: w.cull(ids > 0), "for a mask"),
        (lambda w, ids: w.cull([ids[0], ids[0]]), "twice"),
        (lambda w, ids: w.edit(ids, diet=0.5, range=5), "range must be from 55 to 220, not 5"),
        (lambda w, ids: w.edit(ids, diet=[0.1, 0.2]), "one for each"),
        (lambda w, ids: w.edit(ids, diet=np.nan), "finite"),
        (lambda w, ids: w.edit(ids, diat=0), "did you mean diet"),
        (lambda w, ids: w.freeze("range", "wings"), "no gene 'wings'"),
        (lambda w, ids: w.silence("thraet"), "did you mean threat"),
        (lambda w, ids: w.silence("threat", neurons=[14]), "from 0 to 13"),
        (lambda w, ids: w.release({"genes": {}}), "not a Terrarium creature"),
        (lambda w, ids: w.transplant(ids, w), "another World"),
        (lambda w, ids: w.transplant(ids, World("wild", 1, {"brain.hidden": 3}, scale=0.3)), "room for 3"),
        (lambda w, ids: w.replay([{"tick": 700, "type": "cull", "guild": "grazers"}, {"tick": 5}]), "needs a tick"),
        (lambda w, ids: w.copy(seed=-1), "seed"),
        (lambda w, ids: w.brain(ids[0]).run([1, 2]), "29 finite numbers"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(act, cause):
    world = small("wild")
    before = hash_of(world)
    with pytest.raises(InputError, match=cause):
        act(world, world.creatures["id"])
    assert (hash_of(world), world.log) == (before, [])


def test_copies_and_pickles_have_the_same_future_and_another_seed_the_same_present(world):
    copy, pickled, lucky = world.copy(), pickle.loads(pickle.dumps(world)), world.copy(seed=7)
    assert lucky.creatures["x"].tolist() == world.creatures["x"].tolist()
    for each in (world, copy, pickled, lucky):
        each.step(200)
    assert hash_of(world) == hash_of(copy) == hash_of(pickled)
    assert lucky.creatures["x"].tolist() != world.creatures["x"].tolist()


def test_a_world_shows_as_a_picture_that_says_where_it_is_from(world, tmp_path):
    (tmp_path / "world.png").write_bytes(world._repr_png_())
    with Image.open(tmp_path / "world.png") as image:
        assert image.width == 900
        assert f"{world.origin['preset']}, seed 1" in image.info["Source"]
        assert len(image.getcolors()) > 20


def test_show_serves_a_copy_until_it_is_closed():
    world = small("wild")
    page = world.show(browser=False)
    server = Server.__new__(Server)
    server.url = page.url.rstrip("/")
    try:
        assert wait_for(lambda: server.status().get("hash")) == hash_of(world)
    finally:
        page.close()
    with pytest.raises(OSError, match="refused"):
        server.status()


def test_under_jupyterhub_the_page_is_at_the_proxy_s_path_and_takes_its_token(monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ada/")
    with contextlib.closing(World("classic", 1).show()) as page:
        port, token = re.fullmatch(r"/user/ada/proxy/(\d+)/\?token=(.+)", page.url).groups()
        headers = {"host": "hub.example", "origin": "https://hub.example", "x-forwarded-for": "192.0.2.1"}
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, trust_env=False, timeout=60) as hub:
            assert hub.get("/api/library", params={"token": token}).status_code == 200
            assert hub.get("/api/library").status_code == 403
            assert hub.get("/", headers={"origin": "https://other.example"}).status_code == 403


@pytest.mark.parametrize("name", ["run.mp4", "run.gif"])
def test_a_run_is_filmed(name, tmp_path):
    from imageio_ffmpeg import read_frames

    run = terrarium("run", "--preset", "reef", "--scale", 0.3, "--ticks", 40, "--movie", tmp_path / name)
    assert run.returncode == 0, run.stderr
    frames = list(read_frames(str(tmp_path / name)))[1:]
    assert 10 <= len(frames) <= 11
    assert frames[0] != frames[-1]


def test_a_movie_of_another_kind_is_refused_before_the_run(tmp_path):
    run = terrarium("run", "--ticks", 10**9, "--movie", tmp_path / "run.avi")
    assert (run.returncode, run.stderr) == (
        2,
        "terrarium: A movie's name must end in .mp4 or .gif, and run.avi does not.\n",
    )
