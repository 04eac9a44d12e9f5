"""Whom a species dealt with over a span: what it ate, who ate it, and who took the same food."""

from collections import Counter
from collections.abc import Mapping

from ..core.constants import STOCK, Flow
from ..presets import Rules
from ..replies import Dealings, Suspect
from .descriptions import plant_name
from .replays import Retraced

_LEAST = 0.05  # share that is told
_SUSPECTS = 2  # hunters, and as many rivals


def dealings(real: Retraced, species: int | None, rules: Rules) -> Dealings:
    """By energy, as in the food web. Without a species, of everyone."""
    meals = {key: energy for key, energy in real.flows.items() if key[1] >= Flow.CARRION}
    foods, hunters, taken, rivals = (Counter[int]() for _ in range(4))
    for (eater, food), energy in meals.items():
        taken[food] += energy
        foods[food] += energy * (species in (None, eater))
        hunters[eater] += energy * (food == species or (species is None and food >= 0))
    for (eater, food), energy in meals.items():
        if species is not None and eater not in (species, *real.daughters):
            rivals[eater] += foods[food] * energy // taken[food]

    def name(number: int) -> str:
        if number < 0:
            return plant_name(rules, number)
        return "its own kind" if number == species else real.names.get(number, "unnamed creatures")

    def named(shares: Mapping[int, float]) -> dict[str, float]:
        sums = dict[str, float]()
        for number, share in shares.items():
            sums[name(number)] = round(sums.get(name(number), 0) + share, 2)
        return sums

    eaten_by, shared_with = _shares(hunters, hunters.total()), _shares(rivals, foods.total())
    suspects = dict[int, Suspect]()
    for role, shares in (("hunter", eaten_by), ("rival", shared_with)):
        others = [each for each in shares if each not in (species, STOCK, *suspects) and real.counts[0].get(each)]
        for other in others[:_SUSPECTS]:
            suspects[other] = {"species": other, "name": name(other), "role": role, "share": round(shares[other], 2)}
    return {
        "ate": named(_shares(foods, foods.total())),
        "eatenBy": named(eaten_by),
        "rivals": named(shared_with),
        "daughters": {name(each): real.counts[1].get(each, 0) for each in real.daughters},
        "suspects": list(suspects.values()),
    }


def _shares(amounts: Counter[int], whole: int) -> dict[int, float]:
    return {number: amount / whole for number, amount in amounts.most_common() if amount > _LEAST * whole}
