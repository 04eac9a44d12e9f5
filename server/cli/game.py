"""`terrarium game`: the science game, played on this machine's own ledger with no server."""

import contextlib
import json
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..common.errors import InputError
from ..common.jsonfile import parse_json, read_json
from .listening import PublicAddress, address_of, listen, run_server
from .options import Settings, parse_settings, say

if TYPE_CHECKING:
    from ..game.service import Game, Reply

game = typer.Typer(help="Play the science game. Replies are JSON; docs/game.md has the rules.", no_args_is_help=True)

_WHICH = "An id from `terrarium game list`, or a ref from `game ladder`."
Name = Annotated[str | None, typer.Option(help=_WHICH)]
Challenge = Annotated[str, typer.Argument(help=_WHICH, show_default=False)]
Document = Annotated[str | None, typer.Option(metavar="JSON|@FILE")]


@game.command("list")
def list_challenges() -> None:
    """The challenges."""
    from ..game.catalogue import CHALLENGES

    _print([challenge.summary() for challenge in CHALLENGES.values()])


@game.command()
def show(challenge: Challenge) -> None:
    """One challenge in full."""
    from ..game.briefs import describe
    from ..game.catalogue import challenge_named

    _print(describe(challenge_named(challenge)))


@game.command()
def ladder() -> None:
    """Ranked puzzles that suit your rating."""
    _play(lambda service, me: service.ladder(me))


@game.command()
def leaderboard(by: Annotated[str, typer.Option(help="tokens or rating")] = "tokens") -> None:
    """The best players on this machine's ledger."""
    _play(lambda service, me: service.leaderboard({"by": by}))


@game.command()
def start(
    challenge: Challenge,
    difficulty: Annotated[float | None, typer.Option(help="0.15 to 0.95: the ranked puzzle of that family.")] = None,
) -> None:
    """Open a graded attempt."""
    body = {"challenge" if difficulty is None else "ladder": challenge, "difficulty": difficulty}
    _play(lambda service, me: service.start(me, body))


@game.command()
def status() -> None:
    """Your rating, wallet, attempt and job."""
    _play(lambda service, me: service.me(me))


@game.command()
def wallet() -> None:
    """Your tokens, and your best on each challenge."""
    _play(lambda service, me: service.me(me)["wallet"])


@game.command()
def abandon() -> None:
    """Give up the open attempt. A ranked one costs rating."""
    _play(lambda service, me: service.abandon(me))


@game.command()
def experiment(
    challenge: Name = None,
    settings: Settings = None,
    config: Document = None,
    founders: Document = None,
    recipe: Document = None,
    trigger: Document = None,
    ticks: int | None = None,
    seed: int | None = None,
    fields: Annotated[str | None, typer.Option(help="Show only these of each sample, such as pop,food.")] = None,
    every: Annotated[int | None, typer.Option(help="Ticks between samples; by default there are 12 in all.")] = None,
) -> None:
    """Run one practice seed, and see its trajectory."""
    body = _recipe(recipe, config, founders, trigger, settings) | {"challenge": challenge, "ticks": ticks, "seed": seed}
    body |= {"fields": fields.split(",") if fields else None, "every": every}
    _play(lambda service, me: _await(service, service.experiment(me, body)))


@game.command()
def score(
    challenge: Name = None,
    settings: Settings = None,
    config: Document = None,
    founders: Document = None,
    recipe: Document = None,
    trigger: Document = None,
) -> None:
    """Have a recipe judged. In an attempt this is on hidden seeds, and ends it."""
    body = {"challenge": challenge, "recipe": _recipe(recipe, config, founders, trigger, settings)}
    _play(lambda service, me: _await(service, service.score(me, body)))


@game.command()
def guess(knob: Annotated[str, typer.Option()], value: Annotated[float, typer.Option()]) -> None:
    """Answer an attempt at inference or law."""
    _play(lambda service, me: service.guess(me, {"knob": knob, "value": value}))


@game.command()
def match(a: Document = None, b: Document = None) -> None:
    """Set two clans against each other. Each is {"founders": [...]}, or just that list."""
    sides = {name: _document(text, f"--{name}") for name, text in (("a", a), ("b", b))}
    body = {name: {"founders": side} if isinstance(side, list) else side for name, side in sides.items()}
    _play(lambda service, me: _await(service, service.match(me, body)))


