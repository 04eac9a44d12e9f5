"""terrarium-v1: agents in the bodies of evolved creatures.

For the length of one tick, the weights into a seat's muscles are zeros and their biases are the agent's action.
So the tick's own kernel moves it, by the same arithmetic as any other. Between ticks the creature has its own brain,
which is what its digest describes and what its children inherit. An agent that answers just as that brain
would leaves the world the same, bit for bit.
"""

import warnings
from numbers import Real
from typing import Any

import numpy as np

from ... import saves
from ...common.errors import InputError, brief
from ...native.arrays import Array, Record
from ...native.jit import kernel
from ...saves.worldfile import from_save
from ...sim.brain.layout import MUSCLES, SENSES
from ...sim.brain.mutation import inherit_brain
from ...sim.brain.perception import Minds
from ...sim.control.interventions import steer
from ...sim.core.constants import Cause
from ...sim.core.state import Life, living
from ...sim.engine import Simulation
from ...sim.recipe import make_recipe
from ...sim.rules import capacity_of, in_guild
from .game import DONE, Game, IllegalMove
from .settings import Terrarium

STRONGEST = 16  # every muscle is saturated short of this
_FATES = {Cause.STARVED: "starved", Cause.PREYED: "eaten", Cause.AGED: "worn out"}


@kernel
def _inherit_again(rules: Record, tally: Record, life: Life, parent_slot: int, slot: int) -> None:
    inherit_brain(rules, tally, life, parent_slot, slot)


class TerrariumGame(Game):
    settings: Terrarium

    def __init__(self, settings: Terrarium, seed: int) -> None:
        super().__init__(settings, seed)
        self.sim = sim = _world(settings, seed)
        self.slots = _youngest(sim, settings)
        self._bodies = sim.state.life.creatures[self.slots]  # as last seen
        self._weights = sim.brain.weights
        self._muscles = slice(self._weights - (sim.brain.hidden + 1) * MUSCLES, self._weights)

    def observations(self) -> list[Any]:
        minds = Minds(self.sim.state)
        return [
            [0.0] * SENSES if fate else minds.next_thought(slot).senses[:SENSES].tolist()
            for fate, slot in zip(self.fates, self.slots.tolist(), strict=True)
        ]

    def checked(self, player: int, action: Any) -> list[float]:
        values = action.tolist() if isinstance(action, np.ndarray) else action
        if not (isinstance(values, list | tuple) and len(values) == MUSCLES and all(map(_is_finite, values))):
            raise IllegalMove(player, f"must choose three finite numbers, [turn, thrust, bite], not {brief(action)}")
        return [float(min(max(value, -STRONGEST), STRONGEST)) for value in values]

    def _move(self, actions: dict[int, Any]) -> None:
        sim, life, seats = self.sim, self.sim.state.life, list(actions)
        slots, first_newborn = self.slots[seats], sim.tally["next_id"]
        own = life.weights[slots, self._muscles]
        life.weights[slots, self._muscles] = 0
        life.weights[slots, self._weights - MUSCLES : self._weights] = list(actions.values())
        sim.step(1)

        parents = {}
        for seat, slot, weights in zip(seats, slots, own, strict=True):
            body = life.creatures[slot]
            # The slot of one that died may already hold a newborn.
            if body["id"] == self._bodies["id"][seat] and body["cause"] == Cause.ALIVE:
                life.weights[slot, self._muscles], self._bodies[seat], parents[body["id"]] = weights, body, slot
            else:
                self._bury(seat)
        for slot in living(sim.state)[sim.pop - (sim.tally["next_id"] - first_newborn) :]:
            if (parent := parents.get(life.creatures["parent"][slot])) is not None:
                _inherit_again(sim.state.rules[0], sim.tally, life, parent, slot)

        self.tick += 1
        self.rewards = [float(fate is None) for fate in self.fates]
        if self.tick == self.settings.horizon or not self.living:
            self.phase = DONE

    def _bury(self, seat: int) -> None:
        obituaries = self.sim.state.statistics.obituaries
        for body in obituaries[obituaries["id"] == self._bodies["id"][seat]]:  # none, if thousands died after it
            self._bodies[seat] = body
        self.fates[seat] = _FATES.get(self._bodies["cause"][seat], "died")

    def _picture(self) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        sim, traits = self.sim, ("x", "y", "heading", "radius", "diet")
        creatures, plants = sim.creatures(), sim.state.plants[: sim.tally["food"]]
        scenery = {
            "width": sim.rules["world.width"],
            "height": sim.rules["world.height"],
            "food": np.column_stack([plants["x"], plants["y"]]).astype(int).tolist(),
            "creatures": {name: creatures[name].tolist() for name in ("id", *traits)},
        }
        return scenery, [
            {name: body[name].item() for name in (*traits, "fov", "range", "energy", "offspring", "kills")}
            | {"creature": int(body["id"]), "capacity": float(capacity_of(sim.rules, body))}
            for body in self._bodies
        ]


def _world(settings: Terrarium, seed: int) -> Simulation:
    if settings.world is None:
        sim = Simulation.create(make_recipe(settings.preset, seed, settings.scale, settings.rules))
        sim.step(settings.warm_up)
        return sim
    sim = Simulation(from_save(saves.read(settings.world), warnings.warn))
    sim.set_rules(settings.rules)
    steer(sim, None, 0, False, False)
    sim.tally["seed"] = seed
    return sim


def _youngest(sim: Simulation, settings: Terrarium) -> Array:
    """The slots of the guild's youngest, who have their lives ahead of them."""
    slots = living(sim.state)[in_guild(sim.creatures()["diet"], settings.guild)]
    if len(slots) < settings.players:
        raise InputError(
            f"The world of seed {sim.tally['seed']} has {len(slots)} {settings.guild} at tick {sim.tick}, too few for"
            f" {settings.players} players; try fewer players, or another seed, warm_up or guild."
        )
    return np.array(slots[::-1][: settings.players])


def _is_finite(value: Any) -> bool:
    return isinstance(value, Real | np.bool_) and bool(-np.inf < value < np.inf)  # type: ignore[operator]
