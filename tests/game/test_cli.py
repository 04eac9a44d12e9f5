import json

import pytest

from tests.helpers import terrarium


def play(*arguments):
    run = terrarium("game", *arguments)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def test_a_whole_attempt_with_no_server():
    assert play("list")[0]["id"] == "bloom"
    assert "tutorial" in play("show", "bloom")["brief"]
    play("start", "bloom")
    assert play("experiment", "--set", "food.energy=50", "--ticks", 500, "--seed", 2)["budget"]["spent"] == 500
    assert play("status")["attempt"]["remaining"] == 34_500
    assert play("score", "--config", '{"food.spawnPerTick": 8}')["reward"] == 72
    assert play("wallet") == {"tokens": 72, "best": {"bloom": 72}}


def test_the_ladder_and_a_story():
    ref = play("ladder")["frontier"][0]["ref"]
    assert play("start", ref)["ranked"]
    trial = play("experiment", "--ticks", 200, "--every", 100, "--fields", "pop,food")
    assert [list(sample) for sample in trial["trajectory"]] == [["tick", "pop", "food"]] * 2
    assert play("abandon")["rating"]["after"] == play("leaderboard", "--by", "rating")["leaderboard"][0]["rating"]
    told = terrarium("game", "story", "--set", "food.energy=60", "--counterfactual", "food.energy", "--ticks", 100)
    assert "food.energy at 40 instead of 60" in told.stdout


def test_a_recipe_file_reads_the_same_however_it_was_saved(tmp_path):
    recipe = json.dumps({"config": {"food.energy": 45}, "founders": [{"count": 50, "diet": 0}]}, indent=1)
    results = [play("experiment", "--ticks", 60, "--recipe", recipe)]
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / "a.json").write_text(recipe, encoding, newline="\r\n")
        results.append(play("experiment", "--ticks", 60, "--recipe", f"@{tmp_path / 'a.json'}"))
    assert results[0] == results[1] == results[2]
    assert (results[0]["trajectory"][0]["pop"], results[0]["trajectory"][0]["avgDiet"]) == (50, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("experiment --config {oops", "--config is not valid JSON"),
        ("experiment --recipe @nowhere.json", "No such file"),
        ("score --challenge bloom --recipe []", "JSON object"),
        ("guess --knob food.energy --value 3", "open attempt"),
        ("match --a []", "founders"),
    ],
)
def test_bad_input_exits_2(arguments, cause):
    run = terrarium("game", *arguments.split())
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr
