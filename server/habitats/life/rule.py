"""Two-state birth and survival rules, in the notations that people use."""

import re
from typing import Literal, NamedTuple

from ...common.errors import InputError, brief

Edge = Literal["wrap", "dead"]

MIN_SIDE, MAX_SIDE = 8, 4096

_NAMED = {"life": "b3/s23", "conway": "b3/s23", "conway'slife": "b3/s23", "highlife": "b36/s23", "seeds": "b2/s"}
_NOTATIONS = (
    r"b(?P<b>[0-8]*)[/_]?s(?P<s>[0-8]*)",
    r"s(?P<s>[0-8]*)[/_]?b(?P<b>[0-8]*)",
    r"(?P<s>[0-8]*)/(?P<b>[0-8]*)",
)
_MULTI_STATE = r"[bs]?\d*/[bs]?\d*/[cg]?\d+|g\d+b\d*s\d*|.*investigator|wireworld"


class Rule(NamedTuple):
    birth: int  # bit n is set if a dead cell with n live neighbours is born
    survival: int

    def __str__(self) -> str:
        birth, survival = ("".join(str(n) for n in range(9) if bits >> n & 1) for bits in self)
        return f"B{birth}/S{survival}"


CONWAY = Rule(0b1000, 0b1100)


class Grid(NamedTuple):
    width: int
    height: int
    edge: Edge

    @property
    def suffix(self) -> str:
        return f"{'T' if self.edge == 'wrap' else 'P'}{self.width},{self.height}"

    def is_named(self, suffix: str) -> bool:
        return self.suffix == (suffix if "," in suffix else f"{suffix},{suffix[1:]}").upper()


def parse_rule(text: str) -> Rule:
    """Without any `:T100,80` suffix, which is `parse_grid`'s."""
    name = "".join((without_annotations(text) or text)[:200].lower().split())
    name = _NAMED.get(name, name)
    for notation in _NOTATIONS:
        if match := re.fullmatch(notation, name):
            rule = Rule(*(sum(1 << int(digit) for digit in set(match[part])) for part in "bs"))
            if rule.birth & 1:
                raise InputError(f"The rule {brief(text)} has B0, which would fill empty space; B0 rules are refused.")
            return rule
    sort = "multi-state" if re.fullmatch(_MULTI_STATE, name) else "multi-state, or not a plain B/S rule"
    raise InputError(f"The rule {brief(text)} is {sort}; only two-state rules such as B3/S23 run here.")


def without_annotations(text: str) -> str | None:
    """The plain rule under LifeHistory, LifeSuper, B36/S23History and their like; None for any other."""
    match = re.fullmatch(r"(.+?)\s*(?:history|super)", text[:200].strip(), re.IGNORECASE)
    return match[1] if match else None


def parse_grid(suffix: str) -> Grid:
    """What follows a rule's colon: a torus or a plane, and its size."""
    match = re.fullmatch(r"([tp])(\d{1,4})(?:,(\d{1,4}))?", "".join(suffix.lower().split()))
    width, height = (int(match[2]), int(match[3] or match[2])) if match else (0, 0)
    if not match or not MIN_SIDE <= min(width, height) <= max(width, height) <= MAX_SIDE:
        boards = f"a board is a plain torus (T) or plane (P), {MIN_SIDE} to {MAX_SIDE} cells a side"
        raise InputError(f"The rule asks for the grid {brief(suffix)}, but {boards}.")
    return Grid(width, height, "wrap" if match[1] == "t" else "dead")
