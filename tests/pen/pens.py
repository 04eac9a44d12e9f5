"""Pens and answers made to order."""

from terrarium.habitats.pen.catalogue import new_pen
from terrarium.habitats.pen.edits import Correction, Removal
from terrarium.habitats.pen.habitat import fresh
from terrarium.habitats.pen.world import Properties


def bare(species="rabbit", **drives):
    pen = new_pen(species, 1)
    pen.things = []
    pen.creature.drives = dict.fromkeys(pen.creature.drives, 0) | drives
    return pen


def put(pen, east=50, text="a thing", **properties):
    return pen.add(text, pen.creature.x + east, pen.creature.y, Properties(**properties), "person")


def eventful():
    """Twelve steps, with every sort of edit before, among and after them."""
    habitat = fresh(new_pen("badger", 7))
    trial = habitat.trial
    trial.drop("a campfire", 300, 300)
    habitat.step(4)
    trial.drop("ein Fliegenpilz 🍄")
    trial.drop("a bowl of milk")
    habitat.step(4)
    trial.edit(Correction(id="o14", properties=Properties(food="plant", poison=True)))
    trial.edit(Removal(id="o2"))
    habitat.step(4)
    trial.drop("a cardboard box", 1250, 800)
    return habitat
