import pytest

from terrarium import InputError
from terrarium.saves import Save
from terrarium.saves.session import Session
from terrarium.saves.store import Copy, Store, autosaves_in


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path, "toy")
    yield store
    store.close()


def test_autosaves_rotate_and_the_newest_has_its_session(store):
    for tick in range(6):
        save = Save("toy", 1, {"tick": tick})
        store.autosave(Copy(save, Session({"at": tick}, {f"{tick}": save}), "toy", tick))
    assert [entry.tick for entry in autosaves_in(store.folder)] == [5, 4, 3]
    assert store.resume(lambda save: save, pytest.fail).session == Session({"at": 5}, {"5": save})
    assert len([*store.folder.glob("past-*"), *store.folder.glob("session-*")]) == 2


def test_a_folder_that_cannot_be_used_says_what_to_do(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="TERRARIUM_DATA_DIR"):
        Store(tmp_path / "file", "toy")
