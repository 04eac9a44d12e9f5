"""What a user's law can do, each against a slow and obvious twin."""

import numpy as np
import pytest

from terrarium import InputError, World
from terrarium.laws import Cause, Column, Field, Gene, Knob, Law, Muscle, Sense, Statistic
from terrarium.sim.records.statistics import LEDGER_INTAKE, LEDGER_LOSSES


def law(tick=lambda self, world: None, **declared):
    return type("Trial", (Law,), {"tick": tick, **declared})()


def small(*laws, preset="reef", seed=3, ticks=0, **rules):
    world = World(preset, seed, rules, scale=0.35 if preset != "classic" else 1, laws=laws)
    world.step(ticks)
    return world


def seen_by(look, world):
    """What a law works out in the coming tick."""
    found = []
    world.copy(laws=[law(lambda self, world: found.append(look(world)))]).step(1)
    return found[0]


def offsets(world):
    creatures, rules = world.creatures, world.rules
    sides = rules["world.width"], rules["world.height"]
    places = (creatures[axis].astype(float) for axis in "xy")
    return [(each[None] - each[:, None] + side / 2) % side - side / 2 for each, side in zip(places, sides, strict=True)]


@pytest.mark.parametrize("preset", ["classic", "wild", "reef", "lagoon"])
def test_a_law_that_does_nothing_changes_nothing(preset):
    idle = law(tally=Column(0), heirloom=Gene(0.5, low=0, high=1, step=0.1))
    plain, lawful = (small(*laws, preset=preset, ticks=400).creatures for laws in ((), (idle,)))
    assert all((plain[name] == lawful[name]).all() for name in plain)


@pytest.mark.parametrize("radius", [0, 7, 45, 220])
def test_neighbours_are_all_others_within_the_radius_across_the_edges(radius):
    world = small(ticks=300, preset="wild")
    energy, big = world.creatures["energy"], world.creatures["radius"] > 3.6

    def look(world):
        near = world.neighbours(radius)
        return near.count(), near.sum(world.energy), near.mean(world.energy), near.nearest(among=world.radius > 3.6)

    count, total, mean, nearest = seen_by(look, world)
    dx, dy = offsets(world)
    distance = np.hypot(dx, dy) + np.diag(np.full(len(dx), np.inf))
    near = distance <= radius
    assert count.tolist() == near.sum(axis=1).tolist()
    assert total == pytest.approx(near @ energy.astype(float), rel=1e-5)
    assert mean == pytest.approx(total / np.maximum(count, 1))

    found, who = (near & big).any(axis=1), np.where(big, distance, np.inf).argmin(axis=1)
    rows, heading = np.flatnonzero(found), world.creatures["heading"][found]
    assert (nearest.found == found).all()
    assert (nearest.who == np.where(found, who, np.arange(len(who)))).all()
    turned = (dx[rows, who[found]] + 1j * dy[rows, who[found]]) * np.exp(-1j * heading)
    assert nearest.ahead[found] + 1j * nearest.right[found] == pytest.approx(turned, abs=1e-3)
    assert nearest.distance[found] == pytest.approx(abs(turned), abs=1e-3)


def test_random_numbers_follow_the_creature_the_tick_and_the_purpose():
    world = small(ticks=50)

    def look(world):
        return world.random("a"), world.random("b"), world.normal("a"), world.random("a", (40, 50))

    first, other, normal, grid = seen_by(look, world)
    assert abs(np.corrcoef(first, other)[0, 1]) < 0.3
    assert (abs(normal.mean()) < 0.3, 0.8 < normal.std() < 1.2) == (True, True)
    assert np.histogram(grid, 4, (0, 1))[0] == pytest.approx([500] * 4, abs=70)
    world.cull(world.creatures["id"][::2])
    assert (seen_by(look, world)[0] == first[1::2]).all()
    world.step(1)
    assert not np.isin(seen_by(look, world)[0], first).any()


def test_a_field_spreads_and_fades_as_its_twin_does():
    def tick(self, world):
        self.read = self.smoke.at(ahead=50, right=-20)
        self.smoke.add(world.radius)

    world = small(law(tick, smoke=Field(spread=0.4, fade=0.1), read=Column()), ticks=20)
    cells, before = world.ground["smoke"].astype(float), world.creatures
    world.step(1)

    def cell(x, y):
        width, height = world.rules["world.width"], world.rules["world.height"]
        return (y % height / height * len(cells)).astype(int), (x % width / width * cells.shape[1]).astype(int)

    there = before["x"] + 1j * before["y"] + (50 - 20j) * np.exp(1j * before["heading"])
    lived = np.isin(before["id"], world.creatures["id"])
    assert world.creatures["read"][: lived.sum()] == pytest.approx(cells[cell(there.real, there.imag)][lived])
    np.add.at(cells, cell(before["x"], before["y"]), before["radius"])
    around = sum(np.roll(cells, shift, axis) for shift in (-1, 1) for axis in (0, 1))
    assert world.ground["smoke"] == pytest.approx(0.9 * (0.6 * cells + 0.1 * around), rel=1e-5, abs=1e-9)


