"""`terrarium class`."""

import dataclasses
import logging
import shutil
import signal
import socket
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..common.errors import InputError
from .listening import EVERYWHERE, USUAL_PORT, PublicAddress, address_of, listen, run_server
from .options import say
from .serve import finish

if TYPE_CHECKING:
    from ..live.habitat import Kind
    from ..web.guard import Access


def classroom(
    name: Annotated[str, typer.Option(help="Each name is a class of its own, and is resumed.")] = "class",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = USUAL_PORT,
    host: Annotated[str | None, typer.Option(help="Default: every address, or 127.0.0.1 with --public-url.")] = None,
    public_url: PublicAddress = None,
    delete: Annotated[bool, typer.Option("--delete", help="Delete this class's data, and start nothing.")] = False,
) -> None:
    """Start a class: a world for every pupil, and a wall of them for the teacher."""
    import filelock

    folder = _folder_of(name)
    if delete and not folder.is_dir():
        raise InputError(f"There is no class called {name}.")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds children's names, and every token
        lock = filelock.FileLock(folder / "lock", blocking=False)
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"The class called {name} is running already; give another --name for a second.") from None
    except OSError as error:
        raise InputError(f"Cannot keep a class in {folder} ({error.strerror}).") from error

    unsaved: dict[str, str] = {}
    compiling = False
    if not delete:
        host = host if host is not None else "127.0.0.1" if public_url else "0.0.0.0"
        with listen(host, port) as listener:
            chosen, unsaved, compiling = _teach(folder, host, listener, public_url)
        delete = _asked_to_delete() if chosen is None else chosen
    lock.release()
    if delete:
        shutil.rmtree(folder)
        say("The class's data is deleted.")
    else:
        say("The class is kept: the same command resumes it, and with --delete it deletes its data.")
    finish({} if delete else unsaved, compiling)


def _folder_of(name: str) -> Path:
    from urllib.parse import quote

    from ..common.names import checked_name, name_key
    from ..saves.store import data_folder

    key = name_key(checked_name(name, "A class's name", 20))
    return data_folder() / "classes" / f"class-{quote(key, safe='').replace('.', '%2E')}"


def _teach(
    folder: Path, host: str, listener: socket.socket, public_url: str | None
) -> tuple[bool | None, dict[str, str], bool]:
    """Until it is ended. Returns whether the teacher chose to delete it, if they chose, and what `finish` takes."""
    import segno

    from ..classroom.room import Room
    from ..habitats import HOME
    from ..live.open_worlds import OpenWorlds
    from ..saves.library import Library
    from ..saves.store import data_folder
    from ..web.class_app import Venue, create_class_app, join_link
    from ..web.guard import Access

    logging.basicConfig(format="%(message)s")
    chosen: list[bool] = []

    def end(delete: bool) -> None:
        chosen.append(delete)
        signal.raise_signal(signal.SIGTERM)

    access = Access.for_host(host, public_url)
    room = Room(folder)
    access = dataclasses.replace(access, token=room.register.teacher)
    own = OpenWorlds(folder / "teacher", _terrarium_only, library=Library(data_folder()))
    address, *others = _pupils_addresses(host, listener, access)
    print(f"The teacher's link is {address_of(host, listener)}teacher?token={access.token} (keep it to yourself)")
    if access.public:
        print(f"From elsewhere it is {address}teacher?token={access.token}")
    print(f"Pupils join at {join_link(address, room)}")
    print(f"They can also type {address} and the code {room.register.code}, or scan this:")
    segno.make_qr(join_link(address, room, with_key=True)).terminal(compact=sys.stdout.encoding == "utf-8")
    if others:
        print(f"If they cannot reach it, this machine is also at {', '.join(others)}; choose one with --host.")
    sys.stdout.flush()

    sys.setswitchinterval(0.001)
    run_server(create_class_app(room, own, access, Venue(address, end)), listener)
    room.close()
    own.close()
    compiling = own.compiling or not all(seat.runner.ready for seat in room.seats.values())
    teachers = {"the teacher's world": own.unsaved[HOME]} if own.unsaved else {}
    return chosen[0] if chosen else None, room.unsaved | teachers, compiling


def _terrarium_only(world: str) -> "Kind":
    from ..habitats import HOME, kind_of

    if world != HOME:
        raise InputError("A class has only terrariums; open that one with `terrarium`.")
    return dataclasses.replace(kind_of(world), needs_audience=True)  # unwatched, it rests as the pupils' do


def _pupils_addresses(host: str, listener: socket.socket, access: "Access") -> list[str]:
    """The likeliest first."""
    import ifaddr

    if access.public:
        return [str(access.public)]
    if host not in EVERYWHERE:
        return [address_of(host, listener)]
    virtual = ("docker", "br-", "virbr", "veth", "vmnet", "vbox", "tun", "utun")
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: adapter.nice_name.lower().startswith(virtual))
    found = [each.ip for adapter in adapters for each in adapter.ips if isinstance(each.ip, str)]
    reachable = [address for address in found if not address.startswith(("127.", "169.254."))]
    return [address_of(address, listener) for address in reachable or [host]]


def _asked_to_delete() -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    try:
        return typer.confirm("Delete the pupils' names, answers and worlds?", default=False)
    except (typer.Abort, OSError):
        return False
