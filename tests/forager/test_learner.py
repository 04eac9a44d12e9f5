import itertools

import pytest

from terrarium.habitats.forager import learner as learning
from terrarium.habitats.forager.baselines import wander
from terrarium.habitats.forager.learner import Learner, reward_for
from terrarium.habitats.forager.life import HISTORY_ROWS, Life
from terrarium.habitats.forager.meadow import Context, Outcome
from terrarium.habitats.forager.rng import Purpose, draw
from terrarium.habitats.forager.symmetry import canonical

NORTH, EAST, SOUTH, WEST, REST = range(5)
HERE = Context(east=1, south=-1, strength=2, blocked=0b0001, band=2)
THERE = Context(east=0, south=1, strength=1, blocked=0, band=2)
LUCK = [draw(1, tick, Purpose.CHOICE) for tick in range(200)]


def test_the_reward_is_the_energy_change_plus_the_scent_gradient():
    assert reward_for(Outcome(gain=-0.75, approach=-1, bumped=False, ate=False)) == -2.75
    assert reward_for(Outcome(gain=23.25, approach=1, bumped=False, ate=True)) == 25.25


def test_a_newborn_acts_exactly_as_the_frozen_control():
    for east, south, blocked in itertools.product((-1, 0, 1), (-1, 0, 1), range(16)):
        context = Context(east, south, 1, blocked, 2)
        assert Learner().values(context) == [0] * 5
        assert [Learner().choose(context, luck) for luck in LUCK[:10]] == [wander(luck) for luck in LUCK[:10]]


def test_the_update_is_q_learning():
    learner = Learner()
    learner.learn(THERE, SOUTH, 10, None)
    learner.learn(HERE, EAST, 1, THERE)
    assert learner.values(THERE) == [0, 0, 0.5 * 10, 0, 0]
    assert learner.values(HERE) == [0, 0.5 * (1 + 0.6 * 5), 0, 0, 0]


def test_a_lesson_carries_to_turned_mirrored_and_new_kindred_contexts_only():
    learner = Learner()
    learner.learn(HERE, EAST, 8, None)
    assert learner.values(HERE._replace(south=1, blocked=0b0010)) == [0, 0, 4, 0, 0]
    assert learner.values(HERE._replace(east=-1)) == [0, 0, 0, 4, 0]
    assert learner.values(HERE._replace(blocked=0)) == [0] * 5
    hungry = HERE._replace(band=1)
    assert learner.values(hungry) == [0, 4, 0, 0, 0]
    assert len(learner.table) == 1  # looking is not learning
    learner.learn(hungry, EAST, 0, None)
    assert (learner.values(hungry)[EAST], learner.values(HERE)[EAST]) == (2, 4)


def test_actions_share_a_value_only_if_they_are_alike():
    steps = [(0, -1), (1, 0), (0, 1), (-1, 0)]
    meanings = {}
    for east, south, blocked in itertools.product((-1, 0, 1), (-1, 0, 1), range(16)):
        key, slots = canonical(Context(east, south, 1, blocked, 0))
        assert canonical(key)[0] == key
        for move, (dx, dy) in enumerate(steps):
            meaning = dx * east + dy * south, blocked >> move & 1, blocked >> (move ^ 2) & 1
            assert meanings.setdefault((key, slots[move]), meaning) == meaning


def test_it_shuns_what_changes_nothing_until_it_tires_of_all_else():
    learner = Learner()
    for _ in range(5):
        learner.learn(THERE, REST, 2.5, THERE)
    assert max(learner.values(THERE)) == learner.values(THERE)[REST]
    assert REST not in {learner.choose(context, luck) for context in (THERE, THERE._replace(band=0)) for luck in LUCK}
    learner.explorer.dash_left = 0
    for action in [NORTH, EAST, SOUTH, WEST] * 5:
        learner.learn(THERE, action, 0, HERE)
    assert learner.choose(THERE, 0) == REST


def test_it_tires_of_an_action_until_a_windfall():
    learner = Learner()
    for _ in range(2):
        learner.learn(HERE, EAST, 1.25, THERE)
    assert max(learner.values(HERE)) == learner.values(HERE)[EAST]
    assert EAST not in {learner.choose(HERE, luck) for luck in LUCK}
    learner.learn(THERE, SOUTH, 25.25, HERE)
    assert {learner.choose(HERE, luck) for luck in LUCK} == {EAST}


def test_only_a_hungry_bug_dashes():
    learner = Learner()
    learner.learn(HERE, EAST, 20, None)
    assert {learner.choose(HERE, luck) for luck in LUCK} == {EAST}
    actions = [learner.choose(HERE._replace(band=1), luck) for luck in LUCK]
    assert 4 <= max(len(list(run)) for action, run in itertools.groupby(actions) if action != EAST) <= 16


def meals(seeds, ticks=600):
    lives = [Life.born(seed) for seed in seeds]
    for life in lives:
        life.step(ticks)
    return sum(life.meadow.eaten for life in lives)


@pytest.mark.parametrize("spoil", ["no values", "scent punished"])
def test_its_skill_comes_from_its_rewards(monkeypatch, spoil):
    usual = meals(range(4))
    if spoil == "no values":
        monkeypatch.setattr(learning, "LEARNING_RATE", 0)
    else:
        monkeypatch.setattr("terrarium.habitats.forager.life.reward_for", lambda outcome: -2 * outcome.approach)
    assert meals(range(4)) < usual / 3


def test_death_is_final():
    life = Life.born(1, "frozen")
    life.step(3600)
    end = life.meadow.tick, life.meadow.cell
    life.step(100)
    assert (life.meadow.tick, life.meadow.cell) == end
    assert (life.meadow.energy, life.learner.table) == (0, {})
    assert end[0] < 3600


def test_history_thins_evenly():
    life = Life.born(101)
    life.step(4500)
    assert len(life.history) <= HISTORY_ROWS
    assert [row[0] for row in life.history] == list(range(0, 4501, 20))
