"""A marine reserve, outside which the large are fished."""

import numpy as np

from terrarium.laws import Cause, Field, Knob, Law, Present, Statistic


class Reserve(Law):
    """Nets take whatever is too large for their mesh, everywhere but in the reserve on the left."""

    share = Knob(0.33, low=0, high=1, unit="share", meaning="How much of the world's width is protected.")
    mesh = Knob(5, low=0, high=30, unit="units", meaning="The radius above which a net holds a body.")
    effort = Knob(0.002, low=0, high=1, meaning="Chance of meeting a net, in a tick.")

    sanctuary = Field(meaning="The reserve.", mark="#5fd0a0")
    fished = Cause(carrion=False)

    def tick(self, world: Present) -> None:
        self.sanctuary.values = world.ground.x[0] < self.share * world.width
        caught = ~self.protected(world) & (world.radius > self.mesh) & (world.random("net") < self.effort)
        world.kill(caught, cause=self.fished)

    def protected(self, world: Present) -> np.ndarray:
        return world.x < self.share * world.width

    @Statistic
    def radiusInside(self, world: Present) -> float:
        """Mean radius in the reserve."""
        return mean(world.radius[self.protected(world)])

    @Statistic
    def radiusOutside(self, world: Present) -> float:
        """Mean radius where there is fishing."""
        return mean(world.radius[~self.protected(world)])


def mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else np.nan
