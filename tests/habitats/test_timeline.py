"""Rewinding, through the habitat and the commands that the page sends."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from terrarium import InputError
from terrarium.habitats.evolution.commands import Fork, Rewind
from terrarium.habitats.evolution.habitat import Evolution
from terrarium.saves.envelope import checksum
from terrarium.saves.spill import spilled
from terrarium.sim.control import commands as edits
from terrarium.sim.control.timeline import Timeline
from tests.helpers import hash_of, world


def everything(habitat):
    """A digest of the whole save: species, ancestry, history and events too."""
    return checksum(habitat.dump())


def meddle(habitat, kind):
    creatures = habitat.sim.creatures()
    someone = int(creatures["id"][len(creatures) // 2])
    edit = {
        "set": edits.SetRules(rules={"food.spawnPerTick": 3 + habitat.tick % 4, "pop.softCap": 900 + habitat.tick}),
        "sow": edits.Sow(x=10, y=10, count=900),
        "clear": edits.Clear(x=300, y=200),
        "cull": edits.Cull(x=100, y=100),
        "clone": edits.Clone(id=someone),
        "move": edits.Move(id=someone, x=-5, y=9000),
        "steer": edits.Steer(id=someone, turn=0.5, thrust=True),
    }[kind]
    habitat.apply(edit, "test")


def rewind(habitat, tick):
    Rewind(tick=tick).apply(habitat, "test")


KINDS = st.sampled_from(["set", "sow", "clear", "cull", "clone", "move", "steer"])
MOVES = st.one_of(KINDS, st.sampled_from([1, 250, 499, 1000]), st.floats(0, 1))


@settings(max_examples=25)
@given(st.lists(MOVES, min_size=8, max_size=24))
def test_any_mix_of_playing_meddling_and_rewinding_revisits_exactly_what_was(moves):
    habitat = Evolution(world(scale=0.6))
    seen = {0: everything(habitat)}
    for move in moves:
        if isinstance(move, str):
            before = hash_of(habitat.sim), habitat.horizon
            meddle(habitat, move)
            if hash_of(habitat.sim) == before[0]:
                assert habitat.horizon == before[1]
                continue
            seen = {tick: state for tick, state in seen.items() if tick < habitat.tick}
            assert habitat.horizon == habitat.tick
        elif isinstance(move, int):
            habitat.step(move)
        else:
            rewind(habitat, sorted(seen)[int(move * (len(seen) - 1))])
        assert seen.setdefault(habitat.tick, everything(habitat)) == everything(habitat)
    rewind(habitat, 0)
    for tick in sorted(seen):
        habitat.step(tick - habitat.tick)
        assert everything(habitat) == seen[tick]


def test_a_fork_drops_the_later_edits_and_leaves_a_ghost():
    habitat, untouched = Evolution(world()), world()
    habitat.step(500)
    meddle(habitat, "cull")
    habitat.step(700)
    abandoned = habitat.view(set()).history["pop"].tolist()
    rewind(habitat, 499)
    Fork().apply(habitat, "test")
    habitat.step(701)
    untouched.step(1200)
    assert hash_of(habitat.sim) == hash_of(untouched)
    [ghost] = habitat.view(set()).ghosts
    assert (ghost["forked"], ghost["columns"]["pop"]) == (499, abandoned)


def test_a_refused_edit_or_tick_forks_nothing():
    habitat = Evolution(world())
    habitat.step(300)
    rewind(habitat, 100)
    with pytest.raises(InputError, match="not alive"):
        habitat.apply(edits.Clone(id=10**9), "test")
    with pytest.raises(InputError, match="from tick 0 to 300"):
        rewind(habitat, 301)
    assert (habitat.tick, habitat.horizon) == (100, 300)


def test_the_budget_holds_and_the_whole_reach_is_exact():
    sim, budget = world(scale=0.6), 8_000_000
    timeline, hashes = Timeline(sim, budget), {}
    for number in range(300):
        timeline.edit(edits.SetRules(rules=sim.rules | {"food.energy": 41 + number % 3}), "test")
        timeline.step(200)
        assert timeline.size <= budget
        hashes[sim.tick] = hash_of(sim)
        timeline.step(50)
    unthinned = budget // timeline._keyframe_size() * 1000
    assert 0 < timeline.earliest < sim.tick - unthinned
    reachable = [tick for tick in hashes if tick >= timeline.earliest]
    for tick in (reachable[0], reachable[-1], reachable[len(reachable) // 2]):
        timeline.seek(tick)
        assert hash_of(sim) == hashes[tick]


def test_a_world_too_large_for_the_budget_says_so():
    timeline = Timeline(world(), budget=100_000)
    timeline.step(10)
    with pytest.raises(InputError, match="too large to rewind"):
        timeline.seek(5)


def test_a_world_too_large_for_memory_rewinds_from_disk_within_that_budget(data_folder, monkeypatch):
    monkeypatch.setattr("terrarium.sim.control.timeline.DISK_BUDGET", 5_000_000)
    sim = world(scale=0.6)
    timeline, hashes = Timeline(sim, 100_000, spilled), {}
    for _ in range(20):
        timeline.step(450)
        hashes[sim.tick] = hash_of(sim)
        assert timeline.size <= 5_000_000
    assert 1 < len(timeline.keyframes) < 10
    assert not any(keyframe.body["weights"].flags.owndata for keyframe in timeline.keyframes)
    for tick in (tick for tick in hashes if tick >= timeline.earliest):
        timeline.seek(tick)
        assert hash_of(sim) == hashes[tick]
    assert list(data_folder.iterdir()) == []
