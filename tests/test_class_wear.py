"""Pupils, a teacher, the network and the disk act at random on a real class server. Nothing that was saved is lost.

`CLASS_SEEDS=1-40 ./run.sh test tests/test_class_wear.py` is the long form.
"""

import contextlib
import functools
import os
import random
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from terrarium.cli.options import parse_seeds
from terrarium.evidence.live import serving
from terrarium.habitats.evolution.measures import MEASURES, sample
from terrarium.lessons.shelf import lesson_named
from tests.test_class import Class, limit_files, unpack

ACTS = 260
TICKS = 300  # of the lesson


@dataclass
class Tab:
    """It keeps answers as the page does. Every word is typed once, so each can be looked for."""

    token: str
    writer: str
    me: dict
    drafts: dict = field(default_factory=dict)  # by hand-out and question
    changes: int = 0

    def shown(self, question):
        return self.drafts.get((self.me["handout"], question)) or self.me["answers"][question]


class School:
    def __init__(self, data, seed, stack):
        self.random = random.Random(seed)
        self.start = lambda: Class(stack.enter_context(serving(data, teaching=True)))
        self.room = self.start()
        self.full = False
        self.names = {}  # by token
        self.tabs = []
        self.in_flight = []  # requests that the network has yet to deliver
        self.saved = set()  # a name, a hand-out, a column and a word
        self.deleted = set()  # words that a pupil saw, and took out
        self.finished = {}  # the group, by name, hand-out and attempt
        self.handouts = 0
        self.done = Counter()

    def attempt(self, token, method, path, body=None):
        """Only a full disk may refuse."""
        response = self.room.request(token, method, f"/api/class{path}", body)
        assert response.status_code in (200, *[507] * self.full), response.text
        self.done["refusal"] += response.status_code == 507
        return response.json() if response.status_code == 200 else None

    def teach(self, method, path, body=None):
        return self.attempt(self.room.server.token, method, path, body)

    def look(self, token):
        me = self.room.me(token)
        assert (me["name"], me["handout"]) == (self.names[token], self.handouts)
        if me["finished"]:
            self.finished[me["name"], me["handout"], me["attempt"]] = me["group"]
        return me

    # The acts.

    def join(self):
        name = f"Pupil {len(self.names)}"  # so a refused one is asked for again
        if len(self.names) < 5 and (
            joined := self.attempt(None, "POST", "/join", {"code": self.room.code, "name": name})
        ):
            self.names[joined["token"]] = name
            self.open_tab(joined["token"])

    def open_tab(self, token=None):
        token = token or self.random.choice(list(self.names))
        self.tabs.append(Tab(token, f"{len(self.tabs):016}", self.look(token)))

    def refresh(self):
        tab = self.random.choice(self.tabs)
        tab.me = self.look(tab.token)

    def type(self):
        tab, question = self.random.choice(self.tabs), self.random.choice([1, 1, 2])
        shown = tab.shown(question)
        words = shown["text"].split()
        if words and self.random.random() < 0.2:
            self.deleted.add(words.pop(0))
        tab.changes += 1
        text = " ".join([*words, f"w{int(tab.writer)}.{tab.changes}"])
        draft = {"handout": tab.me["handout"], "question": question, "writer": tab.writer, "text": text}
        tab.drafts[draft["handout"], question] = draft | {"clock": shown["clock"] | {tab.writer: tab.changes}}
        if self.random.random() < 0.6:
            self.send(tab)

    def send(self, tab=None, losses=0.2):
        tab = tab or self.random.choice(self.tabs)
        for (handout, question), draft in list(tab.drafts.items()):
            if self.random.random() < losses:  # the page gives up on it, and yet it may arrive
                self.in_flight.append((tab.token, draft))
            elif answer := self.attempt(tab.token, "POST", "/answers", draft):
                self.saved |= {(self.names[tab.token], handout, f"answer{question}", w) for w in draft["text"].split()}
                self.done["late answer"] += handout < self.handouts
                self.done["two at once"] += "\n" in answer["text"]
                del tab.drafts[handout, question]
                if handout == tab.me["handout"]:
                    tab.me["answers"][question] = answer

    def deliver(self):
        if self.in_flight:
            token, draft = self.in_flight.pop(self.random.randrange(len(self.in_flight)))
            self.attempt(token, "POST", "/answers", draft)

    def run(self):
        token = self.random.choice(list(self.names))
        me, choice = self.look(token), self.random.choice(["Lean", "Rich"])
        writer = "p" * 16
        draft = {"handout": me["handout"], "question": 0, "writer": writer, "clock": {writer: 1}, "text": choice}
        if me["answers"][0]["text"]:
            self.room.request(token, "POST", "/api/class/answers", draft | {"clock": {writer: 2}})  # second thoughts
        elif self.attempt(token, "POST", "/answers", draft):
            self.saved.add((me["name"], me["handout"], "prediction", choice))
        else:
            return
        left = TICKS - self.room.step(token, 0)[0]
        self.room.step(token, min(self.random.choice([130, TICKS, TICKS]), left) if left > 0 else 1000)
        self.look(token)

    def start_again(self):
        self.attempt(self.random.choice(list(self.names)), "POST", "/again")

    def regroup(self):
        me = self.look(self.random.choice(list(self.names)))
        self.teach("PATCH", f"/pupils/{me['id']}", {"group": int(me["group"] == "Lean")})

    def hand_out(self):
        self.handouts += self.teach("POST", "/handout", {"lesson": "small"}) is not None

    def fill_disk(self):
        """With room for nothing, for answers, for results too, or for all but worlds."""
        self.full = not self.full
        limit_files(self.room.server, *[self.random.choice([0, 400, 1500, 6000])] * self.full)

    def restart(self):
        process = self.room.server.process
        self.random.choice([process.kill, process.kill, process.terminate])()
        process.wait()
        self.room = self.start()
        self.full = False

    def play(self):
        for act in (self.hand_out, self.join, self.join):
            act()
        weights = {self.type: 14, self.run: 8, self.refresh: 6, self.send: 4, self.deliver: 2, self.fill_disk: 3}
        weights |= {self.join: 2, self.open_tab: 1, self.start_again: 2, self.regroup: 2, self.hand_out: 1}
        acts = self.random.choices(list(weights), list(weights.values()), k=ACTS) + [self.restart] * 2
        self.random.shuffle(acts)
        for act in acts:
            act()
        limit_files(self.room.server)
        self.full = False
        for tab in self.tabs:
            self.send(tab, losses=0)
        self.room.server.process.kill()
        self.room.server.process.wait()
        self.room = self.start()


