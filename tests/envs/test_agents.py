"""Agents' files, in real Python and Node processes."""

import contextlib
import json
import os
import shutil

import pytest

from terrarium import InputError
from terrarium.envs.agent_process import AwayTeam
from terrarium.habitats.survival.match import InProcessTeam, Match, example
from terrarium.habitats.survival.settings import make_settings
from tests.helpers import ROOT, terrarium

EXAMPLES = ROOT / "examples"
needs_node = pytest.mark.skipif(not (shutil.which("node") or os.environ.get("CI")), reason="It needs Node")

PYTHON = """import asyncio, os, sys, time
class Agent:
    def __init__(self, id): self.id = id
    {kind} act(self, observation, reward, tick):
        if self.id == 1 and tick == 2:
            {deed}
        return 0
def create_agent(id, seed, observation_shape): return Agent(id)
"""
JAVASCRIPT = """export const createAgent = ({{ id }}) => ({{
  {kind} act({{ tick }}) {{
    if (id === 1 && tick === 2) {{ {deed} }}
    return 0;
  }},
}});
"""


def played(teams, env="island-v1", seed=0, **settings):
    match = Match(make_settings(env, settings), seed, teams)
    while not match.state["done"]:
        match.play(match.choose())
    return match.result()


@contextlib.contextmanager
def away(path, timeout=60):
    with contextlib.closing(AwayTeam(str(path), timeout)) as team:
        team.load()
        yield team


def complaint(path, source, hangs=False, encoding="utf-8"):
    path.write_text(source, encoding)
    with pytest.raises(InputError) as caught, away(path, 0.7 if hangs else 60) as team:
        played([team], players=3)
    return str(caught.value).replace(f"{path.parent}{os.sep}", "")


@pytest.mark.parametrize(
    ("kind", "deed", "expected"),
    [
        ("def", "1 / 0", "failed in act() at tick 2: ZeroDivisionError: division by zero (mine.py, line 6)."),
        ("async def", "sys.exit(3)", "failed in act() at tick 2: SystemExit: 3 (mine.py, line 6)."),
        ("def", "os._exit(7)", "crashed in act() at tick 2: its process ended with exit code 7."),
        ("def", "time.sleep(999)", "hung in act() at tick 2: no answer came in 0.7 s"),
        ("async def", "time.sleep(999)", "hung in act() at tick 2"),
        ("async def", "await asyncio.sleep(999)", "hung in act() at tick 2"),
        ("def", "return 'north'", "broke the rules in act() at tick 2: it must choose 0 (wait), 1 (north)"),
        ("def", "return {1}", "failed in act() at tick 2: it returned {1}, which is not a number"),
        ("def", "return 'x' * 10**6", "failed in act() at tick 2: it returned 1,000,002 characters"),
    ],
)
def test_a_python_agent_that_goes_wrong_is_named(tmp_path, kind, deed, expected):
    said = complaint(tmp_path / "mine.py", PYTHON.format(kind=kind, deed=deed), "hung" in expected)
    assert said.startswith(f"mine.py, as player 1, {expected}")


def test_an_agent_that_fails_may_still_save_what_it_has_learnt(tmp_path):
    saving = "import atexit, pathlib\natexit.register(pathlib.Path(__file__ + '.learnt').touch)\n"
    complaint(tmp_path / "mine.py", saving + PYTHON.format(kind="def", deed="1 / 0"))
    assert (tmp_path / "mine.py.learnt").exists()


@needs_node
@pytest.mark.parametrize(
    ("kind", "deed", "expected"),
    [
        ("async", "throw new Error('no\\nluck');", "failed in act() at tick 2: Error: no luck (mine.mjs, line 3)."),
        ("", "for (;;);", "hung in act() at tick 2"),
        ("", "process.exit(0);", "crashed in act() at tick 2: its process ended with exit code 0."),
        ("", "return;", "failed in act() at tick 2: it returned undefined"),
    ],
)
def test_a_javascript_agent_that_goes_wrong_is_named(tmp_path, kind, deed, expected):
    said = complaint(tmp_path / "mine.mjs", JAVASCRIPT.format(kind=kind, deed=deed), "hung" in expected)
    assert said.startswith(f"mine.mjs, as player 1, {expected}")


