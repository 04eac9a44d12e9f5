"""`terrarium agent`."""

import contextlib
import io
import json
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..common.errors import InputError, brief
from .listening import address_of, listen_freely
from .options import Json, LawFiles, Seed, laws_in, say

if TYPE_CHECKING:
    from ..habitats.survival.match import Match, Team
    from ..habitats.survival.settings import Settings

Report = Callable[["Match"], None]

_HOST = "127.0.0.1"
_RELOAD = 3.0  # seconds without a viewer before the page counts as closed


def agent(
    env: Annotated[
        str, typer.Option(metavar="ID", help="legacy-v1, survival-v2, island-v1, social-v1, terrarium-v1 or lagoon-v1.")
    ],
    agents: Annotated[
        list[str],
        typer.Option(
            "--agent", metavar="FILE", help="A .py or .mjs file, random or greedy. Several take seats in turn."
        ),
    ],
    seed: Seed = None,
    agent_seed: Annotated[int | None, typer.Option(help="Default: one that follows from each episode's seed.")] = None,
    episodes: Annotated[int, typer.Option(min=1, help="Each has the next seed.")] = 1,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Such as players=4 or horizon=256.")
    ] = None,
    law: LawFiles = None,
    timeout: Annotated[float, typer.Option(help="Seconds that an agent may take over one call.")] = 10,
    watch: Annotated[bool, typer.Option("--watch", help="Play the episodes live on a page.")] = False,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="For --watch. Default: 8000 or, if that is taken, any.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Play your own agents in a multi-agent world, printing a result for each episode."""
    from ..common.numbers import chosen_seed
    from ..habitats.survival.settings import make_settings

    changes = _parse_settings(settings or [], env) | ({"laws": laws_in(law)} if law else {})
    config, first = make_settings(env, changes), chosen_seed(seed)
    agent_seed = None if agent_seed is None else chosen_seed(agent_seed)
    if not 0 < timeout <= 86_400:
        raise InputError(f"--timeout must be above 0 and at most 86,400 seconds, not {timeout:g}.")
    if len(agents) > config.players:
        raise InputError(f"There are {len(agents)} agents, and seats for {config.players}.")
    if port is not None and not watch:
        raise InputError("--port is for --watch.")
    out, results = sys.stdout, []

    def report(match: "Match") -> None:
        result = {"episode": (match.game.seed - first) % 2**53 + 1} | match.result()
        print(json.dumps(result) if as_json else _in_words(result), file=out, flush=True)
        if "score" in result:
            results.append(result)
        if len(results) == episodes > 1 and not as_json:
            print(_overall(results), file=out, flush=True)

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the agents' processes are ended too
    with contextlib.ExitStack() as stack:
        listener = stack.enter_context(listen_freely(_HOST, port)) if watch else None
        play = _play(config, [_team(name, timeout, stack) for name in agents], first, agent_seed, episodes, report)
        if listener:
            _watch(play, episodes, listener)
        else:
            for _ in play:
                pass


def _parse_settings(settings: list[str], env: str) -> dict[str, Any]:
    """A dotted name is one of the terrarium's knobs."""
    changes: dict[str, Any] = {}
    for setting in settings:
        name, equals, text = (part.strip() for part in setting.partition("="))
        if not equals or name.lower() == "rules":
            raise InputError(f"--set takes NAME=VALUE, such as players=4 or food.energy=30, not {brief(setting)}.")
        value: object = text
        with contextlib.suppress(ValueError):
            value = int(number) if (number := float(text)).is_integer() else number
        if "." in name and env.strip().lower().startswith(("terrarium", "lagoon")):
            changes.setdefault("rules", {})[name] = value
        else:
            changes[name.lower().replace("-", "_")] = value
    return changes


def _team(name: str, timeout: float, stack: contextlib.ExitStack) -> "Team":
    from ..envs.agent_process import AwayTeam
    from ..habitats.survival.match import EXAMPLES, InProcessTeam

    if (example := name.strip().lower()) in EXAMPLES:
        return InProcessTeam(example)
    team = stack.enter_context(contextlib.closing(AwayTeam(name, timeout)))
    team.load()
    return team


