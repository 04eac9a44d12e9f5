import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from terrarium import InputError, saves
from terrarium.habitats.life.board import Board, run_unbounded, soup
from terrarium.habitats.life.description import sample, shape_hash
from terrarium.habitats.life.objects import Search
from terrarium.habitats.life.patterns import parse_pattern
from terrarium.habitats.life.rule import CONWAY, Grid, Rule
from terrarium.habitats.life.saving import from_save, to_save
from tests.helpers import FIXTURES

GLIDER = "bob$2bo$3o!"
GUN = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"

sides = st.sampled_from([8, 9, 63, 64, 65, 127, 128, 130])
grids = st.builds(Grid, sides, st.integers(8, 20), st.sampled_from(["wrap", "dead"]))


def slow_generation(cells, rule, edge):
    padded = np.pad(cells, 1, "wrap" if edge == "wrap" else "constant").astype(int)
    height, width = cells.shape
    neighbours = sum(padded[y : y + height, x : x + width] for y in range(3) for x in range(3)) - cells
    return (np.where(cells, rule.survival, rule.birth) >> neighbours & 1).astype(np.uint8)


def board_with(*stamps, width=160, height=100, edge="wrap"):
    board = Board(Grid(width, height, edge))
    for rle, x, y in stamps:
        board.stamp(parse_pattern(rle).cells, x, y)
    return board


def objects_on(board):
    search = Search(board)
    list(search.work())
    return search.report()


@given(
    grids,
    st.integers(0, 255),
    st.integers(0, 511),
    st.floats(0.1, 0.9),
    st.lists(st.integers(1, 5), min_size=2, max_size=4),
)
def test_the_kernel_agrees_with_its_slow_twin(grid, birth, survival, share, batches):
    rule = Rule(birth << 1, survival)
    board = soup(grid, rule, share, 1)
    cells = board.cells()
    for batch in batches:
        births, deaths, populations = 0, 0, [cells.sum()]
        for _ in range(batch):
            before, cells = cells, slow_generation(cells, rule, grid.edge)
            births, deaths = births + (cells > before).sum(), deaths + (cells < before).sum()
            populations.append(cells.sum())
        assert board.run(batch) == (births, deaths, min(populations), max(populations))
        assert np.array_equal(board.cells(), cells)
        assert sample(board) == sample(from_save(to_save(board)))  # so nothing lurks in the spare bits


@pytest.mark.parametrize(
    ("rle", "generations", "population"), [(GUN, 200, 84), ("6bo$2o$bo3b3o!", 130, 0), ("b2o$2o$bo!", 1103, 116)]
)
def test_known_histories(rle, generations, population):
    board = run_unbounded(board_with((rle, 0, 0)), generations)
    assert (board.generation, board.population) == (generations, population)


def test_a_cycle_is_leapt_and_its_start_remembered():
    slow, fast = board_with(("5o!", 9, 9)), board_with(("5o!", 9, 9))
    slow.run(140_001)
    fast.leap(10**12 + 1)
    assert np.array_equal(slow.cells(), fast.cells())
    assert (fast.generation, fast.dynamics(), slow.dynamics()["since"]) == (10**12 + 1, slow.dynamics(), 6)


@pytest.mark.parametrize(
    ("rle", "dynamics"),
    [
        ("6bo$2o$bo3b3o!", ("extinct", None, 130)),
        ("2o$o!", ("static", 1, 1)),
        ("5o!", ("cycle", 2, 6)),
        (GLIDER, ("cycle", 3200, 0)),
        ("b2o$2o$bo!", ("evolving", None, None)),
    ],
)
def test_dynamics(rle, dynamics):
    board = board_with((rle, 50, 50))
    assert board.dynamics()["state"] == "unknown"
    board.run(3300 if dynamics[0] != "evolving" else 100)
    assert tuple(board.dynamics().values()) == dynamics


