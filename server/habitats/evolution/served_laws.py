"""The users' laws that this process was started with. Only its command line sets them, so nothing that a page, a link,
a lesson, a tool or a save sends can make code run."""

from collections.abc import Sequence

from ...sim.custom.law import Law, manifest_of
from ...sim.custom.manifest import Declared
from .measures import MEASURES, of_a_law

SERVED: list[Law] = []  # every new world has them all, and a stored one has those that it names


def serve_laws(laws: Sequence[Law]) -> None:
    SERVED[:] = laws
    MEASURES.update({part.name: of_a_law(part) for part in served().measures})


def served() -> Declared:
    return Declared(map(manifest_of, SERVED))
