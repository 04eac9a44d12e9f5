"""A plague against which resistance evolves."""

import numpy as np

from terrarium.laws import Cause, Column, Gene, Knob, Law, Present, Sense, Statistic


class Plague(Law):
    """It spreads to those nearby, and after a while it kills or clears. Resistance costs upkeep."""

    spread = Knob(0.02, low=0, high=1, meaning="Chance of catching it, in a tick, from each sick neighbour.")
    spillover = Knob(0.0001, low=0, high=1, meaning="Chance of catching it, in a tick, from the water.")
    course = Knob(100, low=1, high=10_000, unit="ticks", meaning="How long it lasts.")
    cost = Knob(0.005, low=0, high=1, unit="energy/tick", meaning="Upkeep of full resistance.")

    resistance = Gene(0.1, low=0, high=1, step=0.03, unit="share", meaning="Its chance of recovering.")
    sick = Column(0, unit="ticks", meaning="How long it has been sick.", mark="#e6d24a")
    smell = Sense("sickness nearby")
    plague = Cause()

    def tick(self, world: Present) -> None:
        ill = self.sick > 0
        exposure = world.neighbours(radius=25).sum(ill)
        self.smell = np.minimum(exposure, 4)

        roll = world.random("fate")  # one draw will do, since only the well can catch it and only the sick recover
        self.sick += ill | (roll < self.spread * exposure + self.spillover)

        crisis = self.sick > self.course
        recovers = crisis & (roll < self.resistance)
        self.sick[recovers] = 0
        world.kill(crisis ^ recovers, cause=self.plague)
        world.spend(self.cost * self.resistance)

    @Statistic
    def infected(self, world: Present) -> float:
        """Creatures that are sick."""
        return int(np.count_nonzero(self.sick))
