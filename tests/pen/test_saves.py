import copy
import random
import zlib

import msgpack
import numpy as np
import pytest

from terrarium import saves
from terrarium.common.errors import InputError
from terrarium.habitats.pen import PEN, history
from terrarium.habitats.pen.logfile import Log
from terrarium.habitats.pen.replay import Replay
from tests.helpers import FIXTURES
from tests.pen.pens import eventful


@pytest.mark.parametrize("name", ["pen.terrarium", "pen.json"])
def test_same_file_same_future(tmp_path, name):
    habitat = eventful()
    saves.write(habitat.dump(), tmp_path / name)
    loaded = PEN.opener(saves.read(tmp_path / name))()
    assert loaded.history.log(loaded.trial.edits) == habitat.history.log(habitat.trial.edits)
    assert loaded.history.report.figures() == habitat.history.report.figures()
    for each in (habitat, loaded):
        each.step(10)
    assert loaded.status() == habitat.status()


def test_the_first_format_still_opens():
    habitat = PEN.opener(saves.read(FIXTURES / "pen-1.terrarium"))()
    pen = habitat.trial.pen
    assert (pen.species, pen.seed, pen.step, len(pen.things), len(habitat.trial.edits)) == ("badger", 7, 12, 15, 1)
    mushroom = pen.things[-3]
    assert (mushroom.text, mushroom.source, mushroom.properties.poison) == ("ein Fliegenpilz 🍄", "person", True)
    assert len(habitat.history.recall(3)["pen"]["things"]) == 13


def test_a_history_that_has_let_go_of_its_start_still_replays(monkeypatch, tmp_path):
    monkeypatch.setattr(history, "KEPT", 4)
    habitat = eventful()
    lines = habitat.history.log(habitat.trial.edits)
    (log := tmp_path / "tail.jsonl").write_bytes(b"\n".join(map(zlib.decompress, lines)))
    played = Replay(Log(log))
    assert (played.decisions, played.flaw, played.pen.hash) == (4, None, habitat.trial.pen.hash)
    assert habitat.history.report.figures()[0]["decisions"] == 12
    with pytest.raises(InputError, match="not on record"):
        habitat.history.recall(7)


def test_a_lens_sends_only_what_is_new():
    habitat, encoder = eventful(), PEN.encoder()
    assert len(encoder.frame(habitat.view(set()))["rows"]) == 12
    assert encoder.frame(habitat.view(set())) == {}
    habitat.step(2)
    frame = encoder.frame(habitat.view(set()))
    assert ([row[0] for row in frame["rows"]], "about" in frame) == ([12, 13], False)


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


def test_a_damaged_body_is_refused_or_harmless():
    habitat = eventful()
    while len(habitat.history.entries) > 1:
        habitat.history.entries.popleft()
    save, dice = habitat.dump(), random.Random(1)
    junk = [None, -1, 0, 1, 999, 2**63, 1.5, float("nan"), "", "o1", "\ud800", True, [], {}, np.zeros((1, 2), np.int32)]
    refused = 0
    for _ in range(250):
        body = copy.deepcopy(save.body)
        node, key = dice.choice(list(places(body)))
        node[key] = dice.choice(junk)
        if dice.random() < 0.2:
            del node[key]
        try:
            opened = PEN.opener(saves.Save("pen", 1, body))()
        except InputError:
            refused += 1
        else:
            opened.step(1)
            msgpack.packb(PEN.encoder().frame(opened.view(set())))
            PEN.opener(opened.dump())
    assert 150 < refused < 250


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"junk", "does not decompress"),
        (zlib.compress(bytes(2**22)), "not the size that it claims"),
        (zlib.compress(b"{}"), "is not a decision"),
        (None, "out of order"),
    ],
    ids=["junk", "bomb", "empty", "repeated"],
)
def test_a_damaged_history_is_refused(line, cause):
    habitat = PEN.opener(saves.read(FIXTURES / "pen-1.terrarium"))()
    entries = habitat.history.entries
    entries[1] = entries[1]._replace(line=line or entries[0].line)
    with pytest.raises(InputError, match=f"step 1 .*{cause}"):
        PEN.opener(habitat.dump())
