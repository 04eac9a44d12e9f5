import gzip
import json

import pytest

from terrarium import InputError, World
from tests.helpers import FIXTURES

SAVE = FIXTURES / "vivarium-save.json.gz"


@pytest.fixture
def document():
    return json.loads(gzip.decompress(SAVE.read_bytes()))


def loaded(document, tmp_path, encoding="utf-8"):
    (tmp_path / "save.json").write_text(json.dumps(document), encoding=encoding)
    return World.load(tmp_path / "save.json")


def test_its_creatures_go_on_foraging(document):
    terrarium = World.load(SAVE)
    before = terrarium.snapshot()
    assert (before["preset"], before["tick"], before["pop"], before["food"]) == (
        "classic",
        8000,
        129,
        len(document["food"]),
    )
    terrarium.step(1000)
    assert terrarium.snapshot()["pop"] > 300
    assert terrarium.snapshot()["genesisEvents"] == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_reads_the_same_unzipped(encoding, document, tmp_path):
    assert loaded(document, tmp_path, encoding).snapshot() == World.load(SAVE).snapshot()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda save: save.update(version=2), "Only version 1"),
        (lambda save: save.pop("food"), "food: field required"),
        (lambda save: save["creatures"][3]["g"]["w"].pop(), r"creatures\.3\.g\.w"),
        (lambda save: save["creatures"][0].update(x=float("inf")), "finite"),
        (lambda save: save["creatures"][0].update(e=1e300), "creatures.energy"),
        (lambda save: save["creatures"][0]["g"]["g"].update(radius=99), "creatures.radius"),
        (lambda save: save["history"]["pop"].pop(), "differ in length"),
    ],
)
def test_a_bad_one_is_refused_with_its_cause(spoil, cause, document, tmp_path):
    spoil(document)
    with pytest.raises(InputError, match=cause):
        loaded(document, tmp_path)