def test_genes_are_inherited_and_columns_start_anew():
    def tick(self, world):
        self.days += 1

    world = small(law(tick, heirloom=Gene((0, 1), low=-5, high=5, step=0.01), days=Column(7)), ticks=300)
    creatures = world.creatures
    assert (creatures["days"] == creatures["age"] + 7).all()
    young = creatures.where(np.isin(creatures["parent"], creatures["id"]))
    steps = young["heirloom"] - creatures["heirloom"][np.searchsorted(creatures["id"], young["parent"])]
    assert (len(steps) > 50, steps.std()) == (True, pytest.approx(0.01, rel=0.25))
    assert creatures["heirloom"].std() > 0.1


def test_brains_get_its_sense_and_it_gets_their_muscle():
    def tick(self, world):
        self.ear = world.x / world.width

    world = small(law(tick, ear=Sense("where it is"), call=Muscle("call out")), ticks=30)
    creature = int(world.creatures["id"][-1])
    brain = world.brain(creature)
    assert (brain.sense_names[-1], brain.muscle_names[-1]) == ("where it is", "call out")
    assert brain.senses[-1] == pytest.approx(world.creatures["x"][-1] / world.rules["world.width"])
    expected = brain.run(brain.senses, brain.memory).muscles["call out"]
    assert abs(expected - brain.run([*brain.senses[:-1], 5], brain.memory).muscles["call out"]) > 0.01
    world.step(1)
    assert world.creatures["call"][world.creatures["id"] == creature] == pytest.approx(expected, abs=1e-4)


def test_spending_and_giving_reach_the_creature_and_the_ledger():
    def tick(self, world):
        world.spend(0.5 * (world.id % 2))
        world.give(0.25)

    plain = small(ticks=10)
    lawful = plain.copy(laws=[law(tick)])
    for each in (plain, lawful):
        each.step(1)
    free = plain.creatures["energy"] < 40
    change = lawful.creatures["energy"][:100] - plain.creatures["energy"][:100]
    assert change[free[:100]] == pytest.approx((0.25 - 0.5 * (plain.creatures["id"] % 2))[:100][free[:100]], abs=1e-4)
    lawful.step(300)
    totals, creatures = lawful._sim.totals(), lawful.creatures
    held = sum(totals[name] for name in LEDGER_INTAKE) - sum(totals[name] for name in LEDGER_LOSSES)
    assert held == pytest.approx(float(creatures["energy"].sum() + creatures["body"].sum()), rel=1e-4)


@pytest.mark.parametrize("carrion", [True, False])
def test_the_killed_are_counted_under_its_cause(carrion):
    def tick(self, world):
        world.kill((world.id % 3 == 0) & (world.tick == 5), self.struck)

    world = small(law(tick, struck=Cause(carrion=carrion)), ticks=5)
    doomed = int(np.count_nonzero(world.creatures["id"] % 3 == 0))
    world.step(1)
    assert not (world.creatures["id"] % 3 == 0).any()
    assert world.snapshot()["struck"] == world.history["struck"][-1] == doomed > 10
    assert np.count_nonzero(world.plants["meat"]) == doomed * carrion


def test_only_those_that_it_allows_breed_and_the_slowed_are_slow():
    def tick(self, world):
        world.allow_breeding(world.id % 2 == 0)
        world.slow(world.id % 2)

    creatures = small(law(tick), ticks=250).creatures
    assert (creatures["parent"] > 0).sum() > 20
    assert not (creatures["parent"] % 2).any()
    assert creatures["speed"][creatures["id"] % 2 == 1].max() == 0


PERSONAL = [knob["name"] for knob in World(scale=0.3).ask("knobs") if knob["personal"]]


@pytest.mark.parametrize("knob", PERSONAL)
def test_a_knob_varied_for_each_creature_acts_as_the_knob_does(knob, mature):
    start = World.__new__(World)._begin(mature("wild"), 1)
    value = start.rules[knob] * 0.7 or 0.5
    value = 400 if knob == "creature.maturity" else value
    turned, varied = (
        start.copy(),
        start.copy(laws=[law(lambda self, world: world.vary(knob, np.full(world.count, value)))]),
    )
    value = float(np.float32(value))
    turned.set_rules({knob: value})
    for each in (start, turned, varied):
        each.step(60)
    assert (
        varied.creatures["energy"].tolist() == turned.creatures["energy"].tolist() != start.creatures["energy"].tolist()
    )
    assert varied.rules[knob] == start.rules[knob]


