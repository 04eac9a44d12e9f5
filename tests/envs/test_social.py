import json
import random

import pytest

from terrarium import InputError
from terrarium.envs import Environment


class Table:
    """Plays a script. Those whose turn comes in between pass."""

    def __init__(self, players=6, rounds=16, seed=0):
        self.env = Environment("social-v1", seed, players=players, rounds=rounds)
        self.state, self.past = self.env.reset(), []

    def step(self, action):
        self.state = self.env.step(action)
        self.past.append(self.state)

    def turn_of(self, player):
        while self.state["active"] != [player]:
            self.step({"type": "pass"})
        return self.view(player)["legal_actions"]

    def do(self, player, type, target=None, **text):
        self.turn_of(player)
        self.step({player: {"type": type, "target": target, **text}})

    def gather(self, *members):
        for count, guest in enumerate(members[1:], 1):
            self.do(guest, "request", members[0])
            for member in members[:count]:
                self.do(member, "admit", guest)
        return self

    def to_council(self):
        while self.state["phase"] == "talk":
            self.step({"type": "pass"})

    def view(self, player):
        return self.state["observations"][player]

    def members(self, player):
        return (self.view(player)["conversation"] or {"members": [player]})["members"]


def test_an_invitation_is_accepted_or_declined():
    table = Table()
    table.do(0, "invite", 1)
    table.do(2, "invite", 1)
    assert table.view(1)["invitations"] == [{"from": 0, "to": 1}, {"from": 2, "to": 1}]
    table.do(1, "join", 0)
    assert table.members(0) == table.members(1) == [0, 1]
    with pytest.raises(InputError, match="Player 1 cannot join now"):
        table.do(1, "join", 2)
    table.do(1, "decline")
    table.do(1, "leave")
    assert (table.view(2)["invitations"], table.view(0)["conversation"]) == ([], None)


def test_admission_is_unanimous_even_for_a_guest():
    table = Table().gather(0, 1)
    table.do(0, "invite", 2)
    table.do(2, "join", 0)
    assert (table.members(2), table.view(1)["requests"]) == ([2], [{"from": 2, "to": 0, "admitted": [0]}])
    table.do(1, "deny", 2)
    assert (table.members(2), table.view(2)["requests"]) == ([2], [])
    table.do(2, "request", 1)
    table.do(1, "admit", 2)
    assert table.members(2) == [2]
    table.do(0, "admit", 2)
    assert table.members(2) == [0, 1, 2]


@pytest.mark.parametrize(("size", "needed"), [(3, 2), (4, 2), (5, 3), (6, 3)])
def test_exclusion_takes_a_strict_majority_of_the_others(size, needed):
    table = Table().gather(*range(size))
    table.do(1, "propose exclusion", 0)
    assert "reject" not in [action["type"] for action in table.turn_of(0)]
    for member in range(2, needed + 1):
        assert 0 in table.members(1)
        table.do(member, "agree", 0)
    assert table.view(1)["conversation"] == {"members": list(range(1, size)), "excluded": [0]}


def test_a_pair_cannot_exclude_and_a_rejected_proposal_falls():
    table = Table().gather(0, 1)
    with pytest.raises(InputError, match="cannot propose_exclusion now"):
        table.do(0, "propose_exclusion", 1)
    table = Table().gather(0, 1, 2)
    table.do(1, "propose_exclusion", 0)
    table.do(2, "reject")
    assert (table.members(0), table.view(0)["proposals"]) == ([0, 1, 2], [])


def test_exclusion_is_final_until_the_vote_dissolves_every_group():
    table = Table().gather(0, 1, 2)
    table.do(1, "propose_exclusion", 0)
    table.do(2, "agree")
    assert {"type": "request", "target": 1} not in table.turn_of(0)
    assert {"type": "invite", "target": 0} not in table.turn_of(1)
    table.do(3, "request", 1)
    table.do(1, "admit")
    table.do(2, "admit")
    table.do(0, "request", 3)  # it cannot know that 3 has joined them
    assert (table.members(3), table.view(3)["requests"]) == ([1, 2, 3], [])
    table.to_council()
    table.state = table.env.vote([5, 5, 5, 5, 5, 0])
    assert [table.members(player) for player in range(5)] == [[0], [1], [2], [3], [4]]
    assert table.gather(1, 0).members(0) == [0, 1]


