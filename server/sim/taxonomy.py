"""The species of a world, their descent, and their numbers over time. No rule reads any of it."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from .anatomy import STOCK

MAX_SPECIES = 160  # on record, living and dead
MAX_LIVING = 48
MAX_SURVEYS = 512
SURVEY_EVERY = 250  # ticks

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


Survey = tuple[int, dict[int, int]]  # a tick, and the members of each species alive


class Taxonomy:
    def __init__(self, species: Iterable[Species] = (), surveys: Iterable[Survey] = (), next_id: int = 1) -> None:
        self.species = {each.id: each for each in species}  # parents before their daughters
        self.surveys = list(surveys)
        self.next_id = next_id

    def living(self) -> list[Species]:
        return [each for each in self.species.values() if each.extinct is None]

    def name_of(self, number: int) -> str:
        return self.species[number].name if number in self.species else "founder stock"

    def line(self, number: int) -> list[Species]:
        """A species, its parent, and so on back to a founder's family."""
        line = []
        while number in self.species:
            line.append(self.species[number])
            number = line[-1].parent
        return line

    def add(self, parent: int, founder: int, tick: int, diet: float, radius: float, name: str) -> Species:
        taken = [each.hue for each in self.living()]
        hues = [(160 + 137 * (self.next_id + step)) % 360 for step in range(12)]
        hue = max(hues, key=lambda hue: min((abs((hue - other + 180) % 360 - 180) for other in taken), default=0))
        species = self.species[self.next_id] = Species(self.next_id, parent, name, founder, tick, diet, radius, hue)
        self.next_id += 1
        return species

    def coin_name(self, seed: int, parent: int, diet: float) -> str:
        """A daughter that lives as its parent does keeps the genus."""
        taken, kin = {each.name for each in self.species.values()}, self.species.get(parent)
        for attempt in range(100):
            dice = hashlib.sha256(f"{seed} {self.next_id} {attempt}".encode()).digest()
            genus = _word(dice[:4], _GENUS_ENDINGS).capitalize()
            if kin and kin.founder and abs(kin.diet - diet) < 0.4:
                genus = kin.name.partition(" ")[0][:20]
            if (name := f"{genus} {_word(dice[4:], _EPITHET_ENDINGS)}") not in taken:
                break
        return name

    def record(self, tick: int, counts: Mapping[int, int]) -> None:
        """Keep this survey if one is due. Whenever the record is full, every other survey goes."""
        if len(self.surveys) >= MAX_SURVEYS:
            del self.surveys[1::2]
        interval = self.surveys[1][0] - self.surveys[0][0] if len(self.surveys) > 1 else 1
        if not self.surveys or tick - self.surveys[-1][0] >= interval:
            self.surveys.append((tick, dict(counts)))

    def forget_one(self, tick: int) -> tuple[int, int]:
        """Merge into its parent the extinct species that matters least: small, long gone, and a dead end."""
        trunk = {ancestor.id for each in self.living() for ancestor in self.line(each.id)}

        def interest(each: Species) -> float:
            return (
                (each.bulk + 1) * (1000 if each.id in trunk else 1) / (abs(tick - (each.extinct or 0)) + SURVEY_EVERY)
            )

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


def _word(dice: bytes, endings: tuple[str, ...]) -> str:
    onset, vowel, middle = _ONSETS[dice[0] % len(_ONSETS)], _VOWELS[dice[1] % len(_VOWELS)], _ONSETS[dice[2] % 14]
    return onset + vowel + middle + endings[dice[3] % len(endings)]
