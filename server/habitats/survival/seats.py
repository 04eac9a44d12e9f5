"""Agents in the bodies of evolved creatures: what such environments share, and terrarium-v1."""

import warnings
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from ... import saves
from ...common.errors import brief
from ...native.arrays import Array
from ...saves.worldfile import from_save
from ...sim.brain.layout import MUSCLES, SENSES
from ...sim.control.commands import Reseed, SetRules, Steer
from ...sim.engine import Simulation
from ...sim.recipe import make_recipe
from ...sim.rules import capacity_of
from ...sim.seats.kernels import Account
from ...sim.seats.seating import Seating
from .game import DONE, Game, IllegalMove, Transition
from .settings import Seated, Terrarium

_FATES = {"preyed": "eaten", "aged": "worn out"}
INFO = {"energy": Account.ENERGY, "meals": Account.MEALS, "children": Account.CHILDREN, "members": Account.MEMBERS}


class SeatedGame(Game):
    settings: Seated

    def __init__(self, settings: Seated, seed: int, seating: Seating) -> None:
        super().__init__(settings, seed)
        self.seating = seating
        self.last_actions: Array | None = None  # a row for each who was a member then
        self._bodies = [seating.sim.creature(each) for each in seating.members["id"].tolist()]  # as last drawn
        self._eldest = seating.members["id"].tolist()

    def observations(self) -> list[Any]:
        senses = np.zeros((len(self.players), self.seating.sim.brain.senses), np.float32)
        senses[self.seating.members["seat"]] = self.seating.senses()
        return list(senses.tolist())

    def transition(self) -> Transition:
        seats = self.seating.accounts[list(INFO.values())].T.tolist()
        infos = [dict(zip(INFO, (energy, *map(int, counts)), strict=True)) for energy, *counts in seats]
        return super().transition() | {"infos": infos}

    def _move(self, actions: dict[int, Any]) -> None:
        seating, sim = self.seating, self.seating.sim
        buried, rows = sim.buried, self._rows(actions)
        seating.step(rows)
        self.last_actions = rows
        for seat in actions:
            if not seating.accounts[Account.MEMBERS, seat]:
                self.fates[seat], dead = "died", sim.obituaries(buried)
                for body in dead[dead["id"] == self._eldest[seat]]:  # none, if thousands died after it
                    cause = sim.declared.cause_names()[body["cause"]]
                    self._bodies[seat], self.fates[seat] = body, _FATES.get(cause, cause)
        seats, firsts = np.unique(seating.members["seat"], return_index=True)
        for seat, creature in zip(seats.tolist(), seating.members["id"][firsts].tolist(), strict=True):
            self._eldest[seat] = creature

        self.tick += 1
        self.rewards = self._rewards()
        if self.tick == self.settings.horizon or not self.living:
            self.phase = DONE

    def _rows(self, actions: dict[int, Any]) -> Array:
        return np.array([actions[seat] for seat in self.seating.members["seat"].tolist()])

    def _rewards(self) -> list[float]:
        raise NotImplementedError

    def _picture(self) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """A line is drawn as its eldest."""
        sim, traits = self.seating.sim, ("x", "y", "heading", "radius", "diet")
        for seat in self.living:
            self._bodies[seat] = sim.creature(self._eldest[seat])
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


class TerrariumGame(SeatedGame):
    settings: Terrarium

    def __init__(self, settings: Terrarium, seed: int) -> None:
        super().__init__(settings, seed, Seating(_world(settings, seed), settings.players, settings.guild))

    def observations(self) -> list[Any]:
        return [senses[:SENSES] for senses in super().observations()]

    def checked(self, player: int, action: Any) -> list[float]:
        values, limit = action.tolist() if isinstance(action, np.ndarray) else action, self.settings.strongest
        if not (isinstance(values, list | tuple) and len(values) == MUSCLES and all(map(is_finite, values))):
            raise IllegalMove(player, f"must choose three finite numbers, [turn, thrust, bite], not {brief(action)}")
        return [float(min(max(value, -limit), limit)) for value in values]

    def _rewards(self) -> list[float]:
        return [float(fate is None) for fate in self.fates]


def _world(settings: Terrarium, seed: int) -> Simulation:
    if settings.world is None:
        sim = Simulation.create(make_recipe(settings.preset, seed, settings.scale, settings.rules))
        sim.step(settings.warm_up)
    else:
        sim = Simulation(from_save(saves.read(settings.world), warnings.warn))
        taken_over(sim, settings.rules, seed)
    return sim


def taken_over(sim: Simulation, rules: Mapping[str, float], seed: int) -> None:
    """Make a stored world an episode's."""
    for edit in (SetRules(rules=dict(rules)), Steer(id=None), Reseed(seed=seed)):
        edit.apply(sim, "environment")


def is_finite(value: Any) -> bool:
    return isinstance(value, Real | np.bool_) and bool(-np.inf < value < np.inf)  # type: ignore[operator]
