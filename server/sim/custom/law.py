"""`Law`, and the things that one can declare. `terrarium.laws` is their public home."""

import difflib
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import ValidationError

from ...common.errors import InputError, brief, first_problem, unknown
from ...native.arrays import Array
from .digest import digest_of
from .manifest import LARGEST, Kind, Manifest, Part, step_knob

if TYPE_CHECKING:  # it loads the compiler, which a bad law file should not wait for
    from .present import FieldView, Present

T = TypeVar("T")
LOUDEST = 100  # a sense


class Declaration(Generic[T]):
    kind: ClassVar[Kind]

    def __init__(self, **facts: Any) -> None:
        self.name = ""
        self.facts = facts

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, law: "Law | None", owner: type | None = None) -> T:
        if law is None or law._present is None:
            return self  # type: ignore[return-value]
        value = self.read(law, law._present)
        if self.kind != "statistic":
            vars(law)[self.name] = value  # where Python looks first, for the rest of this tick
        return value

    def _write(self, law: "Law", value: ArrayLike) -> None:
        raise InputError(f"{self.name} is a {self.kind}, which a law can read and cannot set")

    def read(self, law: "Law", world: "Present") -> T:
        return world._row(self.name)  # type: ignore[return-value]

    def parts(self, law: str) -> list[dict[str, Any]]:
        return [{"kind": self.kind, "name": self.name, **self.facts}]


class _Writable(Declaration[Array]):
    if TYPE_CHECKING:  # `Law.__setattr__` does this

        def __set__(self, law: "Law", value: ArrayLike) -> None: ...

    def _write(self, law: "Law", value: ArrayLike) -> None:
        if law._present is None:
            raise InputError(f"{self.name} has values only within tick")
        world = law._present
        if value is not getattr(law, self.name):  # as it is after +=
            vars(law)[self.name] = world._assign(self.name, world._row(self.name), world._floats(value, self.name))


def _knob(name: str, value: float, low: float, high: float, meaning: str, **more: Any) -> dict[str, Any]:
    return {"kind": "knob", "name": name, "start": (value, value), "low": low, "high": high, "meaning": meaning} | more


class Knob(Declaration[float]):
    """A number that people can change while the world runs."""

    kind = "knob"

    def __init__(
        self, value: float, *, low: float, high: float, meaning: str = "", unit: str = "", whole: bool = False
    ) -> None:
        super().__init__(value=value, low=low, high=high, meaning=meaning, unit=unit, whole=whole)

    def parts(self, law: str) -> list[dict[str, Any]]:
        return [_knob(f"{law}.{self.name}", **self.facts)]


class Gene(_Writable):
    """A number that a child inherits, with a normal step. Founders have `start`, or draw it from a range of two."""

    kind = "gene"

    def __init__(
        self,
        start: float | tuple[float, float],
        *,
        low: float,
        high: float,
        step: float,
        meaning: str = "",
        unit: str = "",
    ) -> None:
        super().__init__(start=start if isinstance(start, tuple | list) else (start, start))
        self.facts |= {"low": low, "high": high, "meaning": meaning, "unit": unit}
        self._step = step

    def parts(self, law: str) -> list[dict[str, Any]]:
        span = max(self.facts["high"] - self.facts["low"], 1e-30)
        step = _knob(step_knob(self.name), self._step, 0, span, f"Deviation of {self.name}.", unit=self.facts["unit"])
        return [*super().parts(law), step]


class Column(_Writable):
    """A number that each creature carries, and is born with at `start`. With a `mark`, it shows while above 0."""

    kind = "column"

    def __init__(
        self,
        start: float = 0,
        *,
        low: float = -LARGEST,
        high: float = LARGEST,
        meaning: str = "",
        unit: str = "",
        mark: str = "",
    ) -> None:
        super().__init__(start=(start, start), low=low, high=high, meaning=meaning, unit=unit, colour=mark)


class Sense(_Writable):
    """An input to every brain. It reads 0 unless the law sets it in that tick."""

    kind = "sense"

    def __init__(self, label: str = "") -> None:
        super().__init__(meaning=label, low=-LOUDEST, high=LOUDEST)

    def parts(self, law: str) -> list[dict[str, Any]]:
        return [part | {"meaning": part["meaning"] or self.name} for part in super().parts(law)]


class Muscle(Declaration[Array]):
    """An output of every brain, from 0 to 1, as the last tick left it."""

    kind = "muscle"

    def __init__(self, label: str = "") -> None:
        super().__init__(meaning=label, low=0, high=1)

    def parts(self, law: str) -> list[dict[str, Any]]:
        return [part | {"meaning": part["meaning"] or self.name} for part in super().parts(law)]


class Cause(Declaration[str]):
    """A cause of death, for `world.kill`. Without `carrion`, the body is taken out of the world."""

    kind = "cause"

    def __init__(self, *, carrion: bool = True, meaning: str = "") -> None:
        super().__init__(carrion=carrion, meaning=meaning)


class Field(Declaration["FieldView"]):
    """A number for each cell of the ground. In each tick some spreads to the four next cells, and some fades."""

    kind = "field"

    def __init__(self, *, spread: float = 0, fade: float = 0, meaning: str = "", mark: str = "") -> None:
        super().__init__(meaning=meaning, colour=mark)
        self._shares = spread, fade

    def read(self, law: "Law", world: "Present") -> "FieldView":
        return world._field(self.name)

    def _write(self, law: "Law", value: ArrayLike) -> None:
        raise InputError(f"{self.name} is a field; set its cells with self.{self.name}.values[:] = ...")

    def parts(self, law: str) -> list[dict[str, Any]]:
        spread, fade = self._shares
        return [
            *super().parts(law),
            _knob(f"{law}.{self.name}Spread", spread, 0, 0.8, f"Share of {self.name} that spreads.", unit="a tick"),
            _knob(f"{law}.{self.name}Fade", fade, 0, 1, f"Share of {self.name} that fades.", unit="a tick"),
        ]


