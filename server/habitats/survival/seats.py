"""terrarium-v1: agents in the bodies of evolved creatures.

The tick takes an agent's action in place of its brain's raw outputs, and moves it by the same arithmetic as any
other. The creature keeps its own brain, which is what its children inherit. An agent that answers just as that
brain would leaves the world the same, bit for bit.
"""

import warnings
from numbers import Real
from typing import Any

import numpy as np

from ... import saves
from ...common.errors import InputError, brief
from ...native.arrays import Records
from ...saves.worldfile import from_save
from ...sim.brain.layout import MUSCLES, SENSES
from ...sim.control.commands import Reseed, SetRules, Steer
from ...sim.core.constants import Cause
from ...sim.engine import Simulation
from ...sim.recipe import make_recipe
from ...sim.rules import capacity_of, in_guild
from .game import DONE, Game, IllegalMove
from .settings import Terrarium

STRONGEST = 16  # every muscle is saturated short of this
_FATES = {Cause.STARVED: "starved", Cause.PREYED: "eaten", Cause.AGED: "worn out"}


class TerrariumGame(Game):
    settings: Terrarium

    def __init__(self, settings: Terrarium, seed: int) -> None:
        super().__init__(settings, seed)
        self.sim = sim = _world(settings, seed)
        self._bodies = _youngest(sim, settings)  # as last seen

    def observations(self) -> list[Any]:
        thoughts = iter(self.sim.thoughts(self._bodies["id"][[not fate for fate in self.fates]].tolist()))
        return [[0.0] * SENSES if fate else next(thoughts).senses[:SENSES].tolist() for fate in self.fates]

    def checked(self, player: int, action: Any) -> list[float]:
        values = action.tolist() if isinstance(action, np.ndarray) else action
        if not (isinstance(values, list | tuple) and len(values) == MUSCLES and all(map(_is_finite, values))):
            raise IllegalMove(player, f"must choose three finite numbers, [turn, thrust, bite], not {brief(action)}")
        return [float(min(max(value, -STRONGEST), STRONGEST)) for value in values]

    def _move(self, actions: dict[int, Any]) -> None:
        sim, ids = self.sim, self._bodies["id"].tolist()
        buried = sim.totals()["obituary_count"]
        sim.step(1, actions={ids[seat]: action for seat, action in actions.items()})
        dead = sim.obituaries(buried)
        for seat in actions:
            try:
                self._bodies[seat] = sim.creature(ids[seat])
            except InputError:
                for body in dead[dead["id"] == ids[seat]]:  # none, if thousands died after it
                    self._bodies[seat] = body
                self.fates[seat] = _FATES.get(self._bodies["cause"][seat], "died")

        self.tick += 1
        self.rewards = [float(fate is None) for fate in self.fates]
        if self.tick == self.settings.horizon or not self.living:
            self.phase = DONE

    def _picture(self) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        sim, traits = self.sim, ("x", "y", "heading", "radius", "diet")
        creatures, plants = sim.creatures(), sim.plants()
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
    for edit in (SetRules(rules=settings.rules), Steer(id=None), Reseed(seed=seed)):
        edit.apply(sim, "environment")
    return sim


def _youngest(sim: Simulation, settings: Terrarium) -> Records:
    """Of the guild, who have their lives ahead of them."""
    guild = (creatures := sim.creatures())[in_guild(creatures["diet"], settings.guild)]
    if len(guild) < settings.players:
        raise InputError(
            f"The world of seed {sim.seed} has {len(guild)} {settings.guild} at tick {sim.tick}, too few for"
            f" {settings.players} players; try fewer players, or another seed, warm_up or guild."
        )
    return guild[::-1][: settings.players].copy()


def _is_finite(value: Any) -> bool:
    return isinstance(value, Real | np.bool_) and bool(-np.inf < value < np.inf)  # type: ignore[operator]
