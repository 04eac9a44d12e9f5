from collections import Counter

import pytest

from terrarium.habitats.forager.baselines import follow_scent, wander
from terrarium.habitats.forager.meadow import Context, Meadow
from terrarium.habitats.forager.terrain import PLACE, REST, WIDTH, is_connected

NORTH, EAST, SOUTH, WEST = range(4)


def at(x, y):
    return y * WIDTH + x


def meadow(bug, food, rocks=()):
    """With food at one place, and five bare sites along the bottom."""
    made = Meadow(1, frozenset(at(*rock) for rock in rocks), [at(*food), *range(at(0, 9), at(5, 9))], at(*bug))
    made.ripe_at[1:] = [10_000] * 5
    return made


@pytest.mark.parametrize("seed", [0, 1, 2**53 - 1])
def test_every_map_can_be_walked(seed):
    sown = Meadow.sown(seed)
    assert len(sown.rocks) == 19
    assert len({sown.cell, *sown.sites, *sown.rocks}) == 1 + 6 + 19
    assert is_connected(sown.rocks)
    assert not is_connected({at(0, 1), at(1, 0)})


def test_moving_resting_and_bumping_cost_energy():
    world = meadow(bug=(0, 0), food=(9, 0), rocks=[(1, 1)])
    assert [world.act(action) for action in (NORTH, EAST, SOUTH, REST, WEST)] == [
        (-0.75, 0, True, False),
        (-0.75, 1, False, False),
        (-0.75, 0, True, False),
        (-0.25, 0, False, False),
        (-0.75, -1, False, False),
    ]
    assert (world.cell, world.energy) == (at(0, 0), 120 - 3.25)


def test_food_restores_energy_up_to_150_and_regrows_after_45_ticks():
    world = meadow(bug=(0, 0), food=(1, 0))
    assert world.act(EAST) == (23.25, 1, False, True)
    assert world.sense()[:3] == (0, 0, 0)
    assert [world.act(REST).ate for _ in range(45)] == [False] * 44 + [True]
    assert (world.energy, world.eaten) == (150, 2)


def test_scent_goes_by_manhattan_distance_through_rocks():
    assert meadow((5, 5), (5, 3), rocks=[(5, 4), (6, 5)]).sense() == Context(0, -1, 3, 0b0011, 2)
    strengths = [meadow((0, 0), (steps - 1, 1)).sense().strength for steps in range(1, 8)]
    assert strengths == [3, 3, 2, 2, 2, 1, 1]
    two = meadow((5, 5), (8, 8))
    two.sites[1], two.ripe_at[1] = at(0, 5), 0  # a step nearer, though further as the crow flies
    assert two.sense()[:2] == (-1, 0)


@pytest.mark.parametrize(("energy", "band"), [(0.25, 0), (50, 0), (50.25, 1), (100, 1), (100.25, 2), (150, 2)])
def test_energy_is_felt_in_thirds(energy, band):
    world = meadow((0, 0), (9, 0))
    world.energy = energy
    assert world.sense().band == band


def test_every_site_moves_at_tick_1800_and_only_then():
    world, moves = Meadow.sown(3), {}
    for _ in range(3700):
        before = set(world.sites)
        world.act(REST)
        if set(world.sites) != before:
            moves[world.tick] = set(world.sites) & (before | world.rocks), len(world.food())
    assert moves == {1800: (set(), 6)}


def test_the_script_follows_scent_and_is_caught_behind_a_wall():
    world, places = meadow((5, 8), (5, 2), rocks=[(4, 4), (5, 4), (6, 4)]), set()
    for luck in range(100):
        assert not world.act(follow_scent(world, luck // 2)).bumped
        places.add(PLACE[world.cell])
    assert places == {(5, 7), (5, 6), (5, 5), (4, 5), (6, 5)}
    world.ripe_at[0] = 10_000
    assert follow_scent(world, 0) == REST


def test_the_frozen_control_favours_no_action():
    assert Counter(map(wander, range(100))) == dict.fromkeys(range(5), 20)
