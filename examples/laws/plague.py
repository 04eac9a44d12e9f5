"""A plague against which resistance evolves."""

import numpy as np

from terrarium.laws import Cause, Column, Gene, Knob, Law, Present, Sense, Statistic


class Plague(Law):
    """It spreads to those nearby, and kills after a while. Resistance is inherited, and costs upkeep."""

    spread = Knob(0.02, low=0, high=1, meaning="Chance of catching it, in a tick, from each sick neighbour.")
    spillover = Knob(0.0005, low=0, high=1, meaning="Chance of catching it, in a tick, from the water.")
    course = Knob(100, low=1, high=10_000, unit="ticks", meaning="How long it takes to kill.")
    cost = Knob(0.005, low=0, high=1, unit="energy/tick", meaning="Upkeep of full resistance.")

    resistance = Gene(0.1, low=0, high=1, step=0.03, unit="share", meaning="The share of infections that it escapes.")
    sick = Column(0, unit="ticks", meaning="How long it has been sick.", mark="#e6d24a")
    smell = Sense("sickness nearby")
    plague = Cause()

    def tick(self, world: Present) -> None:
        ill = self.sick > 0
        exposure = world.neighbours(radius=25).sum(ill)
        self.smell = np.minimum(exposure, 4)

        risk = (self.spread * exposure + self.spillover) * (1 - self.resistance)
        self.sick += ill | (world.random("catch") < risk)

        world.spend(self.cost * self.resistance)
        world.kill(self.sick > self.course, cause=self.plague)

    @Statistic
    def infected(self, world: Present) -> float:
        """Creatures that are sick."""
        return int(np.count_nonzero(self.sick))
