"""What a page may ask of the forager."""

from ...live.habitat import Habitat, Replacement
from .habitat import Forager
from .life import Life, policy_named


class NewBug(Replacement):
    name = "new"
    seed: int | None = None
    policy: str = "learner"

    def build(self) -> Habitat:
        return Forager(Life.born(self.seed, policy_named(self.policy)))


COMMANDS = (NewBug,)