@pytest.mark.parametrize(("knob", "value"), [("fins.cost", 0.1), ("senses.foodGain", 0), ("food.spawnPerTick", 9)])
def test_a_knob_varied_by_time_acts_as_one_turned_and_turned_back(knob, value):
    def tick(self, world):
        if 20 <= world.tick < 60:
            world.vary(knob, value)

    turned, varied = small(ticks=20), small(law(tick), ticks=100)
    for setting in (value, turned.rules[knob]):
        turned.set_rules({knob: setting})
        turned.step(40)
    assert varied.creatures["energy"].tolist() == turned.creatures["energy"].tolist()


def test_growth_can_vary_by_place():
    def tick(self, world):
        world.vary("food.spawnPerTick", np.where(world.ground.x < world.width / 2, 12, 4))

    rules = {
        "food.startCount": 0,
        "food.clusterChance": 0,
        "food.max": 9000,
        "creature.startCount": 0,
        "pop.injectFloor": 0,
    }
    plants = small(law(tick), preset="classic", ticks=500, **rules).plants
    assert np.bincount(plants["x"] >= 640) == pytest.approx([3000, 1000], rel=0.08)


def test_knobs_and_statistics_appear_by_themselves():
    class Heat(Law):
        warmth = Knob(2, low=-5, high=5, meaning="How warm it is.")

        @Statistic
        def chill(self, world):
            return -self.warmth * world.tick

    world = small(Heat(warmth=3), ticks=40)
    world.set_rules({"heat.warmth": 1})
    world.step(25)
    assert world.history["chill"].tolist() == [0, -60, -120, -60, -65]
    assert (world.snapshot()["chill"], world.origin["knobs"]) == (-65, {"heat.warmth": 1})
    assert world.ask("export", what="history")["text"].splitlines()[2].count(",-60,") == 1
    with pytest.raises(InputError, match=r"heat\.warmth must be a number from -5 to 5"):
        world.set_rules({"heat.warmth": 6})


@pytest.mark.parametrize(
    ("laws", "message"),
    [
        ([Law], r"with brackets"),
        (["plague.py"], "use load_laws"),
        ([law(energy=Column())], "cannot call a column 'energy': Terrarium uses that name"),
        ([law(ear=Sense("threat"))], "cannot call a sense 'threat'"),
        ([law(a=Column()), law(b=Column())], "Two laws are called trial"),
        (
            [law(a=Knob(2, low=0, high=1))],
            "a is not valid: its low, 0, must be under its high, 1, with its value between",
        ),
        ([law(a=Column(mark="spots"))], "a mark is a colour"),
        ([law(**{f"m{number}": Muscle() for number in range(6)})], "at most 5 muscles"),
    ],
)
def test_a_bad_declaration_is_explained(laws, message):
    with pytest.raises(InputError, match=message):
        World(scale=0.3, laws=laws)


def test_an_order_holds_for_its_own_tick_alone():
    def at_first(self, world):
        if world.tick == 0:
            world.spend(1)
            world.give(3)
            world.slow(0.9)
            world.allow_breeding(False)
            world.kill(world.id % 5 == 0, self.struck)

    lawful = small(law(at_first, struck=Cause()), ticks=1)
    twin = lawful.copy()  # which has never been given one
    for each in (lawful, twin):
        each.step(300)
    assert lawful.creatures["generation"].max() > 0
    assert all((lawful.creatures[name] == twin.creatures[name]).all() for name in twin.creatures)


def test_what_was_read_before_an_assignment_keeps_its_values():
    def tick(self, world):
        old, old_map = self.load, self.silt.values
        self.load = old + 1
        self.load += 1
        self.silt.values = old_map + 3
        self.silt.add(0)
        self.rise = world.load - old + (self.silt.values - old_map).max()
        self.port, self.stern = self.stern, self.port

    columns = {"load": Column(0), "rise": Column(0), "port": Column(1), "stern": Column(2)}
    world = small(law(tick, silt=Field(), **columns), ticks=3)
    founders = world.creatures["age"] == 3
    found = {name: set(world.creatures[name][founders].tolist()) for name in columns}
    assert found == {"load": {6}, "rise": {5}, "port": {2}, "stern": {1}}


@pytest.mark.parametrize(
    ("name", "shape", "words"), [("faer", (), "did you mean fear"), ("fear", (2, 1), r"an array of shape \(2, 1\)")]
)
def test_a_wrong_assignment_says_what_is_wrong(name, shape, words):
    with pytest.raises(InputError, match=words):
        small(law(lambda self, world: setattr(self, name, np.zeros(shape)), fear=Column(0)), ticks=1)
