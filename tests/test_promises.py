"""What programs may rely on, and what people have stored.

`fixtures/surface.txt` loses a line only with a step in the changelog."""

import contextlib
import inspect
import shutil

import typer

import terrarium
from terrarium import envs, laws
from terrarium.agents.everything import EVERYTHING
from terrarium.cli import app as cli
from terrarium.game.service import Game
from terrarium.habitats import kind_of
from terrarium.live.open_worlds import OpenWorlds
from terrarium.sim.knobs import KNOBS
from terrarium.web.app import create_app
from terrarium.web.game_app import create_game_app
from terrarium.web.guard import Access
from tests.helpers import FIXTURES

PAGES_OWN = ("/ws", "/api/text", "/api/link")  # as are the game's runs, and lessons


def python_names(name, thing):
    yield f"python {name}"
    if callable(thing) and not (isinstance(thing, type) and issubclass(thing, Exception)):
        for place, each in enumerate(inspect.signature(thing).parameters.values()):
            if each.name == "self":
                continue
            position = f"{place}: " if each.kind is each.POSITIONAL_OR_KEYWORD else ""
            yield f"python {name}({position}{each.name}{'' if each.default is each.empty else '='})"
    if isinstance(thing, type):
        for member in vars(thing):
            if not member.startswith("_"):
                yield from python_names(f"{name}.{member}", getattr(thing, member))


def commands(name, command):
    yield f"command {name}"
    for parameter in command.params:
        if not getattr(parameter, "hidden", False):
            yield from (f"command {name} {option}" for option in parameter.opts)
    for word, child in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {word}", child)


def routes(server, parts, prefix=""):
    for route in parts:
        if hasattr(route, "routes"):
            yield from routes(server, route.routes, prefix + route.path)
        elif "/runs" not in route.path and "/lessons" not in route.path and not route.path.startswith(PAGES_OWN):
            methods = sorted((getattr(route, "methods", None) or {"*"}) - {"HEAD"})
            yield from (f"route {server} {method} {prefix}{route.path}" for method in methods)


def surface(data):
    for module in (terrarium, envs, laws):
        for name in module.__all__:
            yield from python_names(f"{module.__name__}.{name}", getattr(module, name))
    yield from commands("terrarium", typer.main.get_command(cli))
    yield from routes("main", create_app(OpenWorlds(data, kind_of), Access()).routes)
    yield from routes("game", create_game_app(data, public=False).routes)
    for name, tool in EVERYTHING.tools.items():
        yield f"tool {name}"
        for argument in tool.schema()["properties"]:
            yield f"tool {name}({argument}{'' if tool.arguments.model_fields[argument].is_required() else '='})"
    yield from (f"knob {name}" for name in KNOBS)
    yield from (f"snapshot {name}" for name in terrarium.World(scale=0.3).snapshot())


def test_the_public_surface_is_whole_and_all_pinned(data_folder):
    pinned, present = set((FIXTURES / "surface.txt").read_text().splitlines()), set(surface(data_folder))
    assert sorted(pinned - present) == [], "A promise is broken."
    assert sorted(present - pinned) == [], "These are new: add them to surface.txt."


def test_the_first_ledger_opens_whole(data_folder):
    (data_folder / "game").mkdir(parents=True)
    shutil.copy(FIXTURES / "ledger-1.sqlite", data_folder / "game" / "ledger.sqlite")
    with contextlib.closing(Game(data_folder)) as game:
        me = game.me(game.player_with("a token for the fixture"))
        assert (me["name"], me["wallet"]) == ("darwin", {"tokens": 72, "best": {"bloom": 72}})
        assert (me["attempt"]["challenge"], me["attempt"]["spent"]) == ("giants", 100)
        assert game.leaderboard()["leaderboard"][0].items() >= {"name": "darwin", "tokens": 72}.items()
        assert (me["rating"], me["rd"], me["provisional"]) == (1500, 350, True)
        assert game.job("job_fixture")["result"]["trajectory"][-1]["tick"] == 100
