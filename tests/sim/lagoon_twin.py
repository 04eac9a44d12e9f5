"""The lagoon's laws as their own texts state them, on top of the reef's slow twin."""

import math

import numpy as np

from tests.sim.reef_twin import ReefTwin


def mirrored(name):
    return name.replace("left", "?").replace("right", "left").replace("?", "right")


class LagoonTwin(ReefTwin):
    def __init__(self, sim):
        super().__init__(sim)
        self.sense_names = sim.sense_names()
        self.neuron_names = [f"neuron {number}" for number in range(sim.brain.hidden)] + ["turn", "thrust", "bite"]
        self.handed = {"turn", *self.neuron_names[1:-3:2]}

    def read(self, wires):
        """From `World.wires`, so that the twin runs the brains that a person is shown."""
        brains = {me.id: [] for me in self.creatures}
        for creature, *wire in zip(
            *(wires[name].tolist() for name in ("creature", "source", "target", "weight", "mirrored")), strict=True
        ):
            brains[creature].append(wire)
        for me in self.creatures:
            me.brain = brains[me.id]
        return self

    def think(self, me, senses):
        values = dict(zip(self.sense_names + self.neuron_names, [*senses, *me.hidden], strict=True))
        sums = dict.fromkeys(self.neuron_names, 0.0)
        for source, target, weight, is_pair in me.brain:
            sums[target] += weight * values[source]
            if is_pair:
                sums[target] += (-weight if target in self.handed else weight) * values[mirrored(source)]
        hidden = np.tanh(list(sums.values()))
        return hidden, 3 * hidden[-3:]

    def burn(self, me):
        return super().burn(me) * (1 + self.rules.wires_cost * sum(1 + is_pair for *_, is_pair in me.brain))

    def veil(self, me):
        return super().veil(me) / (1 + self.rules.display_glare * me.display)

    def top_speed(self, me):
        return super().top_speed(me) * (1 + self.rules.sprint_boost * (1 - me.fatigue) * (1 - me.diet))

    def upkeep(self, me):
        super().upkeep(me)
        me.fatigue = np.clip(me.fatigue + self.rules.sprint_tiring * (me.thrust - self.rules.sprint_cruise), 0, 1)

    def are_alike(self, me, other):
        taste = math.remainder(me.taste - other.taste, 360) / 50 * (me.diet < 0.5)
        return (
            math.hypot((me.size - other.size) / 0.25, (me.diet - other.diet) / 0.3, taste) <= self.rules.mate_likeness
        )

    def level_as_food(self, me, food):
        is_other = hasattr(food, "species") and food.species != me.species and not self.are_alike(me, food)
        return food.level if is_other or not self.rules.mate_range else min(food.level, 2)
