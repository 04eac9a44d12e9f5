"""Who is in a class and what they have been given. It is one small file, written whole at each change."""

import secrets
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, ValidationError

from ..common.errors import InputError, brief, first_problem
from ..common.names import checked_name, name_key
from ..lessons.lesson import Group, Lesson
from ..saves.files import write_bytes

MOST_PUPILS = 48
EVERYONE = Group(name="Everyone")
_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike on a projector
_FILE = "class.json"


def new_code() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(6))


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Pupil(BaseModel):
    id: str
    name: str
    number: int  # in order of joining; it decides their luck
    token: str = Field(default_factory=new_token)
    reunion: str | None = None  # a code that moves their world to another device, once
    group: int = 0
    dealt: int = -1  # the hand-out that their world is from
    prediction: str = ""
    answers: list[str] = []


class Handout(BaseModel):
    """What every pupil's world starts as. With no lesson, it is a save of the teacher's world."""

    number: int = 0
    title: str = ""
    lesson: Lesson | None = None
    groups: list[Group] = [EVERYONE]
    seed: int = 0
    same_luck: bool = True


class Register(BaseModel):
    code: str = Field(default_factory=new_code)
    key: str = Field(default_factory=new_token)  # in the QR code; too long to guess, so never rationed
    teacher: str = Field(default_factory=new_token)
    joining: bool = True
    paused: bool = False
    locked: list[str] = []
    handout: Handout = Handout()
    pupils: dict[str, Pupil] = {}
    joined: int = 0

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls.model_validate_json((folder / _FILE).read_bytes())
        except FileNotFoundError:
            return cls()
        except ValidationError as error:
            raise InputError(f"{folder / _FILE} is damaged ({first_problem(error)}); use another --name.") from None

    def write(self, folder: Path) -> None:
        write_bytes(self.model_dump_json(indent=1).encode(), folder / _FILE)

    def pupil(self, id: str) -> Pupil:
        if id not in self.pupils:
            raise InputError(f"There is no pupil {brief(id)} in this class.")
        return self.pupils[id]

    def free_name(self, text: str, of: Pupil | None = None) -> str:
        name = checked_name(text)
        if any(other is not of and name_key(other.name) == name_key(name) for other in self.pupils.values()):
            advice = (
                "" if of else " Add an initial or, if that is you, ask your teacher for a code to get your world back."
            )
            raise InputError(f"Someone in this class is already called {name}.{advice}")
        return name

    def enrol(self, name: str) -> Pupil:
        """In the smallest group."""
        if not self.joining:
            raise InputError("Your teacher has closed joining.")
        if len(self.pupils) >= MOST_PUPILS:
            raise InputError(f"This class is full: the limit is {MOST_PUPILS} pupils.")
        sizes = [pupil.group for pupil in self.pupils.values()].count
        group = min(range(len(self.handout.groups)), key=sizes)
        pupil = Pupil(id=secrets.token_hex(4), name=self.free_name(name), number=self.joined + 1, group=group)
        self.pupils[pupil.id] = pupil
        self.joined += 1
        return pupil


def matches(offered: str, secret: str | None) -> bool:
    return secret is not None and secrets.compare_digest(offered.encode(errors="replace"), secret.encode())
