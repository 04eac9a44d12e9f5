import gzip
import io
import json

import msgpack
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from terrarium import InputError, World, saves
from terrarium.saves import Save, envelope, text, worldfile
from terrarium.saves.json_process import decode_aside
from terrarium.saves.worldfile import from_save, to_save
from tests.helpers import FIXTURES, hash_of, saved, world


@pytest.fixture(scope="module")
def small():
    sim = world(scale=0.55, rules={"brain.hidden": 2})
    sim.set_rules({"food.energy": 41})
    sim.step(100)
    return sim


@pytest.fixture(scope="module")
def packed(small, tmp_path_factory):
    return saved(small, tmp_path_factory.mktemp("saves") / "a.terrarium").read_bytes()


@pytest.fixture(scope="module")
def written(small, tmp_path_factory):
    return saved(small, tmp_path_factory.mktemp("saves") / "a.json").read_text()


def opened(data):
    return from_save(saves.read_stream(io.BytesIO(data)), print)


def refusal(data):
    with pytest.raises(InputError) as caught:
        opened(data)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def hash_in(data, tmp_path):
    (tmp_path / "file.txt").write_bytes(data)
    return World.load(tmp_path / "file.txt").snapshot()["hash"]


def test_a_mature_classic_world_is_small(mature, tmp_path):
    assert saved(mature("classic"), tmp_path / "a.terrarium").stat().st_size < 1_500_000


def test_a_world_saved_in_format_1_still_opens():
    terrarium = World.load(FIXTURES / "format-1.terrarium")
    assert {name: terrarium.snapshot()[name] for name in ("tick", "seed", "preset")} == {
        "tick": 600,
        "seed": 1,
        "preset": "wild",
    }
    assert terrarium.rules["food.energy"] == 41
    terrarium.step(100)
    assert terrarium.snapshot()["pop"] > 20


def test_an_extinct_and_barren_world_survives_both_encodings(tmp_path):
    sim = world(rules={"creature.startCount": 0, "food.max": 0})
    for name in ("a.json", "a.terrarium"):
        assert World.load(saved(sim, tmp_path / name)).snapshot()["hash"] == hash_of(sim)


@pytest.mark.parametrize(
    "resave",
    [
        lambda source: source.encode("utf-8-sig"),
        lambda source: source.encode("utf-16"),
        lambda source: source.encode("utf-16-be"),
        lambda source: source.replace("\n", "\r\n").encode(),
        lambda source: f"\n  {source}\n\n".encode(),
        lambda source: json.dumps(json.loads(source), indent=2, sort_keys=True).encode(),
        lambda source: source.replace(".0,", ",").encode(),
        lambda source: gzip.compress(source.encode()),
    ],
)
def test_json_reads_the_same_however_an_editor_left_it(resave, small, written, tmp_path):
    assert hash_in(resave(written), tmp_path) == hash_of(small)


def test_a_save_that_a_download_unzipped_still_opens(small, packed, tmp_path):
    assert hash_in(gzip.decompress(packed), tmp_path) == hash_of(small)


