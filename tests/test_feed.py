"""Sharing encodings changes no viewer's frames."""

import random

import pytest

from terrarium.habitats import WORLDS, kind_of
from terrarium.habitats.evolution.commands import Colour, Look, NewWorld, Select
from terrarium.live.feed import Encodings, Feed
from terrarium.live.publisher import Scene

LOOKS = [Look(left=0, top=0, width=width, height=200) for width in (300, 500)]
VIEWS = [*LOOKS, Colour(by="diet"), Colour(), Select(id=None), Select(id=3)]


@pytest.mark.parametrize("world", WORLDS)
def test_viewers_who_share_are_sent_what_each_would_be_alone(world):
    kind, chance, encodings = kind_of(world), random.Random(1), Encodings()
    habitat = NewWorld(seed=1, scale=0.3).build() if world == "terrarium" else kind.fresh()
    pairs = [[Feed(kind.encoder(), n % 4 > 0, each) for each in (encodings, Encodings())] for n in range(12)]
    sent = []
    for number in range(30):
        habitat.step(15 if world == "terrarium" else 1)
        scene = Scene(habitat.view({None, 3}), {"speed": number // 7})
        for together, alone in pairs:
            if world == "terrarium" and chance.random() < 0.1:
                command = chance.choice(VIEWS)
                together.adjust(command)
                alone.adjust(command)
            if chance.random() < 0.8:  # or else it was too slow for this one
                sent.append(together.frame(scene))
                assert sent[-1] == alone.frame(scene)
    assert len(set(map(id, sent))) < 0.9 * len(sent)
    habitat.close()


def test_viewers_who_came_to_one_view_with_different_samples_keep_their_own():
    habitat = NewWorld(preset="reef", seed=1, scale=2, rules={"creature.startCount": 15_000}).build()
    world = {
        "left": 0,
        "top": 0,
        "width": habitat.sim.rules["world.width"],
        "height": habitat.sim.rules["world.height"],
    }
    encodings = Encodings()
    pairs = [[Feed(kind_of("terrarium").encoder(), True, each) for each in (encodings, Encodings())] for _ in range(2)]
    for number in range(4):
        habitat.step(1)
        scene = Scene(habitat.view({None}), {})
        for first_pixels, (together, alone) in zip((1, 10**7), pairs, strict=True):
            if number < 2:
                look = Look(**world, pixels=48 * 16_000 if number else first_pixels)
                together.adjust(look)
                alone.adjust(look)
            assert together.frame(scene) == alone.frame(scene)
    assert [together.encoder.detail for together, _ in pairs] == [2, 1]
    habitat.close()
