"""A scent that brains can evolve to lay and to follow."""

import numpy as np

from terrarium.laws import Field, Knob, Law, Muscle, Present, Sense, Statistic


class Scent(Law):
    """A creature can lay a trail, at a cost, and smells what lies ahead to either side."""

    cost = Knob(0.03, low=0, high=1, unit="energy/tick", meaning="Cost of laying scent at full flow.")
    flow = Knob(0.03, low=0, high=1, unit="a tick", meaning="Scent laid at full flow.")

    trail = Field(spread=0.01, fade=0.02, meaning="Scent on the ground.", mark="#c58bff")
    laying = Muscle("lay scent")
    left = Sense("scent, left")
    right = Sense("scent, right")

    def tick(self, world: Present) -> None:
        self.left = np.minimum(self.trail.at(ahead=40, right=-30), 4)
        self.right = np.minimum(self.trail.at(ahead=40, right=30), 4)
        self.trail.add(self.flow * self.laying)
        world.spend(self.cost * self.laying)

    @Statistic
    def meanFlow(self, world: Present) -> float:
        """The mean flow, as a share of the full one."""
        return float(self.laying.mean()) if world.count else np.nan