SPINNERS = {
    "mine.py": """import asyncio
class Agent:
    def __init__(self, id): self.id = id
    async def spin(self):
        while self.id == 1: pass
    async def act(self, observation, reward, tick):
        await asyncio.wait_for(self.spin(), 999)
        await asyncio.sleep(0.05)
        return 0
def create_agent(id, seed, observation_shape): return Agent(id)
""",
    "mine.mjs": """const sleep = (time) => new Promise((wake) => setTimeout(wake, time));
export const createAgent = ({ id }) => ({
  async act() {
    await sleep(id === 1 ? 0 : 300);
    while (id === 1) await null;
    return 0;
  },
});
""",
}


@pytest.mark.parametrize("name", ["mine.py", pytest.param("mine.mjs", marks=needs_node)])
def test_those_who_wait_behind_a_spinning_agent_are_not_blamed(tmp_path, name):
    assert complaint(tmp_path / name, SPINNERS[name], hangs=True).startswith(f"{name}, as player 1, hung in act()")


NAMERS = {
    "mine.py": "def create_agent(id, seed, observation_shape): raise KeyError('Zoë')",
    "mine.mjs": "export const createAgent = () => { throw new Error('Zoë'); };",
}


@pytest.mark.parametrize("name", ["mine.py", pytest.param("mine.mjs", marks=needs_node)])
def test_a_file_s_letters_are_read_rightly_or_refused(tmp_path, name):
    for encoding in ("utf-8", "utf-8-sig", "utf-16-be", "utf-16"):
        mark = "\ufeff" * (encoding == "utf-16-be")
        assert "Zoë" in complaint(tmp_path / name, mark + NAMERS[name], encoding=encoding)
    assert "utf-8" in complaint(tmp_path / name, NAMERS[name], encoding="cp1252").lower()


def test_a_python_file_may_declare_its_encoding(tmp_path):
    assert "Zoë" in complaint(tmp_path / "mine.py", "# coding: cp1252\n" + NAMERS["mine.py"], encoding="cp1252")


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("mine.py", "def (", "mine.py failed while loading: SyntaxError: invalid syntax (mine.py, line 1)."),
        ("mine.py", "", "mine.py failed while loading: it must define create_agent(id, seed, observation_shape)."),
        ("mine.py", PYTHON.format(kind="def", deed="pass"), "as player 0, failed in vote() at tick 8: the Agent from"),
        ("mine.txt", "", "An agent is a .py or .mjs file"),
    ],
)
def test_a_file_that_is_not_an_agent_is_named(tmp_path, name, source, expected):
    assert expected in complaint(tmp_path / name, source)


def test_async_agents_think_at_the_same_time_and_may_answer_in_numpy(tmp_path):
    (tmp_path / "beside.py").write_text("import asyncio\nbarrier = asyncio.Barrier(3)")
    (tmp_path / "mine.py").write_text("""import numpy, beside
class Agent:
    async def act(self, observation, reward, tick):
        await beside.barrier.wait()
        return numpy.argmax([1, 0])
async def create_agent(id, seed, observation_shape):
    assert observation_shape == (5, 5, 5)
    return Agent()
""")
    with away(tmp_path / "mine.py") as team:
        assert played([team], "legacy-v1", players=3, horizon=5)["returns"] == [5, 5, 5]


@pytest.mark.parametrize("name", ["greedy_agent.py", pytest.param("greedy_agent.mjs", marks=needs_node)])
def test_the_greedy_examples_outlive_random_ones_however_they_are_saved(tmp_path, name):
    retyped = tmp_path / name.upper()
    retyped.write_text((EXAMPLES / name).read_text("utf-8"), "utf-16", newline="\r\n")
    with away(EXAMPLES / name) as clean, away(retyped) as other:
        returns, same = (played([team, InProcessTeam("random")], "survival-v2")["returns"] for team in (clean, other))
    assert returns == same
    assert sum(returns[::2]) > 1.5 * sum(returns[1::2])