@functools.cache
def true_run(group, seed):
    """Its plants and creatures at each sample, with no class around it."""
    with tempfile.TemporaryDirectory() as data:
        unpack(data, "lessons")
        lesson = lesson_named(Path(data), "small")
    sim, rows = lesson.create(next(each for each in lesson.groups if each.name == group), seed), []
    while sim.tick <= TICKS:
        measures = dict(zip(MEASURES, sample(sim), strict=True))
        rows.append((sim.tick, measures["plants"], measures["creatures"]))
        sim.step(100)
    return rows


@pytest.mark.parametrize("seed", parse_seeds(os.environ.get("CLASS_SEEDS", "1")))
def test_every_saved_answer_and_finished_run_is_in_the_csv_under_its_group(seed, data_folder):
    unpack(data_folder, "lessons")
    with contextlib.ExitStack() as stack:
        school = School(data_folder, seed, stack)
        school.play()
        rows = [row for row in school.room.rows() if row["handout"] != "0"]
        assert [each["name"] for each in school.room.teach("GET")["pupils"]] == list(school.names.values())
    print(school.done, len(school.saved), "words,", len(school.finished), "finished runs")
    assert school.saved
    assert school.finished

    sheets = {(row["pupil"], int(row["handout"])): row for row in rows}
    for name, handout, column, word in school.saved:
        assert word in sheets[name, handout][column].split() or word in school.deleted

    attempts = {}
    for row in rows:
        whose = row["pupil"], int(row["handout"]), row["group"], int(row["seed"]), row["attempt"], row["finished"]
        attempts.setdefault(whose, []).append((int(row["tick"]), float(row["plants"]), float(row["creatures"])))
    for (_, _, group, luck, _, finished), samples in attempts.items():
        assert samples == true_run(group, luck)[: None if finished == "1" else len(samples)]
    told = Counter((name, handout, group) for (name, handout, _), group in school.finished.items())
    assert told <= Counter(whose[:3] for whose in attempts if whose[-1] == "1")
