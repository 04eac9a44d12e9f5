import gzip
import io
import json
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from terrarium import InputError
from terrarium.habitats.life.board import soup
from terrarium.habitats.life.patterns import parse_pattern, to_rle
from terrarium.habitats.life.rule import CONWAY, Grid
from terrarium.habitats.life.saving import board_for, read_pattern
from tests.helpers import terrarium

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
GLIDERS = [
    "bob$2bo$3o!",
    "bo$2bo$3o",
    "#N Glider!\n#C x = 9, and more\n#R -1 -1\n\nx = 3, y = 3, rule = B3/S23\nbo$2b\n\no$3\no!\nAnything at all, 99o$",
    "#CXRLE Pos=-1,-1 Gen=4\nx=3,y=3,rule=b3s23\n.A$2.A$3A!",
    "x = 1, y = 900000, h = 1, rule = 23/3, fps = 10\nbx$2by$3z!",
    "x = 3, y = 3, rule = S23/B3:T100,80 bo$2bo$ 3o!",
    "  X = 3, Y = 3, RULE = LIFE  \n  BOB$2BO$3O!  \n",
    "#r 23/3\nx = 3, y = 3\nbo$2bo$3o$!",
    "x = 3, y = 3, rule = LifeHistory\n.A$B.A$3A!",
    "x = 3, y = 3, rule = B3/S23History\nBCD$2BE$ACE!",
    "x = 3, y = 3, rule = lifesuper\nHOX$N.p\nA$GWK!",
    "!Name: Glider\n!\n.O\n..O\nOOO\n\n",
    ".o.\n..o\nooo",
    ".#.\n..#\n###",
    "x = 3, y = 3\n.O.\n..O\nOOO",
    " *\n  *\n***",
    "#Life 1.05\n#D A glider.\n#N\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n",
    "#Life 1.05\n#R 23/3\n#P\n.*\n..*\n***",
    "#Life 1.06\n0 -1\n1 0\n\n-1 1\n0 1 \n 1\t1\n",
]
SAVED = {
    "clean": str.encode,
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "stray spaces": lambda text: text.replace("\n", " \n").encode(),
}


@pytest.mark.parametrize("text", GLIDERS)
def test_every_form_saved_every_way_is_the_same_glider(text):
    for way, encode in SAVED.items():
        pattern = read_pattern(io.BytesIO(encode(text)))
        assert (pattern.cells.tolist(), pattern.rule or CONWAY) == (GLIDER, CONWAY), way


@pytest.mark.parametrize("text", ["o2$o!", "O\n\nO", "!\nO\n\nO", "0 0\n0 2", "x=1,y=3\no$\n$o!"])
def test_an_empty_row_counts(text):
    assert parse_pattern(text).cells.tolist() == [[1], [0], [1]]


def test_a_count_may_be_split_across_lines():
    assert parse_pattern("x = 12, y = 1\n1\n2o!").cells.shape == (1, 12)


