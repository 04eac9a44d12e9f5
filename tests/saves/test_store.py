import pytest

from terrarium import InputError
from terrarium.saves import Save
from terrarium.saves.store import Store


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path, "toy")
    yield store
    store.close()


def toy(tick):
    return Save("toy", 1, {"tick": tick})


def test_autosaves_rotate(store):
    for tick in range(6):
        store.autosave(toy(tick), "toy", tick)
    assert [entry.tick for entry in store.entries("autosave")] == [5, 4, 3]


def test_idle_clicks_do_not_push_out_the_longest_lived_world(store):
    for tick in (1_000_000, *range(9)):
        store.keep(toy(tick), "toy", tick)
    assert [entry.tick for entry in store.entries("kept")] == [8, 7, 6, 5, 4, 1_000_000]
    assert store.kept(1).body == {"tick": 1_000_000}
    with pytest.raises(InputError, match="no kept world number 2"):
        store.kept(2)


def test_a_folder_that_cannot_be_used_says_what_to_do(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="TERRARIUM_DATA_DIR"):
        Store(tmp_path / "file", "toy")