def test_only_those_present_hear():
    table = Table().gather(0, 1)
    table.do(0, "say", text="before")
    table.do(2, "request", 0)
    table.do(0, "admit")
    table.do(1, "admit")
    table.do(0, "say", text="é" * 180)
    table.do(1, "leave")
    table.do(0, "say", text="after")
    heard = [[line["text"][:6] for line in table.view(player)["heard"]] for player in range(4)]
    assert heard == [["before", "éééééé", "after"], ["before", "éééééé"], ["éééééé", "after"], []]


@pytest.mark.parametrize(
    ("action", "complaint"),
    [
        ({"type": "say", "text": "x" * 181}, "at most 180 characters, not 181"),
        ({"type": "say", "text": " "}, "text of 1 to 180"),
        ({"type": "shout"}, "type from pass, say"),
        ({"type": "invite", "target": 1}, r"target from \[2, 3, 4, 5\], not 1"),
        ({"type": "invite", "target": 2, "text": "psst"}, "'text' with invite"),
        ("pass", "a dict such as"),
    ],
)
def test_a_refused_action_changes_nothing(action, complaint):
    table = Table().gather(0, 1)
    table.turn_of(0)
    before = table.env.frame()
    with pytest.raises(InputError, match=complaint):
        table.env.step([action, *[None] * 5])
    with pytest.raises(InputError, match="Player 1 must wait for player 0's turn"):
        table.env.step([{"type": "pass"}] * 6)
    assert table.env.frame() == before


def test_an_outsider_cannot_tell_two_histories_apart():
    """In one, five players meet, talk and exclude. In the other they pass, and cast each other's ballots."""
    busy, idle = Table(), Table()
    busy.gather(0, 1, 2).gather(3, 4)
    busy.do(0, "say", text="Vote out 5.")
    busy.do(3, "invite", 0)
    busy.do(1, "propose_exclusion", 2)
    busy.do(0, "agree")
    busy.do(2, "request", 3)
    busy.to_council()
    idle.to_council()
    assert [state["observations"][5] for state in busy.past] == [state["observations"][5] for state in idle.past]
    one, other = busy.env.vote([1, 0, 0, 0, 1, 0]), idle.env.vote([1, 0, 1, 0, 0, 0])
    assert (one["observations"][5], one["councils"]) == (other["observations"][5], other["councils"])


def test_random_games_keep_every_promise():
    chance, played = random.Random(0), set()
    for seed in range(6):
        env = Environment("social-v1", seed, players=6, rounds=10 if seed else 4)
        state, audiences, turns = env.reset(), {}, []
        while not state["done"]:
            living = [view["id"] for view in state["observations"] if view]
            if state["phase"] == "council":
                assert sorted(turns) == sorted(living * env.config["rounds"])
                state, turns = env.vote({one: chance.choice([k for k in living if k != one]) for one in living}), []
                continue
            [player] = state["active"]
            view = state["observations"][player]
            eager = ("admit", "join", "agree", "reject", "propose_exclusion")
            legal = view["legal_actions"]
            [action] = chance.choices(legal, [8 if each["type"] in eager else 1 for each in legal])
            if action["type"] == "say":
                action = action | {"text": f"secret {state['tick']}."}
                audiences[action["text"]] = view["conversation"]["members"]
            state = env.step(action)
            turns.append(player)
            played.add(action["type"])
            circles = env.frame()["conversations"]
            talking = [member for circle in circles for member in circle["members"]]
            assert len(talking) == len(set(talking))
            assert not any(set(circle["members"]) & set(circle["excluded"]) for circle in circles)
            for one in living:
                text = json.dumps(state["observations"][one])
                assert all((words in text) == (one in present) for words, present in audiences.items())
                assert "votes" not in text
        assert state["rewards"] == [player == state["winner"] for player in range(6)]
        assert (state["terminated"], state["truncated"], len(state["councils"])) == ([True] * 6, [False] * 6, 5)
    assert len(played) == 12