@game.command()
def story(
    recipe: Document = None,
    settings: Settings = None,
    seed: int | None = None,
    ticks: int | None = None,
    counterfactual: Annotated[str | None, typer.Option(metavar="KNOB", help="Run again with it put back.")] = None,
    baseline: Annotated[float | None, typer.Option(help="What to put it back to; by default, the preset's.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="The whole reply, and not just the story.")] = False,
) -> None:
    """Run one world, and read its history."""
    whole = {} if recipe is None else _document(recipe, "--recipe")
    if not isinstance(whole, dict) or not isinstance(knobs := whole.get("knobs") or {}, dict):
        raise InputError("A recipe and its knobs must each be a JSON object.")
    if baseline is not None and counterfactual is None:
        raise InputError("--baseline goes with --counterfactual KNOB.")
    body = {
        "recipe": whole | ({"knobs": knobs | parse_settings(settings)} if settings else {}),
        "seed": seed,
        "ticks": ticks,
        "counterfactual": counterfactual and {"knob": counterfactual, "baseline": baseline},
    }
    show = _print if as_json else lambda reply: print(reply["story"])
    _play(lambda service, me: _await(service, service.story(me, body)), show)


@game.command()
def baselines(
    families: Annotated[list[str] | None, typer.Argument(metavar="[FAMILY]...", help="By default, all.")] = None,
    players: Annotated[list[str] | None, typer.Option("--player", help="By default, all.")] = None,
    difficulties: Annotated[list[float] | None, typer.Option("--difficulty", help="By default, 0.5.")] = None,
    attempts: Annotated[int, typer.Option(min=1)] = 30,
    seed: Annotated[int, typer.Option(help="Decides what the attempts hide.")] = 0,
) -> None:
    """Measure how often the baseline players pass the ladder's puzzles. The ledger is not touched."""
    from ..game.baselines import pass_rates

    for row in pass_rates(families, players, difficulties, attempts, seed):
        print(json.dumps(row), flush=True)


@game.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8787,
    host: Annotated[str, typer.Option(help="Any other address opens it to the network.")] = "127.0.0.1",
    public_url: PublicAddress = None,
) -> None:
    """Serve the game alone. This is the part that is safe to host in public."""
    from ..common.addresses import is_loopback
    from ..saves.store import data_folder
    from ..web.game_app import create_game_app

    with listen(host, port) as listener:
        app = create_game_app(data_folder(), not is_loopback(host), public_url)
        address = address_of(host, listener)
        print(f"The game is at {address} and its board at {address}board (Ctrl-C stops it)", flush=True)
        run_server(app, listener)


def _document(text: str | None, flag: str) -> Any:
    from ..game.requests import MAX_BODY

    if text is None:
        return None
    return read_json(Path(text[1:]), MAX_BODY) if text.startswith("@") else parse_json(text, flag)


def _recipe(
    recipe: str | None, config: str | None, founders: str | None, trigger: str | None, settings: Settings
) -> Any:
    """--recipe, with the other flags laid over it."""
    whole = {} if recipe is None else _document(recipe, "--recipe")
    knobs = {} if config is None else _document(config, "--config")
    if not isinstance(whole, dict) or not isinstance(knobs, dict) or not isinstance(whole.get("config") or {}, dict):
        raise InputError("A recipe and its config must each be a JSON object.")
    parts = {"founders": _document(founders, "--founders"), "trigger": _document(trigger, "--trigger")}
    knobs = (whole.get("config") or {}) | knobs | parse_settings(settings)
    return whole | {name: part for name, part in parts.items() if part is not None} | {"config": knobs}


def _print(reply: object) -> None:
    print(json.dumps(reply, indent=2))


def _play(move: Callable[["Game", str], object], show: Callable[[Any], None] = _print) -> None:
    from ..game.service import Game
    from ..saves.store import data_folder

    with contextlib.closing(Game(data_folder())) as service:
        show(move(service, service.local_player()))


def _await(service: "Game", job: "Reply") -> object:
    try:
        with _bar(job["progress"]["total"]) as show_progress:
            while job["status"] in ("queued", "running"):
                time.sleep(0.1)
                job = service.job(job["jobId"])
                show_progress(job["progress"]["done"])
    except KeyboardInterrupt:
        job = service.cancel(job["jobId"])
    if "error" in job:
        say(f"terrarium: {job['error']}")
        raise typer.Exit(1)
    return job["result"]


@contextlib.contextmanager
def _bar(total: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Ticks", total=total)
        yield lambda done: bar.update(task, completed=done)