class Statistic(Declaration[float]):
    """Marks a method that takes the world and returns one number, for the history. NaN stands for none."""

    kind = "statistic"

    def __init__(self, method: Callable[[Any, "Present"], float]) -> None:
        if not callable(method):
            raise InputError("Write @Statistic, with no brackets, above a method that takes (self, world).")
        super().__init__(meaning=_first_line(method.__doc__))
        self.method = method

    def read(self, law: "Law", world: "Present") -> float:
        return self.method(law, world)


class Law:
    """Subclass it, declare what it needs, and write `tick`. Arguments by name set its knobs."""

    version: ClassVar[int] = 1
    name: ClassVar[str]  # by default, the class's own with a small first letter

    _present: "Present | None" = None  # only a world's own copy has one, while it runs

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__[0].lower() + cls.__name__[1:]

    def __init__(self, **knobs: float) -> None:
        known = [name for name, each in declarations(type(self)).items() if isinstance(each, Knob)]
        for name in knobs.keys() - set(known):
            raise unknown(f"knob of {self.name} called", name, known or ["none"])
        self._settings = {f"{self.name}.{name}": value for name, value in knobs.items()}

    def tick(self, world: "Present") -> None:
        """Called before each tick, with the world as that tick finds it."""

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(declaration := getattr(type(self), name, None), Declaration):
            declaration._write(self, value)
        elif self._present is None:
            super().__setattr__(name, value)
        else:
            alike = difflib.get_close_matches(name, declarations(type(self)), 1, 0.75)
            remedy = f"did you mean {alike[0]}?" if alike else "declare it as a Column or a Field"
            raise InputError(f"self.{name} would be state that no save, copy or rewind keeps; {remedy}")


class Binder:
    """Makes copies of a law whose declarations read one world, so that the law can serve many."""

    def __init__(self, law: Law, rules: Mapping[str, float], rows: Mapping[str, int]) -> None:
        self.law, declared = law, declarations(type(law))
        # Most of a law's cost is Python's own, so what nearly every tick reads is put in place beforehand.
        self._fixed = vars(law) | {name: name for name, each in declared.items() if isinstance(each, Cause)}
        self._fixed |= {name: rules[f"{law.name}.{name}"] for name, each in declared.items() if isinstance(each, Knob)}
        self._rows = [(name, rows[name]) for name, each in declared.items() if isinstance(each, _Writable)]

    def within(self, world: "Present") -> Law:
        bound, orders = object.__new__(type(self.law)), world._orders
        own = vars(bound)
        own.update(self._fixed, _present=world)
        for name, row in self._rows:
            own[name] = orders[row]
        vars(world).update(_law=self.law.name, _assigned={})
        return bound


def declarations(law: type[Law]) -> dict[str, Declaration[Any]]:
    members = {name: value for base in reversed(law.__mro__) for name, value in vars(base).items()}
    return {name: value for name, value in members.items() if isinstance(value, Declaration)}


def settings_of(laws: Sequence[Law]) -> dict[str, float]:
    """The knobs that were given to their constructors."""
    return {name: value for law in laws for name, value in vars(law).get("_settings", {}).items()}


def checked_laws(laws: object) -> tuple[Law, ...]:
    listed = tuple(laws) if isinstance(laws, list | tuple) else (laws,)
    for law in listed:
        if isinstance(law, type) and issubclass(law, Law):
            raise InputError(f"Give a law with brackets: {law.__name__}().")
        if not isinstance(law, Law):
            raise InputError(
                f"laws takes instances of terrarium.laws.Law, not {brief(law)}; for a file, use load_laws."
            )
    return listed


def manifest_of(law: Law) -> Manifest:
    kind, parts = type(law), list[Part]()
    for name, declaration in declarations(kind).items():
        try:
            parts += map(Part.model_validate, _plain(declaration.parts(law.name)))
        except (ValidationError, TypeError) as error:
            problem = first_problem(error) if isinstance(error, ValidationError) else "it takes plain numbers"
            problem = 'a mark is a colour such as "#e6d24a"' if problem.startswith("colour") else problem
            raise InputError(f"In the law {kind.__name__}, {name} is not valid: {problem}.") from None
    if kind.tick is Law.tick and not parts:
        raise InputError(f"The law {kind.__name__} declares nothing, and has no method called tick.")
    members = [each.method if isinstance(each, Statistic) else each for each in _own_members(law)]
    # Knobs' values and all wording can change without changing what the law does.
    shape = [part.model_dump(exclude={"meaning", "unit", "colour"}) for part in parts if part.kind != "knob"]
    try:
        digest = digest_of([shape, *(each for each in members if not isinstance(each, Declaration))])
        return Manifest(
            name=law.name, version=law.version, digest=digest, meaning=_first_line(kind.__doc__), parts=parts
        )
    except ValidationError as error:
        raise InputError(f"The law {kind.__name__} is not valid: {first_problem(error)}.") from None


def _own_members(law: Law) -> list[object]:
    bases = [base for base in reversed(type(law).__mro__) if base not in Law.__mro__]
    members = {name: value for base in (*bases, law) for name, value in vars(base).items()}
    return [members[name] for name in sorted(members) if not name.startswith("__") and name != "_settings"]


def _plain(parts: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [
        {key: value.item() if isinstance(value, np.generic) else value for key, value in part.items()} for part in parts
    ]


def _first_line(text: str | None) -> str:
    return " ".join((text or "").strip().split("\n\n")[0].split())[:300]
