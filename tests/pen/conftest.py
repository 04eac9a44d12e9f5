import json
import sys
import zlib

import pytest

from terrarium.cli import main
from terrarium.habitats.pen import jev
from tests.pen.pens import eventful
from tests.pen.service import running


@pytest.fixture(scope="session")
def listening():
    with running() as service:
        yield service


@pytest.fixture(autouse=True)
def service(listening, monkeypatch):
    """Every test has it, so that none can reach the SDK's default host."""
    listening.reset()
    for name, value in listening.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(jev, "_SPACING", 0)
    monkeypatch.setattr(jev, "_BACKOFF", 0)
    return listening


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs `terrarium pen …` in this process, for its exit code, stdout and stderr."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["terrarium", "pen", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def recorded():
    """The text of an eventful log, and the hash that it should replay to."""
    habitat = eventful()
    lines = [zlib.decompress(line).decode() for line in habitat.history.log(habitat.trial.edits)]
    assert [json.loads(line)["step"] for line in lines] == list(range(12))
    return "".join(f"{line}\n" for line in lines), habitat.trial.pen.hash