@given(grids, st.sampled_from([0.01, 0.1, 0.5]), st.integers(0, 130), st.integers(0, 20))
def test_the_shape_hash_ignores_position_even_across_the_edges(grid, share, dx, dy):
    board, moved = soup(grid._replace(edge="wrap"), CONWAY, share, dx), Board(grid._replace(edge="wrap"))
    moved.stamp(board.cells(), dx % grid.width, dy % grid.height)
    assert shape_hash(moved) == shape_hash(board)
    moved.set_cells(np.argwhere(moved.cells().T == 0)[:1], np.zeros((0, 2), int))
    assert shape_hash(moved) != shape_hash(board)


def test_a_refused_edit_changes_nothing():
    board = board_with((GLIDER, 1, 1), edge="dead")
    before, none = sample(board), np.zeros((0, 2), int)
    for edit, words in [
        (lambda: board.set_cells(np.array([[5, 5], [160, 3]]), none), r"\[160, 3\] is off the board"),
        (lambda: board.set_cells(np.array([[5, 5]]), np.array([[9, 9], [0, -1]])), r"\[0, -1\] is off the board"),
        (lambda: board.set_cells(np.array([[5, 6]]), np.array([[5, 6]])), r"\[5, 6\] is in both"),
        (lambda: board.stamp(parse_pattern(GLIDER).cells, 158, 0), "cross .* dead edge"),
        (lambda: board.stamp(parse_pattern("200o!").cells, 0, 0), "oversized"),
    ]:
        with pytest.raises(InputError, match=words):
            edit()
        assert sample(board) == before


def test_objects_are_named_in_every_phase_and_across_the_edges():
    pulsar = "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!"
    board = board_with(
        ("2ob2o$2ob2o!", 5, 30),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", 30, 30),
        ("2o$2o$2b2o$2b2o!", 158, 60),
        ("2o$o2bo$2b2o!", 30, 60),
        ("2bo4bo$2ob4ob2o$2bo4bo!", 60, 30),
        (pulsar, 100, 30),
        (GLIDER, 157, 97),
        ("bo2bo$o$o3bo$4o!", 90, 80),
    )
    singles = ["beacon", "aircraft carrier", "pentadecathlon", "pulsar", "glider", "lightweight spaceship"]
    for _ in range(15):
        report = objects_on(board)
        assert report["counts"] == {"block": 2, "blinker": 4} | dict.fromkeys(singles, 1)
        assert report["unsettled_cells"] == 0
        board.run(1)
    found = {each["name"]: each for each in report["objects"]}
    assert found["glider"]["velocity"] == {"dx": 1, "dy": 1, "speed": "c/4", "heading": "SE"}
    assert found["lightweight spaceship"]["velocity"] == {"dx": -2, "dy": 0, "speed": "c/2", "heading": "W"}
    assert [found[name]["period"] for name in singles] == [2, 1, 15, 3, 4, 4]
    assert [found["aircraft carrier"][key] for key in ("type", "x", "y")] == ["still life", 30, 60]


def test_what_does_not_repeat_is_unsettled():
    report = objects_on(board_with(("b2o$2o$bo!", 50, 50), ("3o!", 5, 0), ("2o$2o!", 0, 20), edge="dead"))
    assert (report["counts"], report["unsettled_cells"]) == ({"block": 1}, 8)  # a blinker on a dead edge dies


def test_the_first_format_opens():
    board = from_save(saves.read(FIXTURES / "life-1.terrarium"))
    made = soup(Grid(70, 20, "dead"), Rule(0b1001000, 0b1100), 0.4, 7)
    made.run(25)
    assert (board.grid, str(board.rule), sample(board)) == (made.grid, "B36/S23", sample(made))


@pytest.mark.parametrize(
    "damage", [{"width": 5000}, {"height": 101}, {"cells": [1]}, {"rule": "B0/S"}, {"generation": -1}, {"edge": 3}]
)
def test_a_damaged_save_is_refused(damage):
    save = to_save(board_with())
    with pytest.raises(InputError):
        from_save(saves.Save(save.kind, save.engine, save.body | damage))
