"""What a world offers its runner and its viewers, and the commands that reach it."""

import json
from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from dataclasses import dataclass
from io import BufferedIOBase
from typing import Any, ClassVar, NamedTuple, Protocol

from ..common.commands import Change, Command, Query
from ..common.errors import InputError
from ..saves import Save
from ..saves.cards import Summary
from ..saves.session import Session


class Habitat(Protocol):
    """A live world. Only its runner's thread calls it. Subclass it for the defaults."""

    @property
    def tick(self) -> int: ...

    @property
    def horizon(self) -> int:
        """The furthest tick that it has reached: beyond `tick` while it is rewound."""
        return self.tick

    @property
    def rewound(self) -> bool:
        """Whether it has a future that a change would give up."""
        return False

    @property
    def label(self) -> str:
        """Tells this world from others in a file name."""

    def warm_up(self) -> None:
        """Compile whatever the first tick and the first view would otherwise wait for."""
        return

    def step(self, ticks: int) -> None:
        """Never blocks: while it waits for something outside it runs fewer ticks, and is asked again soon."""

    def opening_speed(self) -> float | None:
        """How fast to show a young world's uneventful start; None once that is over."""
        return None

    def view(self, interests: Set[Hashable]) -> Any:
        """All that frame encoders need, sharing nothing that a later tick changes."""

    def apply(self, change: Change, source: str) -> object:
        return change.apply(self, source)

    def answer(self, query: Query) -> object:
        return query.answer(self)

    def status(self) -> dict[str, Any]: ...

    def dump(self, at_horizon: bool = False) -> Save: ...

    def summary(self) -> Summary:
        """For the library, of the world at its horizon."""

    def would_alter(self, change: Change) -> bool:
        """Whether a change would cost anything, found without making it. Raises `InputError` if it would be refused."""
        return True

    def past(self) -> Session:
        """What it remembers beyond its save, sharing nothing that a later tick changes."""
        return Session()

    def recall(self, past: Session) -> None:
        """Take back what `past` gave, just after being opened from the save that went with it."""
        return

    def close(self) -> None:
        """Let go of threads and processes: it has been replaced, or the server is stopping."""
        return


class Underway(NamedTuple):
    """What a change answers when it leaves ticks for the runner to step, between which other commands are heard."""

    ticks: int


class Halt(Exception):
    """Raised by `step` to pause a world that is whole but cannot go on. Its view says why."""


class Trouble(Halt):
    """The same, with a message for the runner to show until the world goes on."""


class FrameEncoder(Protocol):
    """One viewer's way of looking, and what that viewer has been sent. Only the event loop calls it.

    It is copied shallowly between viewers who share frames, so it must rebind attributes, never change them in place.
    """

    interest: Hashable = None  # what the view must hold for this viewer, beyond what it holds for all
    lingering: bool = False  # whether the viewer asks for slow motion
    detail: int = 1  # a choice of its own that shaped its last frame; only those who chose alike can share the next

    def frame(self, view: Any) -> Mapping[str, Any]: ...


Builder = Callable[[], Habitat]  # checked already; calling it may compile kernels


class ViewCommand(Command):
    """Changes only what its sender sees."""

    def adjust(self, encoder: Any) -> None:
        raise NotImplementedError


class Ping(Query):
    """Shows that the world's thread still answers."""

    name = "ping"

    def answer(self, world: Any, /) -> None:
        return


class Replacement(Command):
    """Puts another world in this one's place."""

    reason: ClassVar[str] = "replaced by a new world"  # as the library will say

    def build(self) -> Habitat:
        raise NotImplementedError


@dataclass(frozen=True)
class Kind:
    """A kind of world, as the app mounts it."""

    name: str  # in its saves, and of its folder of autosaves
    commands: Sequence[type[Command]]
    encoder: Callable[[], FrameEncoder]
    opener: Callable[[Save], Builder]  # raises `InputError` for a save that it cannot open
    fresh: Builder  # for when there is no autosave
    rate: float = 60  # ticks a second, at first
    starts_paused: bool = False
    needs_audience: bool = False  # whether it stands still while nobody watches
    importer: Callable[[BufferedIOBase], Builder] | None = None  # for a loaded file that is not a save


def parse_message(text: str | None) -> dict[str, Any]:
    try:
        message = json.loads(text or "")
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise InputError('A command must be a JSON object in a text message, such as {"type": "step"}.')
    return message