def test_an_edit_needs_the_checksum_taken_out(written):
    edited = json.loads(written)
    edited["body"]["rules"]["food.energy"] = 50
    assert 'delete the "checksum" line' in refusal(json.dumps(edited).encode())
    del edited["checksum"]
    assert opened(json.dumps(edited).encode()).rules["food.energy"] == 50


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (gzip.compress(b""), "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(40), "not a Terrarium save"),
        (b"\x80\x04\x95pickle", "not a Terrarium save"),
        (b"tick,pop\n1,2\n", "not a Terrarium save"),
        (b'{"name": "x"}', "not a Terrarium save"),
        (b'{"magic": "terrarium", "format": 2}', "newer Terrarium"),
        (b'{"magic": "terrarium-creature"}', "a creature file, not a save"),
        ('{"name": "Zoë"}'.encode("cp1252"), "not UTF-8"),
        (b'{"a": [' + b"0," * 11_100_000 + b"0]}", "11,000,000 JSON values"),
        (b'{"a": ' + b"[" * 100_000 + b"}", "nested too deeply"),
        (b'{"a": [' + b"[]," * 1_100_000 + b"0]}", "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_save_is_refused(data, cause):
    assert cause in refusal(data)


@pytest.mark.parametrize("share", [0.001, 0.1, 0.5, 0.9999])
def test_a_truncated_save_is_refused(share, packed, written):
    for data in (packed, gzip.decompress(packed), written.encode()):
        assert "cut short" in refusal(data[: int(share * len(data))])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_what_the_ends_of_a_json_save_show_is_refused_before_it_is_parsed(written, encoding):
    def refusal_of(document):
        with pytest.raises(InputError) as refused:
            text.read_within_limits(io.BytesIO(document.encode(encoding)))
        return str(refused.value)

    assert "cut short" in refusal_of(written[: written.rindex(",")])
    assert "newer Terrarium (format 2)" in refusal_of(written.replace('"format": 1', '"format": 2', 1))
    assert text.read_within_limits(io.BytesIO(written.encode(encoding))) == written.encode(encoding)


def test_broken_json_is_told_from_a_missing_end(written):
    assert "something follows its end" in refusal(f"{written}// my note".encode())
    assert "never closed" in refusal(b'{"magic": "terrarium", "body": {"a": {}}')
    assert "breaks at line 2, column 9" in refusal(b'{"magic": "terrarium",\n"kind": ?}')


def test_a_flipped_bit_is_caught(packed):
    raw = bytearray(gzip.decompress(packed))
    raw[-9] ^= 1
    assert "checksum does not match" in refusal(raw)


def test_another_kind_or_a_newer_engine_is_refused(small):
    body = to_save(small.parts()).body
    with pytest.raises(InputError, match="kind 'life'"):
        from_save(Save("life", 1, body), print)
    with pytest.raises(InputError, match="newer Terrarium"):
        from_save(Save("evolution", 99, body), print)


def test_an_older_engine_opens_whole_and_says_that_the_future_will_differ(small, tmp_path, monkeypatch):
    path = saved(small, tmp_path / "old.terrarium")
    monkeypatch.setattr(worldfile, "ENGINE", worldfile.ENGINE + 1)
    with pytest.warns(UserWarning, match="future will differ"):
        assert World.load(path).snapshot()["hash"] == hash_of(small)


def test_bombs_are_refused_before_they_unpack(monkeypatch):
    header = msgpack.packb({"magic": "terrarium", "kind": "evolution", "format": 1, "engine": 1})
    gigabyte = {"dtype": "f4", "shape": [2**28]}
    assert "limit is 2,048 MiB" in refusal(gzip.compress(header + msgpack.packb({"a": [gigabyte] * 3})))
    assert "cannot be read" in refusal(gzip.compress(header + b"\x81\xa1a" + msgpack.packb([[0] * 60_000] * 100)))
    monkeypatch.setattr(text, "MAX_JSON_BYTES", 2**20)
    assert "limit is 1 MiB" in refusal(gzip.compress(b"{" + b" " * 2**21))


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(envelope.MAX_BYTES + 1)
    with pytest.raises(InputError, match="too large"):
        World.load(tmp_path / "huge")


@pytest.mark.parametrize(
    ("table", "column", "value", "cause"),
    [
        ("creatures", "x", np.nan, "creatures.x holds a number that is not finite"),
        ("creatures", "y", 1e9, "creatures.y must be from 0 to 440"),
        ("creatures", "radius", 0, "creatures.radius must be from 3.2"),
        ("creatures", "clan", 99, "creatures.clan"),
        ("creatures", "id", 1, "creatures.id must rise"),
        ("plants", "x", -1, "plants.x must be from 0"),
        ("weights", 3, np.inf, "weights holds a number that is not finite"),
        ("hidden", 3, 2, "hidden must be from -1 to 1"),
    ],
)
def test_an_impossible_value_is_named(table, column, value, cause, small):
    save = to_save(small.parts())
    save.body[table][column][-1] = value
    with pytest.raises(InputError, match=cause):
        from_save(save, print)


JUNK = st.sampled_from(
    [None, True, -1, 0, 3, 0.5, 1e308, 2**70, "x", "\ud800", [], [[]], {}, {"dtype": "f4", "shape": [0]}]
)


@settings(max_examples=200)
@given(data=st.data())
def test_any_edit_is_refused_or_gives_a_world_that_runs_and_saves(written, data, tmp_path):
    document = node = json.loads(written)
    del document["checksum"]
    key = "body"
    while isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 9)):
        node = node[key]
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
    if data.draw(st.booleans()):
        node[key] = data.draw(JUNK)
    else:
        del node[key]
    (tmp_path / "edited.json").write_text(json.dumps(document))
    try:
        terrarium = World.load(tmp_path / "edited.json")
    except InputError:
        return
    terrarium.step(25)
    terrarium.save(tmp_path / "again")
    assert World.load(tmp_path / "again").snapshot() == terrarium.snapshot()


@settings(max_examples=200)
@given(st.integers(0, 5000), st.integers(1, 255))
def test_any_changed_byte_is_refused(packed, place, change):
    raw = bytearray(gzip.decompress(packed))
    raw[place] ^= change
    assert refusal(raw)


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    path = tmp_path / "world.terrarium"
    path.write_bytes(b"precious")

    def fill(file):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        saves.write_atomically(path, fill)
    assert [(each, each.read_bytes()) for each in tmp_path.iterdir()] == [(path, b"precious")]


def test_long_json_reads_the_same_in_a_process_of_its_own(written):
    padding = b" " * 2**21
    vivarium = gzip.decompress((FIXTURES / "vivarium-save.json.gz").read_bytes())
    for data in (written.encode(), vivarium):
        here, aside = (to_save(from_save(decode(data + padding), print)) for decode in (text.decode, decode_aside))
        assert envelope.checksum(here) == envelope.checksum(aside)
    with pytest.raises(InputError, match="cut short"):
        decode_aside(written.encode()[:-99] + padding)


def test_one_long_list_of_numbers_is_refused_by_its_length():
    header = b'{"magic": "terrarium", "kind": "evolution", "format": 1, "engine": 1, "body": {"a": ['
    with pytest.raises(InputError, match="a list of 700,001 values"):
        decode_aside(header + b"0," * 700_000 + b"0]}}")
