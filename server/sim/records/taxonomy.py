"""The species of a world, their descent, and their numbers over time. No rule reads any of it."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from ...common.errors import InputError
from ...native.arrays import Array
from ..core.constants import STOCK, Flow

MAX_SPECIES = 240  # on record, living and dead
MAX_LIVING = 128
MAX_SURVEYS = 512
MAX_NAMES = 200  # of creatures
SURVEY_EVERY = 250  # ticks
MEMORY = 4  # surveys, over which a species' meals are smoothed
# The columns of `Taxonomy.accounts`. After the first two they are totals since the species was named.
ACCOUNTS = ("tick", "species", "intake", "births", "starved", "preyed", "aged", "culled")

_ONSETS = "b c d f g l m n p r s t v z th ph cr dr st br".split()  # noqa: SIM905
_VOWELS = "aeiouaeio"
_GENUS_ENDINGS = ("a", "us", "is", "ella", "ops", "ia", "ax", "on")
_EPITHET_ENDINGS = ("ans", "ens", "ata", "osa", "ina", "ica", "or", "alis")


@dataclass
class Species:
    id: int
    parent: int  # STOCK for a founder's own family
    name: str
    founder: int  # the id of the founder that all its members descend from; 0 if they were released
    born: int  # a tick
    diet: float  # the means of its members, when it was last counted alive
    radius: float
    hue: int  # degrees; only for showing it
    extinct: int | None = None
    bulk: int = 0  # its counts added up over every survey
    # These three are replaced at each survey while it lives, and never changed in place.
    traits: dict[str, float] = field(default_factory=dict)  # see `speciation.measure`
    meals: list[list[int]] = field(default_factory=list)  # each a species or a `Flow`, and `GRAINS` of it a survey
    totals: list[int] = field(default_factory=lambda: [0] * len(ACCOUNTS[2:]))
    # Of wired brains; see `minds.py`.
    heritage: list[int] = field(default_factory=list)  # the wires that most had when it was named
    habits: list[str] | None = None  # None until they are first looked for
    # Of those that were released.
    design: str = ""  # what further copies must match, to join it
    released: int = 0
    guild: str = ""
    natives: int = 0  # of that guild, at its first release


Survey = tuple[int, dict[int, int]]  # a tick, and the members of each species alive


class Taxonomy:
    def __init__(
        self, species: Iterable[Species] = (), surveys: Iterable[Survey] = (), next_id: int = 1, law_causes: int = 0
    ) -> None:
        self.law_causes = law_causes  # of death, each of which adds a column to the accounts
        self.species = {each.id: each for each in species}  # parents before their daughters
        self.surveys = list(surveys)
        self.next_id = next_id
        self.flows: Counter[tuple[int, int]] = Counter()  # since the last survey, by species and `Flow`
        self.fossils: dict[str, Array] = {}  # see `fossils.py`
        self.spread: Array = np.zeros((0, 4), np.int64)  # of wires; see `minds.carriers`
        self.names: dict[int, str] = {}  # that people have given to creatures, by id, the latest last
        self.accounts: Array = np.zeros((0, len(ACCOUNTS) + law_causes), np.int64)  # a row a species and kept survey

    def living(self) -> list[Species]:
        return [each for each in self.species.values() if each.extinct is None]

    def name_of(self, number: int) -> str:
        return self.species[number].name if number in self.species else "founder stock"

    def on_record(self, number: int) -> Species:
        if number not in self.species:
            raise InputError(f"There is no species {number} on record; list the species to see their ids.")
        return self.species[number]

    def line(self, number: int) -> list[Species]:
        """A species, its parent, and so on back to a founder's family."""
        line = []
        while number in self.species:
            line.append(self.species[number])
            number = line[-1].parent
        return line

    def add(
        self, parent: int, founder: int, tick: int, diet: float, radius: float, name: str, near: Mapping[int, float]
    ) -> Species:
        """Its hue keeps clear of the living species', and most of those with a large share of its neighbours."""
        taken = [(each.hue, 0.01 + near.get(each.id, 0)) for each in self.living()]

        def likeness(hue: int) -> float:
            return sum(weight / (100 + ((hue - other + 180) % 360 - 180) ** 2) for other, weight in taken)

        hue = min(((160 + 137 * (self.next_id + step)) % 360 for step in range(34)), key=likeness)
        species = self.species[self.next_id] = Species(self.next_id, parent, name, founder, tick, diet, radius, hue)
        species.totals += [0] * self.law_causes
        self.next_id += 1
        return species

    def coin_name(self, seed: int, parent: int, diet: float, radius: float | None) -> str:
        """A daughter that lives as its parent does keeps the genus. Its radius counts only if it is given."""
        taken, kin = {each.name for each in self.species.values()}, self.species.get(parent)
        for attempt in range(100):
            dice = hashlib.sha256(f"{seed} {self.next_id} {attempt}".encode()).digest()
            genus = _word(dice[:4], _GENUS_ENDINGS).capitalize()
            if kin and kin.founder and abs(kin.diet - diet) < 0.4 and (not radius or 0.75 < kin.radius / radius < 1.33):
                genus = kin.name.partition(" ")[0][:20]
            if (name := f"{genus} {_word(dice[4:], _EPITHET_ENDINGS)}") not in taken:
                break
        return name

    def record(self, tick: int, counts: Mapping[int, int]) -> None:
        """Keep this survey if one is due. Whenever the record is full, every other survey goes."""
        self._settle_flows()
        if len(self.surveys) >= MAX_SURVEYS:
            del self.surveys[1::2]
            self.accounts = self.accounts[np.isin(self.accounts[:, 0], [tick for tick, _ in self.surveys])]
        interval = self.surveys[1][0] - self.surveys[0][0] if len(self.surveys) > 1 else 1
        if not self.surveys or tick - self.surveys[-1][0] >= interval:
            self.surveys.append((tick, dict(counts)))
            before = self.surveys[-2][0] if len(self.surveys) > 1 else -1
            present = (each for each in self.species.values() if each.extinct is None or each.extinct > before)
            self.accounts = np.vstack([self.accounts, *([tick, each.id, *each.totals] for each in present)])

    def _settle_flows(self) -> None:
        by_species: dict[int, dict[int, int]] = {}
        for (number, other), amount in self.flows.items():
            by_species.setdefault(number, {})[other] = amount
        self.flows.clear()
        for number in by_species.keys() & self.species.keys() | {each.id for each in self.living()}:
            species, flows = self.species[number], by_species.get(number, {})
            eaten = {other: amount for other, amount in flows.items() if other >= Flow.CARRION}
            counts = range(Flow.BIRTHS, Flow.CULLED - 1 - self.law_causes, -1)
            counted = [sum(eaten.values()), *(flows.get(count, 0) for count in counts)]
            species.totals = [total + more for total, more in zip(species.totals, counted, strict=True)]
            if species.extinct is None:
                species.meals = _smoothed(dict(map(tuple, species.meals)), eaten)  # type: ignore[arg-type]

    def forget_one(self, tick: int) -> tuple[int, int]:
        """Merge into its parent the extinct species that matters least: small, long gone, and a dead end."""
        trunk = {ancestor.id for each in self.living() for ancestor in self.line(each.id)}

        def interest(each: Species) -> float:
            dear = 1e6 if each.released else 1000 if each.id in trunk else 1
            return (each.bulk + 1) * dear / (abs(tick - (each.extinct or 0)) + SURVEY_EVERY)

        gone = self.species.pop(
            min((each for each in self.species.values() if each.extinct is not None), key=interest).id
        )
        for each in self.species.values():
            each.parent = gone.parent if each.parent == gone.id else each.parent
        for _, counts in self.surveys:
            if gone.id in counts:
                counts[gone.parent] = Counter(counts)[gone.parent] + counts.pop(gone.id)
        if gone.parent != STOCK:
            self.species[gone.parent].bulk += gone.bulk
        return gone.id, gone.parent


def _smoothed(before: dict[int, int], latest: dict[int, int]) -> list[list[int]]:
    """The greatest first, and none under a thousandth of them all."""
    kept = MEMORY - 1 if before else 0
    means = {other: (kept * before.get(other, 0) + latest.get(other, 0)) // (kept + 1) for other in before | latest}
    least = sum(means.values()) // 1000
    return sorted(([other, amount] for other, amount in means.items() if amount > least), key=lambda m: (-m[1], m[0]))


def _word(dice: bytes, endings: tuple[str, ...]) -> str:
    onset, vowel, middle = _ONSETS[dice[0] % len(_ONSETS)], _VOWELS[dice[1] % len(_VOWELS)], _ONSETS[dice[2] % 14]
    return onset + vowel + middle + endings[dice[3] % len(endings)]