def _play(
    settings: "Settings", teams: list["Team"], seed: int, agent_seed: int | None, episodes: int, report: Report
) -> Iterator["Match"]:
    """Yields as each episode begins, and after each of its moves."""
    from ..habitats.survival.match import Match

    for number in range(episodes):
        match = Match(settings, (seed + number) % 2**53, teams, None if agent_seed is None else agent_seed + number)
        yield match
        while not match.state["done"]:
            match.play(match.choose())
            yield match
        report(match)


def _in_words(result: dict[str, Any]) -> str:
    config, winner = dict(result["config"]), result["winner"]
    config |= config.pop("rules", {})
    lines = [
        "Episode {episode}: {env}, seed {seed}, agent seed {agentSeed}, {steps} steps".format(**result)
        + ("" if winner is None else f", won by player {winner}"),
        "  " + " ".join(f"{name}={value}" for name, value in config.items()),
    ]
    for player, (name, fate, reward) in enumerate(zip(*map(result.get, ("agents", "fates", "returns")), strict=True)):
        lines.append(f"  player {player:<2}  reward {reward:>4g}  {fate:<9}  {name}")
    if "score" in result:
        earned = f"{sum(result['returns']):g} children, where their own brains had {sum(result['twinReturns']):g}"
        lines.append(f"  {earned}" + ("" if result["score"] is None else f": a score of {result['score']:.2f}"))
    if "shares" in result:
        share, twin_share = sum(result["shares"]), sum(result["twinShares"])
        shares = f"{share:.0%} of the {config['guild']}, and {twin_share:.0%} in the twin"
        lines.append(f"  the lines {'took over, with' if result['tookOver'] else 'ended with'} {shares}")
    return "\n".join(lines)


def _overall(results: list[dict[str, Any]]) -> str:
    """Each agent's seats, against the same seats in the twins."""
    from ..envs.evaluation import pooled

    lines, names = [f"Scores over {len(results)} episodes, with 95% intervals:"], results[0]["agents"]
    for name in dict.fromkeys(names):
        seats = [seat for seat, each in enumerate(names) if each == name]
        sums = ([sum(each[key][seat] for seat in seats) for each in results] for key in ("returns", "twinReturns"))
        lines.append(f"  {pooled(*sums)}  {name}")
    return "\n".join(lines)


def _watch(play: Iterator["Match"], episodes: int, listener: socket.socket) -> None:
    """Serves from a temporary data folder, so that the person's own saves are out of reach."""
    from ..envs.watch import Broadcast
    from ..envs.watch_seats import SeatedBroadcast
    from ..habitats import kind_of
    from ..habitats.survival.settings import Seated
    from ..live.open_worlds import OpenWorlds
    from ..live.stage import Opening
    from .serve import host_worlds

    first = next(play)
    broadcast = SeatedBroadcast(first) if isinstance(first.game.settings, Seated) else Broadcast(first, episodes)
    handover = broadcast.handover
    outcome: list[Exception | None] = []  # empty if the episodes were cut short
    stopping = handover.closed

    def perform() -> None:
        handover.wait_until_wanted()
        try:
            for match in play:
                broadcast.show(match)
                if stopping.is_set():
                    return
        except Exception as error:
            outcome.append(error)
            handover.ending = str(error)
        else:
            outcome.append(None)
            handover.ending = ""
        say(f"{handover.ending or 'That was the last episode.'} Close the page, or press Ctrl-C.")
        seen = time.monotonic()
        while time.monotonic() < seen + _RELOAD and not stopping.wait(0.1):
            seen = seen if runner.pace.deserted else time.monotonic()
        if not stopping.is_set():
            signal.raise_signal(signal.SIGTERM)

    with tempfile.TemporaryDirectory(prefix="terrarium-", ignore_cleanup_errors=True) as folder:
        open_worlds = OpenWorlds(Path(folder), lambda world: replace(kind_of(world), needs_audience=True))
        runner = open_worlds.open(broadcast.world, lambda *_: Opening(lambda: broadcast)).runner
        threading.Thread(target=perform, daemon=True).start()
        address = address_of(_HOST, listener) + broadcast.page
        say(f"Watch at {address} (it plays while that page is open; Ctrl-C stops it)")
        with contextlib.redirect_stdout(io.StringIO()):  # its own announcement is of another page
            host_worlds(open_worlds, _HOST, listener)
    if not outcome:
        raise typer.Exit(130)
    if outcome[0]:
        raise outcome[0]
