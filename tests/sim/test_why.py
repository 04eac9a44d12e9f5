""" "Why?", answered by replays; and the one account of who eats whom."""

import copy

import numpy as np
import pytest

from terrarium import InputError, World
from terrarium.evidence import planted
from terrarium.sim.analysis import causes
from terrarium.sim.analysis.acts import MOST_ACTS, acts_in
from terrarium.sim.analysis.verdict import ITSELF, SPLIT, judge
from terrarium.sim.control.commands import Cull, Name, SetRules, Sow
from terrarium.sim.control.timeline import Logged

GROWTH = "food.spawnPerTick"


@pytest.fixture(scope="module")
def grown():
    world = World("reef", 5, scale=0.4)
    world.step(6000)
    return world


@pytest.fixture
def reef(grown):
    return grown.copy()


def main_act(answer):
    assert (answer["cause"], answer["sure"]) == ("intervention", True), answer["story"]
    return answer["acts"][answer["main"]]


def flows_of(answer):
    return {flow["name"]: flow["during"] for flow in answer["flows"]}


def test_a_famine_its_later_half_the_recovery_and_a_second_famine(reef):
    usual = reef.rules[GROWTH]
    for growth in (usual / 4, usual, usual / 4):
        reef.set_rules({GROWTH: growth})
        reef.step(500)
    before = reef.snapshot()
    for start, end, cause in [(6260, 6500, 6000), (6500, 7000, 6500), (7000, 7500, 7000)]:
        assert main_act(reef.ask("why", start=start, end=end))["tick"] == cause
    assert reef.snapshot() == before


def test_presses_of_a_key_are_one_act_and_newcomers_are_not_blamed(reef):
    reef.release(reef.genome(reef.creatures["id"][0]), 12)
    reef.step(150)
    usual = reef.rules[GROWTH]
    for press in range(1, 16):
        reef.set_rules({GROWTH: usual * (1 - press / 20)})
        reef.step(6)
    reef.step(360)
    answer = reef.ask("why", start=6000)
    release, cut = answer["acts"]
    assert main_act(answer) == cut
    assert cut["text"] == f"{GROWTH} was set from 2.88 to 0.72."
    assert cut["share"] == pytest.approx(1, abs=0.3)
    assert abs(release["share"]) < 0.3


def test_a_cull_is_told_as_one_number_whatever_the_span(reef):
    reef.step(7)
    culled = reef.cull(reef.creatures["id"][::2])
    now = reef.ask("why", start=6000)
    assert (main_act(now)["effect"], main_act(now)["text"]) == (-culled, f"{culled} creatures were culled.")
    reef.step(93)
    for span in ({}, {"start": 6000, "end": 6040}, {"start": 5900}):
        assert flows_of(reef.ask("account", **span))["culled"] == culled


def test_a_species_is_explained_over_its_own_sharpest_change(reef):
    reef.step(100)
    hunter = next(each for each in reef.ask("list-species")["species"] if each["diet"] > 0.6)
    culled = reef.apply("cull", species=hunter["id"])
    reef.step(400)
    answer = reef.ask("why", species=hunter["id"])
    assert (answer["start"], answer["end"], answer["population"][1]) == (6000, 6250, 0)
    assert (main_act(answer)["tick"], flows_of(answer)["culled"]) == (6100, culled)


def test_a_released_species_is_put_down_to_its_release(reef):
    reef.step(30)
    [first, *_] = reef.release(reef.genome(reef.creatures["id"][0]) | {"name": "Alpha"}, 80)
    species = int(reef.creatures.where(reef.creatures["id"] == first)["species"][0])
    reef.step(60)
    answer = reef.ask("why", species=species)
    assert (answer["population"][0], flows_of(answer)["released"], main_act(answer)["tick"]) == (0, 80, 6030)


def test_left_alone_a_species_is_accounted_for_and_its_hunter_can_be_tested(reef):
    prey = reef.ask("list-species")["species"][0]["id"]
    answer = reef.ask("why", species=prey, start=5500, end=6000)
    before, after = answer["population"]
    gains = {name: count if name == "born" else -count for name, count in flows_of(answer).items()}
    assert (answer["acts"], sum(gains.values())) == ([], after - before)
    assert answer["cause"] == "fluctuation"
    assert max(map(abs, answer["twins"])) >= abs(after - before)
    assert sum(share for food, share in answer["ate"].items() if "plants" in food) > 0.9
    suspect = answer["suspects"][0]
    assert answer["eatenBy"][suspect["name"]] == suspect["share"]

    # A hunter cannot do without its prey.
    test = reef.ask("without", species=suspect["species"], other=prey, start=5500, end=6000)
    assert test["effect"] > test["margin"] > 0
    with pytest.raises(InputError, match="another than"):
        reef.ask("without", species=prey, other=prey)


