"""What a person can do to a world between ticks. Each either happens whole or raises `InputError`."""

from typing import TYPE_CHECKING

import numpy as np

from ..common.errors import InputError
from ..native.arrays import Array, Records
from .anatomy import STOCK, weight_count
from .founders import CHOOSABLE, Founders
from .genome import Genome
from .kernels.breeding import digest_from
from .rules import most_plants
from .speciation import relabel
from .state import living, with_room
from .taxonomy import MAX_LIVING

if TYPE_CHECKING:
    from .engine import Simulation

Patch = tuple[float, float, float]  # a disc's x, y and radius


class Hands:
    def __init__(self, sim: "Simulation") -> None:
        self._sim = sim

    def sow(self, patch: Patch, count: int) -> None:
        food = int(self._sim.tally["food"])
        if food + count > most_plants(self._sim.rules):
            raise InputError(f"This world has room for {most_plants(self._sim.rules)} plants, and {food} are standing.")
        self._sim.state = with_room(self._sim.state, self._sim.rules, more_plants=count)
        seedlings = self._sim.state.plants[food : food + count]
        seedlings["x"], seedlings["y"] = self._scatter(patch, count)
        seedlings["eater"] = -1
        self._sim.tally["food"] += count

    def clear(self, patch: Patch) -> int:
        """Returns how many plants went."""
        plants = self._sim.state.plants[: self._sim.tally["food"]]
        spared = plants[~self.within(patch, plants)]
        plants[: len(spared)], self._sim.tally["food"] = spared, len(spared)
        return len(plants) - len(spared)

    def move(self, creature: int, x: float, y: float) -> None:
        slot, creatures = self._sim.slot_of(creature), self._sim.state.life.creatures
        creatures["x"][slot], creatures["y"][slot] = self._on_torus(np.array([[x], [y]]))[:, 0]

    def steer(self, creature: int | None, turn: float, thrust: bool, bite: bool) -> None:
        """Until the next call, this creature does as told whatever its brain says. None lets go."""
        if creature is not None:
            self._sim.slot_of(creature)
        self._sim.state.life.helm[0] = (
            (0, 0, 0, 0) if creature is None else (creature, 3 * turn, 20 * thrust - 10, 2 * bite - 1)
        )

    def genome_of(self, creature: int) -> Genome:
        slot, life, hidden = self._sim.slot_of(creature), self._sim.state.life, int(self._sim.rules["brain.hidden"])
        genes = {gene: float(life.creatures[gene][slot]) for gene in CHOOSABLE}
        return Genome(genes, hidden, life.weights[slot, : weight_count(hidden)].copy())

    def clone(self, creature: int) -> int:
        """An exact copy beside it, which counts as its child. Returns the copy's id."""
        original = self._sim.state.life.creatures[self._sim.slot_of(creature)].copy()
        [slot] = self._introduce(self.genome_of(creature), (original["x"], original["y"], 3 * original["radius"]), 1)
        life = self._sim.state.life
        parent, copy = life.creatures[self._sim.slot_of(creature)], life.creatures[slot]
        parent["offspring"] += 1
        copy["parent"], copy["founder"], copy["clan"] = creature, parent["founder"], parent["clan"]
        row = life.pedigree[copy["row"]]
        row["parent_row"] = parent["row"]
        copy["generation"] = row["generation"] = parent["generation"] + 1
        copy["species"] = row["species"] = parent["species"]
        return int(copy["id"])

    def release(self, genome: Genome, name: str, patch: Patch, count: int) -> None:
        """Copies of a creature from elsewhere, as founders. They are a species of their own, under its name."""
        slots, taxonomy = self._introduce(genome, patch, count), self._sim.taxonomy
        diet, radius = (round(float(self._sim.state.life.creatures[gene][slots[0]]), 2) for gene in ("diet", "radius"))
        namesakes = [each for each in taxonomy.living() if each.name == name and not each.founder]
        if namesakes or len(taxonomy.living()) < MAX_LIVING:
            species = namesakes[0] if namesakes else taxonomy.add(STOCK, 0, self._sim.tick, diet, radius, name)
            relabel(self._sim.state, slots, species.id)

    def within(self, patch: Patch, things: Records) -> Array:
        dx, dy = (
            abs(things[axis] - centre % side)
            for axis, centre, side in zip("xy", patch, self._sides()[:, 0], strict=False)
        )
        width, height = self._sides()[:, 0]
        dx, dy = np.minimum(dx, width - dx), np.minimum(dy, height - dy)
        return dx * dx + dy * dy <= patch[2] * patch[2]  # type: ignore[no-any-return]

    def _introduce(self, genome: Genome, patch: Patch, count: int) -> Array:
        """Like founders, they bring their starting energy with them. Returns their slots."""
        weights = genome.weights_for(int(self._sim.rules["brain.hidden"]))
        genes = dict(genome.genes)
        for gene, (low, high) in Founders.gene_limits(self._sim.rules).items():
            genes[gene] = min(max(genes[gene], low), high)
        self._sim.add_founders(Founders(count, **genes))  # type: ignore[arg-type]
        life, slots = self._sim.state.life, living(self._sim.state)[-count:]
        life.weights[slots, : len(weights)] = weights
        life.creatures["x"][slots], life.creatures["y"][slots] = self._scatter(patch, count)
        digest_from(self._sim.state.rules[0], self._sim.tally, life, self._sim.pop - count)
        return slots

    def _scatter(self, patch: Patch, count: int) -> Array:
        """Rows of x and y, evenly over a disc. Drawn from the world's own state, so that a replay scatters alike."""
        generator = np.random.PCG64([int(self._sim.tally[name]) for name in ("seed", "tick", "food", "next_id")])
        square = (generator.random_raw((2, 2 * count + 200)) >> 11) / 2**52 - 1
        disc = square[:, square[0] * square[0] + square[1] * square[1] <= 1][:, :count]
        return self._on_torus(disc * float(patch[2]) + np.array(patch[:2], float)[:, None])

    def _on_torus(self, points: Array) -> Array:
        wrapped = (points % self._sides()).astype(np.float32)
        return np.where(wrapped < self._sides(), wrapped, 0)

    def _sides(self) -> Array:
        return np.array([[self._sim.rules["world.width"]], [self._sim.rules["world.height"]]], float)
