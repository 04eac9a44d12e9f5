"""Who is in a class and what they have been given. It is one small file, written whole at each change."""

import secrets
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, ValidationError

from ..common.errors import InputError, brief, first_problem
from ..common.names import checked_name, name_key
from ..lessons.lesson import Group, Lesson
from ..saves.files import write_bytes

FILE = "class.json"
FORMAT = 2
MOST_PUPILS = 48
EVERYONE = Group(name="Everyone")
_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike on a projector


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
    ticket: str | None = None  # of the request that let them in, which may be sent again if its reply is lost
    attempt: int = 1  # at the present hand-out
    moved: bool = False  # whether this attempt began with a change of group
    unlabelled: int | None = None  # the hand-out that their world is from, if it was saved in format 1


class Handout(BaseModel):
    """What every pupil's world starts as. With no lesson, it is a save of the teacher's world."""

    number: int = 0
    title: str = ""
    lesson: Lesson | None = None
    groups: list[Group] = [EVERYONE]
    seed: int = 0
    same_luck: bool = True

    @property
    def until(self) -> int | None:
        return self.lesson.run.ticks if self.lesson else None

    @property
    def measure(self) -> str:
        return self.lesson.look.measure if self.lesson else "creatures"

    @property
    def questions(self) -> list[str]:
        """The prediction's comes first."""
        return [self.lesson.predict.question, *self.lesson.explain.questions] if self.lesson else []

    @property
    def locked(self) -> list[str]:
        return self.lesson.locked() if self.lesson else [knob for group in self.groups for knob in group.knobs]


class Register(BaseModel):
    format: int = 1
    code: str = Field(default_factory=new_code)
    key: str = Field(default_factory=new_token)  # in the QR code; too long to guess, so never rationed
    teacher: str = Field(default_factory=new_token)
    joining: bool = True
    paused: bool = False
    locked: list[str] = []
    address: str | None = None  # of this machine, if the teacher has chosen one for pupils
    handout: Handout = Handout()
    earlier: list[Handout] = []
    pupils: dict[str, Pupil] = {}
    joined: int = 0

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls.model_validate_json((folder / FILE).read_bytes())
        except FileNotFoundError:
            register = cls(format=FORMAT)
            register.write(folder)
            return register
        except ValidationError as error:
            raise InputError(f"{folder / FILE} is damaged ({first_problem(error)}); use another --name.") from None

    def write(self, folder: Path) -> None:
        write_bytes(self.model_dump_json(indent=1).encode(), folder / FILE)

    def pupil(self, id: str) -> Pupil:
        if id not in self.pupils:
            raise InputError(f"There is no pupil {brief(id)} in this class.")
        return self.pupils[id]

    @property
    def handouts(self) -> list[Handout]:
        """Each at its number. The first is the free play before any."""
        return [*self.earlier, self.handout]

    def move_on(self, handout: Handout) -> None:
        """Pupils keep their groups if the groups have the same names, and are otherwise dealt evenly."""
        before = self.handout
        regrouped = [group.name for group in handout.groups] != [group.name for group in before.groups]
        for place, pupil in enumerate(self.pupils.values()):
            pupil.group = place % len(handout.groups) if regrouped else pupil.group
            pupil.attempt = 1
            pupil.moved = False
        self.locked = sorted(set(self.locked) - set(before.locked) | set(handout.locked))
        self.earlier.append(before)
        self.handout = handout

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
