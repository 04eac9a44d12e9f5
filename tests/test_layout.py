"""The package's shape: every world has the same parts, and no two modules need each other."""

import ast
import graphlib
import re
from importlib.util import resolve_name

import pytest

from terrarium.habitats import WORLDS
from tests.helpers import ROOT

SERVER = ROOT / "server"
PARTS = {"__init__.py", "habitat.py", "commands.py", "frames.py", "saving.py"}


@pytest.mark.parametrize("folder", [folder for folder, _ in WORLDS.values()])
def test_a_world_has_the_same_files_as_every_other(folder):
    assert PARTS - {path.name for path in (SERVER / "habitats" / folder).iterdir()} == set()


def imports_of(path, modules):
    """Wherever they stand: one inside a function, or only for type checking, counts too."""
    package = ".".join(["terrarium", *path.relative_to(SERVER).parent.parts])
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.level:
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield f"{source}.{alias.name}" if f"{source}.{alias.name}" in modules else source


def test_no_imports_run_in_a_circle():
    modules = {
        ".".join(["terrarium", *path.relative_to(SERVER).with_suffix("").parts]).removesuffix(".__init__"): path
        for path in SERVER.rglob("*.py")
    }
    graph = {name: set(imports_of(path, modules)) for name, path in modules.items()}
    assert "terrarium.live.habitat" in graph["terrarium.live.runner"]
    graphlib.TopologicalSorter(graph).prepare()  # its error names the circle


def test_the_simulation_has_few_loose_modules_and_nothing_outside_reaches_into_its_state():
    assert len([*(SERVER / "sim").glob("[a-z]*.py")]) <= 10
    reaching = re.compile(r"\.tally\b|\bsim\.state\b|parts\.state\b|sim\.core\.state|sim\.column\(")
    outside = [path for path in SERVER.rglob("*.py") if SERVER / "sim" not in path.parents]
    assert [path.name for path in outside if reaching.search(path.read_text("utf-8"))] == []
