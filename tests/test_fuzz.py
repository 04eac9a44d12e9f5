"""Nonsense for every world: a command or save is refused with a sentence, or leaves a world that runs and saves."""

import contextlib
import copy
import io
import json
import random

import msgpack
import numpy as np
import pytest

from terrarium import InputError, saves
from terrarium.common.commands import Change, Query, parse_command
from terrarium.habitats import HOME, WORLDS, kind_of
from terrarium.habitats.evolution.habitat import Evolution
from terrarium.live.habitat import Halt, ViewCommand
from terrarium.sim.brain.genome import to_document
from terrarium.sim.control import interventions
from tests.helpers import FIXTURES, world

pytestmark = pytest.mark.bounds

NUMBERS = [0, 1, 1, 2, 3, 8, 9, 30, 64, -1, 0.5, -0.0, 1e-300, 255, 2**31, -(2**31), 2**53, 2**70, 1e308, np.nan]
WORDS = ["", " ", "x", "o!", "3o$o", "B3/S23", "<b>", "../x", "\ud800", "\0", "é" * 300]
JUNK = [*NUMBERS, *WORDS, None, True, False, [], {}, [[1, 2]], [[-1, 10**6]], [None], {"food.energy": 0}, {"diet": 2}]
SMALL = {"scale": 0.4, "width": 9, "height": 70}  # what a new world may be, so that the test stays quick


def first_world(name):
    return Evolution(world("wild", scale=0.3)) if name == HOME else kind_of(name).fresh()


def exercise(kind, habitat, encoder):
    with contextlib.suppress(Halt):
        habitat.step(3)
    msgpack.packb(encoder.frame(habitat.view({encoder.interest})), unicode_errors="replace")
    json.dumps(habitat.status(), allow_nan=False)


def reopened(kind, save):
    saves.write_stream(save, file := io.BytesIO())
    return kind.opener(saves.read_stream(file))()


def damaged(document, chance):
    """A copy with one value, at any depth, replaced or gone."""
    holder = node = {"": copy.deepcopy(document)}
    key = ""
    while isinstance(node[key], dict | list) and len(node[key]) and (key == "" or chance.random() < 0.9):
        node = node[key]
        key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if isinstance(array := node[key], np.ndarray) and array.size and chance.random() < 0.8:
        array.flat[chance.randrange(array.size)] = np.array(
            chance.choice([0, 1, -1, 7, 200, 2**15, 2**31, 2**62])
        ).astype(array.dtype)
    elif chance.random() < 0.8:
        node[key] = chance.choice(JUNK)
    else:
        del node[key]
    return holder[""]


def plausible(schema, chance):
    schema = chance.choice(schema.get("anyOf", [schema]))
    if "enum" in schema:
        return chance.choice(schema["enum"])
    bounds = [schema[end] for end in ("minimum", "maximum") if end in schema]
    kinds = {
        "integer": NUMBERS[:9] + bounds,
        "number": NUMBERS[:13] + bounds,
        "boolean": [True, False],
        "string": WORDS,
    }
    return chance.choice(kinds.get(schema.get("type"), JUNK) if chance.random() < 0.9 else JUNK)


@pytest.mark.parametrize("name", WORLDS)
def test_commands(name, monkeypatch):
    monkeypatch.delenv("TYPESAFE_API_KEY", raising=False)  # so that the pen can call nobody
    kind, chance, habitat = kind_of(name), random.Random(1), first_world(name)
    encoder, obeyed = kind.encoder(), set()
    for _ in range(40 * len(kind.commands)):
        sort = chance.choice(kind.commands)
        fields = {key: field for key, field in sort.model_json_schema()["properties"].items() if chance.random() < 0.85}
        message = {key: plausible(field, chance) for key, field in fields.items()}
        if sort.name == "new":
            message |= {key: value for key, value in SMALL.items() if key in sort.model_fields}
        while sort.name == "ending" and sort not in obeyed and not habitat.results:  # there must be one to reopen
            habitat.step(100)
        if "creature" in message and habitat.sim.pop:
            genome = interventions.genome_of(habitat.sim, int(habitat.sim.creatures()["id"][0]))
            message["creature"] = damaged(to_document(genome, "Name"), chance)
        try:
            command = parse_command({"type": sort.name} | message, kind.commands)
            if isinstance(command, ViewCommand):
                command.adjust(encoder)
            elif isinstance(command, Query):
                msgpack.packb(habitat.answer(command), unicode_errors="replace")
            elif isinstance(command, Change):
                msgpack.packb(habitat.apply(command, "test"), unicode_errors="replace")
            else:
                outgoing, habitat = habitat, command.build()
                outgoing.close()
        except InputError:
            continue
        obeyed.add(sort)
        exercise(kind, habitat, encoder)
    twin = reopened(kind, habitat.dump())
    assert twin.tick == habitat.tick
    assert len(obeyed) >= len(kind.commands) * 0.7
    for each in (habitat, twin):
        each.close()


@pytest.mark.parametrize("file", [*sorted(path.name for path in FIXTURES.glob("*.terrarium")), "vivarium-save.json.gz"])
def test_saves(file):
    save, chance, refused = saves.read(FIXTURES / file), random.Random(1), 0
    kind = next((kind for kind in map(kind_of, WORLDS) if kind.name == save.kind), kind_of(HOME))
    if save.kind == "vivarium":
        save.body["creatures"] = save.body["creatures"][:3]
    for _ in range(120):
        try:
            habitat = kind.opener(saves.Save(save.kind, save.engine, damaged(save.body, chance)))()
        except InputError:
            refused += 1
            continue
        with contextlib.closing(habitat):
            exercise(kind, habitat, kind.encoder())
            reopened(kind, habitat.dump()).close()
    assert 0 < refused < 120
