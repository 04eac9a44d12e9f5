"""`terrarium serve`."""

import logging
import os
import socket
import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from ..common.startup import give_back_large_blocks
from .listening import EVERYWHERE, USUAL_PORT, PublicAddress, address_of, listen, local_address_of, run_server
from .options import LawFiles, Load, Scale, Seed, Settings, laws_in, loaded, parse_settings, say

if TYPE_CHECKING:
    from ..live.habitat import Builder
    from ..live.open_worlds import OpenWorlds
    from ..live.stage import Opening
    from ..saves.store import Store
    from ..web.guard import Access

_REPLACED = "replaced when the server started"


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = USUAL_PORT,
    host: Annotated[str, typer.Option(help="On any other address, visitors may only watch.")] = "127.0.0.1",
    public_url: PublicAddress = None,
    preset: Annotated[str | None, typer.Option(help="lagoon, reef, wild or classic. Default: lagoon.")] = None,
    seed: Seed = None,
    settings: Settings = None,
    scale: Scale = None,
    load: Load = None,
    law_files: LawFiles = None,
    paused: Annotated[bool, typer.Option("--paused", help="Start every world paused.")] = False,
    while_used: Annotated[bool, typer.Option("--while-used", hidden=True)] = False,
    behind_hub: Annotated[bool, typer.Option("--behind-hub", hidden=True)] = False,
) -> None:
    """Serve the live terrarium. It resumes the last world unless you ask for another."""
    from ..habitats import HOME, kind_of
    from ..habitats.evolution.saving import maker, restorer
    from ..habitats.evolution.served_laws import SERVED, serve_laws
    from ..live.open_worlds import OpenWorlds
    from ..saves.store import data_folder
    from ..sim.custom.law import settings_of
    from ..sim.presets import SHOWN_PRESET
    from ..sim.recipe import make_recipe
    from ..web.guard import Access

    access = Access.behind_hub() if behind_hub else Access.for_host(host, public_url)
    serve_laws(laws_in(law_files))
    changes, asked = parse_settings(settings), None
    if load:
        asked = restorer(loaded(load, preset, seed, scale, SERVED), settings_of(SERVED) | changes)
    elif (preset, seed, scale) != (None, None, None):
        asked = maker(make_recipe(preset or SHOWN_PRESET, seed, scale, changes, laws=SERVED))

    with listen(host, port) as listener:
        open_worlds = OpenWorlds(data_folder(), kind_of, paused)
        open_worlds.open(HOME, partial(_first_world, asked, changes))
        del asked  # it holds a whole world, which must go once that is replaced
        host_worlds(open_worlds, host, listener, while_used, access)


def host_worlds(
    open_worlds: "OpenWorlds",
    host: str,
    listener: socket.socket,
    while_used: bool = False,
    access: "Access | None" = None,
) -> None:
    """Serve until a signal says to stop, then save."""
    from ..live.discovery import Whereabouts, posted
    from ..web.app import create_app
    from ..web.guard import Access

    logging.basicConfig(format="%(message)s")
    access = access or Access.for_host(host)
    _announce(host, listener, access)
    give_back_large_blocks()
    sys.setswitchinterval(0.001)  # the runner and the event loop each hold the GIL briefly, and must not wait long
    with posted(open_worlds.data, Whereabouts(local_address_of(listener), access.token)):
        run_server(create_app(open_worlds, access), listener, while_used)
    open_worlds.close()  # a second Ctrl-C skips the app's own shutdown
    finish(open_worlds.unsaved, open_worlds.compiling)


def finish(unsaved: dict[str, str], compiling: bool) -> None:
    for world, trouble in unsaved.items():
        say(f"terrarium: The latest state of {world} is not on disk. {trouble}")
    if compiling:
        os._exit(int(bool(unsaved)))  # LLVM cannot be interrupted, and crashes if Python is torn down around it
    if unsaved:
        raise typer.Exit(1)


def _first_world(asked: "Builder | None", changes: dict[str, float], store: "Store", notices: list[str]) -> "Opening":
    from ..habitats.evolution.head_start import start_compiling
    from ..habitats.evolution.saving import maker, restorer
    from ..habitats.evolution.served_laws import SERVED
    from ..live.stage import Arrival, Opening
    from ..saves.worldfile import read_parts
    from ..sim.archive.amending import dormant, missing_laws, named, with_laws
    from ..sim.control.commands import SetRules
    from ..sim.presets import SHOWN_PRESET
    from ..sim.recipe import make_recipe
    from ..sim.rules import changed

    start_compiling()
    last = store.resume(lambda save: read_parts(save, notices.append), notices.append)
    if last is None:
        return Opening(asked or maker(make_recipe(SHOWN_PRESET, changes=changes, laws=SERVED)))
    stored = last.world
    if asked:
        say("The last world goes to the library.")
        return Opening(restorer(dormant(stored, ()) or stored, {}), last.session, successor=Arrival(asked, _REPLACED))
    say(f"Resuming {stored.preset}, seed {stored.seed}, at tick {stored.tick:,}.")
    if waiting := dormant(stored, SERVED):
        needed = named(missing_laws(stored.declared, SERVED))
        notices.append(f"This world needs {needed}: start with --law FILE, or make a new world.")
        return Opening(restorer(waiting, {}), last.session)
    parts = with_laws(stored, SERVED, notices.append)
    changed(parts.rules, changes, parts.declared)
    if parts.declared is stored.declared:
        return Opening(restorer(parts, {}), last.session, SetRules(rules=changes))
    say("Its laws are now others, so the world as it was goes to the library.")
    return Opening(
        restorer(dormant(stored, ()) or stored, {}),
        last.session,
        successor=Arrival(restorer(parts, changes), _REPLACED),
    )


def _announce(host: str, listener: socket.socket, access: "Access") -> None:
    address = address_of(host, listener)
    if access.token is None:
        print(f"Terrarium is at {address} (Ctrl-C stops it)", flush=True)
        return
    print(f"Terrarium is at {address}?token={access.token} (keep this link to yourself)")
    if access.public:
        print(f"From elsewhere it is at {access.public}?token={access.token}")
    visitors = access.public or address_of(socket.gethostname() if host in EVERYWHERE else host, listener)
    print(f"Visitors may watch at {visitors}", flush=True)