@pytest.mark.parametrize(
    "text",
    [
        "x=1,y=1,rule=B36/S23\no!",
        "#r 23/36\no!",
        "x=1, y=1, rule: B36/S23\no!",
        "#C Rule: B36/S23\nx=1,y=1\no!",
        "#Life 1.05\n#R 23/36\n#P\n*",
        "!Rule: b36s23\nO",
        "x=1, rule=HighLife\no",
    ],
)
def test_a_patterns_own_rule_is_found(text):
    assert str(parse_pattern(text).rule) == "B36/S23"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x=1,y=1,rule=LifeHistory\nqA!", "state qA, which neither"),
        ("x=1,y=1,rule=StateInvestigator\nA!", "'StateInvestigator' is multi-state"),
        ("x=1,y=1,rule=345/2/4\nA!", "multi-state"),
        ("x = 9, y = 1, rule = B36/S23Super\n3A5.F!", "boundary cells"),
        ("x=2,y=1\nAB!", "multi-state"),
        ("x=2,y=1\n.pA!", "multi-state"),
        ("x=1,y=1,rule=B2-a/S12\no!", "not a plain B/S rule"),
        ("x=1,y=1,rule=B2/S34H\no!", "not a plain B/S rule"),
        ("x=1,y=1,rule=B03/S23\no!", "B0"),
        ("9" * 5000 + "o!", "oversized: it is at least 1,000,000,000,000×1 cells"),
        ("o4096$o!", "it is 1×4,097 cells, and the largest board is 4096×4096"),
        ("x = 1, y = 1\n5000bo$70000bo7$o9$!", "it is 70,001×9 cells"),
        ("#Life 1.06\n0 0\n999999999999 5", "1,000,000,000,000×6 cells"),
        ("#Life 1.05\n#P 0 0\n*\n#P 0 -999999999\n*", "it is 1×1,000,000,000 cells"),
        ("#Life 1.06\n0 0\n1 x", "two whole numbers"),
        ("!\n.O\n.X", "Line 3"),
        ("bo$2bo$3", "cut short"),
        ("bo$2b?o!", "'\\?'"),
        ("[M2] (golly)\n", "macrocell"),
        ("x = 3, y = 3, B36/S23\n3o!", "header cannot be read from 'B36/S23'"),
        ("x = 3, y = 3bo$2bo$3o!", "header cannot be read"),
        ("glider\nbo$2bo$3o!", "words among its cells, such as 'glider'"),
        ("x = 3, y = 3\nbo$2bo$3o\nfound in 1970", "words among its cells"),
        ("hello world!", "not a pattern"),
        ("#C nothing\n", "empty"),
    ],
    ids=lambda value: value[:30],
)
def test_what_cannot_run_is_refused_by_name_with_nothing_allocated(text, words):
    parse_pattern("o!")
    tracemalloc.start()
    with pytest.raises(InputError, match=words):
        parse_pattern(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


GUN = (
    "#N Gosper glider gun\nx = 36, y = 9, rule = B3/S23\n"
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4b\nobo$10bo5bo7bo$11bo3bo$12b2o!"
)


def test_a_file_cut_off_anywhere_is_refused():
    for size in range(2, len(GUN)):  # a lone # is a picture of one cell
        with pytest.raises(InputError):
            parse_pattern(GUN[:size])
    assert parse_pattern(GUN.replace("!", "\n")).cells.sum() == 36
    assert parse_pattern("x = 3, y = 3\nbo$2bo$3o").cells.tolist() == GLIDER


def test_a_gzip_bomb_is_refused():
    with pytest.raises(InputError, match="oversized"):
        read_pattern(io.BytesIO(gzip.compress(b"b" * 2**20) * 5000))


@given(st.integers(8, 300), st.sampled_from([0.002, 0.5, 1]))
def test_exported_rle_reads_back(width, share):
    cells = soup(Grid(width, 40, "wrap"), CONWAY, share, width).cropped()
    text = to_rle(cells, "B3/S23")
    assert np.array_equal(parse_pattern(text).cells, cells)
    assert max(map(len, text.splitlines())) <= 70


@settings(max_examples=400)
@given(
    st.sampled_from(GLIDERS),
    st.lists(st.tuples(st.integers(0, 90), st.text("0123456789bo$!#.*OAP-=:,x \n\0é٣", max_size=6))),
)
def test_any_damage_gives_a_board_or_a_sentence(text, splices):
    for place, piece in splices:
        text = text[:place] + piece + text[place + 1 :]
    try:
        pattern = parse_pattern(text)
        board = board_for(pattern)
    except InputError:
        return
    assert board.population == pattern.cells.sum()


def test_life_run_uses_the_files_rule_and_grid(tmp_path):
    (tmp_path / "seeds.rle.gz").write_text("x = 2, y = 1, rule = B2/S:P20,10\n2o!")  # and it is not gzipped
    done = terrarium(
        "life", "run", tmp_path / "seeds.rle.gz", "--generations", 1, "--json", "--out", tmp_path / "out.rle"
    )
    facts = json.loads(done.stdout)
    assert [facts[key] for key in ("generation", "population", "width", "edge", "rule")] == [1, 4, 20, "dead", "B2/S"]
    assert (tmp_path / "out.rle").read_text() == "#CXRLE Pos=-1,-2\nx = 2, y = 3, rule = B2/S:P20,10\n2o2$2o!\n"
    refused = terrarium("life", "run", tmp_path / "out.rle", "--generations", 1, "--size", "5000x10")
    assert (refused.returncode, refused.stdout, "8 to 4096" in refused.stderr) == (2, "", True)
