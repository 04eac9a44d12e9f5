"""A sweep's folder: its manifest, and a file for each finished run, which is what lets it resume."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock
from pydantic import ValidationError

from ...common.errors import InputError, first_problem
from ...common.jsonfile import read_json
from ...saves import write_atomically
from ..experiment import Sample
from ..runner import RunStore
from .plan import Plan, Run

MANIFEST, START = "manifest.json", "start.terrarium"
OUTPUTS = ("runs.csv", "summary.csv", "curves.png")


def read_manifest(path: Path) -> tuple[Plan, bytes | None]:
    """A plan, and the save that it starts from."""
    try:
        plan = Plan.model_validate(read_json(path, 4 * 2**20))
    except ValidationError as error:
        raise InputError(f"{path} is not a sweep's manifest: {first_problem(error)}.") from None
    start = path.with_name(START)
    return plan, start.read_bytes() if plan.start and start.is_file() else None


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.runs = RunStore(path / "runs")

    @contextlib.contextmanager
    def claimed(self, plan: Plan, file: bytes | None) -> Iterator[None]:
        """Start the sweep here, or take it up again. Nothing that belongs to anything else is overwritten."""
        manifest = self.path / MANIFEST
        if not manifest.exists():
            for name in (*OUTPUTS, START, "runs"):
                if (self.path / name).exists():
                    raise InputError(
                        f"{self.path} already has a {name} that is not this sweep's; choose another --out."
                    )
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            with filelock.FileLock(self.path / ".lock", blocking=False):
                text = plan.model_dump_json(indent=1) + "\n"
                if not manifest.exists() or self._only_mends(read_manifest(manifest)[0], plan):
                    write_atomically(manifest, lambda out: out.write(text.encode()))
                if file and not (self.path / START).exists():
                    write_atomically(self.path / START, lambda out: out.write(file))
                yield
        except filelock.Timeout:
            raise InputError(f"Another sweep is running in {self.path}.") from None

    def _only_mends(self, kept: Plan, plan: Plan) -> bool:
        """Whether a law has changed before any run finished. Any other difference is refused."""
        if kept.model_dump_json() == plan.model_dump_json():
            return False
        if kept.model_dump_json(exclude={"laws"}) != plan.model_dump_json(exclude={"laws"}):
            raise InputError(f"{self.path} holds a different sweep; choose another --out.")
        if self.runs.names():
            raise InputError(f"{self.path} holds a different sweep, whose laws were not these; choose another --out.")
        return True

    def samples(self, run: Run) -> list[Sample] | None:
        """None if it has not finished, or its file is damaged."""
        return (self.runs.read(run.name, run.settings) or {}).get("samples")