def test_the_learning_example_outlives_a_random_one():
    with away(EXAMPLES / "learning_agent.py") as team:
        returns = [played([team, InProcessTeam("random")], "legacy-v1", seed)["returns"] for seed in range(4)][-1]
    assert sum(returns[::2]) > 1.5 * sum(returns[1::2])


@pytest.mark.parametrize("env", ["survival-v2", "island-v1", "social-v1"])
def test_each_learner_is_told_its_own_story_and_no_other(env):
    pupils = []

    class Pupil:
        def __init__(self, id, seed, shape):
            self.seed, self.own, self.calls, self.lessons = seed, example("random")(id, seed, shape), [], []
            pupils.append(self)

        def act(self, observation, reward, tick):
            assert not self.lessons or self.lessons[-1]["next_observation"] == observation
            self.calls.append(self.own.act(observation, reward, tick))
            return self.calls[-1]

        def vote(self, candidates, councils):
            assert all(("votes" in council) == (env == "island-v1") for council in councils)
            self.calls.append(self.own.vote(candidates, councils))
            return self.calls[-1]

        def learn(self, transition):
            self.lessons.append(transition)

    result = played([InProcessTeam("pupil", Pupil)], env, players=4)
    assert len({result["seed"], *(pupil.seed for pupil in pupils)}) == 5
    for pupil, earned in zip(pupils, result["returns"], strict=True):
        assert [lesson["action"] for lesson in pupil.lessons] == pupil.calls
        assert [lesson["done"] for lesson in pupil.lessons] == [False] * (len(pupil.calls) - 1) + [True]
        assert sum(lesson["reward"] for lesson in pupil.lessons) == earned


@needs_node
def test_the_command_prints_json_alone_whatever_agents_print(tmp_path):
    noise = "print('from Python', end=''); os.write(1, b'\\x1e[raw\\n')"
    (tmp_path / "a.py").write_text(
        PYTHON.replace("== 1", "== 0").format(kind="def", deed=noise) + "import atexit; atexit.register(print, 'saved')"
    )
    noise = "console.log('from Node'); (await import('node:fs')).writeSync(1, 'unended');"
    (tmp_path / "b.mjs").write_text(JAVASCRIPT.format(kind="async", deed=noise))
    flags = "--env legacy-v1 --agent a.py --agent b.mjs --agent greedy --seed 5 --episodes 2 --set players=3 --json"
    run = terrarium("agent", *flags.split(), cwd=tmp_path)
    first, second = map(json.loads, run.stdout.splitlines())
    assert all(words in run.stderr for words in ("from Python", "[raw", "from Node", "unended", "saved"))
    assert (first["env"], first["version"], first["config"]["players"]) == ("legacy-v1", 1, 3)
    assert (first["seed"], second["seed"], second["episode"], first["agents"]) == (5, 6, 2, ["a.py", "b.mjs", "greedy"])
    assert first["agentSeed"] != second["agentSeed"]


def test_the_command_reports_in_words_and_refuses_in_a_sentence(tmp_path):
    run = terrarium("agent", "--env", "social-v1", "--agent", EXAMPLES / "greedy_agent.py", "--seed", 1)
    expected = played([InProcessTeam("greedy")], "social-v1", 1)
    heading = "Episode 1: social-v1, seed 1, agent seed {agentSeed}, 140 steps, won by player {winner}"
    assert run.stdout.splitlines()[:2] == [heading.format(**expected), "  players=8 rounds=4"]
    run = terrarium("agent", "--env", "island-v1", "--agent", "gready", "--json", cwd=tmp_path)
    assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (2, "", 1)
    assert "random and greedy" in run.stderr