def test_a_loaded_world_is_regrown_and_one_that_cannot_be_says_so(tmp_path, monkeypatch):
    world = World("reef", 1, scale=0.3)
    world.step(600)
    world.set_rules({GROWTH: 0})
    world.step(300)
    world.save(tmp_path / "world")
    loaded, answer = World.load(tmp_path / "world"), world.ask("why", start=600)
    assert main_act(answer)["tick"] == 600
    assert loaded.ask("why", start=600) == copy.deepcopy(world).ask("why", start=600) == answer

    loaded._sim.edit_log.first_seed = 2
    assert "does not repeat its past" in loaded.ask("why", start=600)["story"][-1]
    loaded._sim.edit_log.since = 900
    untold = loaded.ask("why", start=600)
    assert (untold["cause"], untold["population"]) == ("unknown", answer["population"])
    assert untold["story"][-1] == "I cannot tell why: that is older than the timeline, so it cannot be replayed."
    monkeypatch.setattr(causes, "BUDGET", 1000)
    assert "shorter span" in world.ask("why", start=600)["story"][-1]
    assert world.ask("why", start=600, seeds=3)["seeds"] == 3


def test_bad_questions_are_refused(reef):
    assert World(scale=0.3).ask("why")["story"][0].startswith("At tick 0 the population stayed at")
    for question, words in [
        ({"species": 999}, "no species 999"),
        ({"start": 7000, "end": 8000}, "reaches from tick 0 to 6,000"),
        ({"start": 90, "end": 50}, "not from 90 to 50"),
    ]:
        with pytest.raises(InputError, match=words):
            reef.ask("why", **question)


def test_edits_are_grouped_as_they_were_meant():
    def grouped(*edits):
        return [act.places for act in acts_in([Logged.of(tick, edit, "") for tick, edit in edits], 0)]

    cut, worth, sow = SetRules(rules={GROWTH: 1}), SetRules(rules={"food.energy": 9}), Sow(x=0, y=0)
    assert grouped((0, cut), (0, worth), (90, cut), (300, cut)) == [[0, 2], [1], [3]]
    assert grouped((0, Cull(guild="hunters")), (0, Cull(guild="grazers")), (1, Name(of="species", id=1, text="x"))) == [
        [0],
        [1],
    ]
    many = grouped((0, cut), *((200 * turn, sow) for turn in range(1, 20)))
    assert (len(many), many[0], sum(many, [])) == (MOST_ACTS, [0], list(range(20)))  # noqa: RUF017


@pytest.mark.parametrize(
    ("change", "split", "effects", "twins", "expected"),
    [
        (-100, 0, [[-2, -98], [3, -103], [0, -99], [1, -95]], [4, -3, 0, 2], (1, "intervention")),
        (-100, 0, [[-40, -60], [-60, -45], [-55, -40], [-45, -56]], [4, -3, 0, 2], (1, "unknown")),
        (-30, 0, [[-180], [-170], [-200], [-190]], [150, 140, 180, 160], (0, "intervention")),
        (-100, 90, [[], [], [], []], [-9, -12, -8, -11], (SPLIT, "split")),
        (-100, 0, [[], [], [], []], [-90, -110, -95, -102], (ITSELF, "own dynamics")),
        (-20, 0, [[1], [-2], [0], [2]], [25, -30, 4, -11], (ITSELF, "fluctuation")),
        (-100, 0, [[], [], [], []], [25, -30, 4, -11], (ITSELF, "unknown")),
    ],
)
def test_the_verdict_claims_only_what_the_runs_show(change, split, effects, twins, expected):
    verdict = judge(change, split, np.array(effects, float), np.array(twins))
    assert (verdict.main, verdict.cause) == expected


def test_the_scoring_agrees_on_a_few_histories(monkeypatch):
    monkeypatch.setattr(planted, "HISTORIES", 3)
    monkeypatch.setattr(planted, "TRUE_SEEDS", (4,))
    score = planted.causes(1, 2000, "reef")
    assert (score["histories"], score["sure and wrong"]) == (3, 0)
    assert score["of those, right"] == score["caused by an act"] > 0


def test_each_link_of_the_web_is_told_alike_from_both_ends(reef):
    reef.apply("cull", x=0, y=0, radius=200)
    web, snapshot = reef.ask("food-web"), reef.snapshot()
    rows = {row["id"]: row for row in web["species"]}
    eats = {(link["id"], id, link["energy"]) for id, row in rows.items() for link in row["eats"] if link["id"] in rows}
    assert eats == {(id, link["id"], link["energy"]) for id, row in rows.items() for link in row["eatenBy"]}
    assert any(prey == eater for prey, eater, _ in eats)
    eaten = {food for each in reef.ask("species")["species"] if each["count"] for food, _ in each["meals"]}
    for id in eaten & rows.keys():
        assert sum(link["share"] for link in rows[id]["eatenBy"]) > 0.9
    for guild in ("grazers", "hunters"):
        assert sum(row["members"][guild] for row in rows.values()) + web["unnamed"][guild] == snapshot[guild]


def test_the_history_comes_in_samples(reef):
    samples = reef.ask("history", start=1000, end=2000, columns=["pop", "births"], samples=3)
    rows = reef.history.where(np.isin(reef.history["tick"], [1000, 1500, 2000]))
    assert samples == {name: rows[name].tolist() for name in ("tick", "pop", "births")}
    with pytest.raises(InputError, match="did you mean births"):
        reef.ask("history", columns=["birth"])
