"""`terrarium class`."""

import contextlib
import dataclasses
import logging
import shutil
import signal
import socket
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..common.addresses import network_addresses
from ..common.errors import InputError, writing
from .listening import EVERYWHERE, USUAL_PORT, PublicAddress, address_of, listen, run_server
from .options import LawFiles, laws_in, say
from .serve import finish

if TYPE_CHECKING:
    from ..live.habitat import Kind
    from ..web.guard import Access

_TEACHERS = "the teacher's world"


def classroom(
    name: Annotated[str, typer.Option(help="Each name is a class of its own, and is resumed.")] = "class",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = USUAL_PORT,
    host: Annotated[str | None, typer.Option(help="Default: every address, or 127.0.0.1 with --public-url.")] = None,
    public_url: PublicAddress = None,
    law_files: LawFiles = None,
    delete: Annotated[
        bool, typer.Option("--delete", help="Ask, then delete this class's data; start nothing.")
    ] = False,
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

    chosen: bool | None = None
    unsaved: dict[str, str] = {}
    compiling = False
    if not delete:
        _bring_into_force(law_files, folder)
        host = host if host is not None else "127.0.0.1" if public_url else "0.0.0.0"
        with listen(host, port) as listener:
            chosen, unsaved, compiling = _teach(folder, host, listener, public_url)
    if chosen is None:
        chosen = _asked_to_delete() if sys.stdin and sys.stdin.isatty() else delete
    if chosen:
        _delete(folder)
    else:
        say("The class is kept: the same command resumes it, and with --delete it deletes its data.")
    lock.release()
    if chosen:
        shutil.rmtree(folder)
    finish({whose: why for whose, why in unsaved.items() if whose == _TEACHERS or not chosen}, compiling)


@dataclasses.dataclass
class _Venue:
    host: str
    listener: socket.socket
    access: "Access"
    deleting: bool | None = None

    def addresses(self) -> dict[str, str]:
        if self.access.public:
            return {str(self.access.public): ""}
        found = network_addresses() if self.host in EVERYWHERE else {}
        return {address_of(each, self.listener): adapter for each, adapter in (found or {self.host: ""}).items()}

    def end(self, delete: bool) -> None:
        self.deleting = delete
        signal.raise_signal(signal.SIGTERM)


def _bring_into_force(files: list[Path] | None, folder: Path) -> None:
    """A class cannot go on without a law that its worlds may name."""
    from ..habitats.evolution.served_laws import serve_laws
    from ..saves.files import write_bytes

    laws, note = laws_in(files), folder / "laws.txt"
    names = [law.name for law in laws]
    for name in note.read_text("utf-8").split() if note.exists() else ():
        if name not in names:
            raise InputError(
                f"This class runs under the law {name}; give it with --law FILE, or choose another --name."
            )
    if names:
        with writing(note):
            write_bytes("\n".join(names).encode(), note)
    serve_laws(laws)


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
    from ..habitats.evolution.head_start import start_compiling
    from ..live.open_worlds import OpenWorlds
    from ..saves.library import Library
    from ..saves.store import data_folder
    from ..web.class_app import create_class_app, join_link, pupils_address
    from ..web.guard import Access

    logging.basicConfig(format="%(message)s")
    start_compiling()
    access = Access.for_host(host, public_url)
    try:
        room = Room(folder)
    except OSError as error:
        raise InputError(f"Cannot keep a class in {folder} ({error.strerror}).") from error
    access = dataclasses.replace(access, token=room.register.teacher)
    own = OpenWorlds(folder / "teacher", _terrarium_only, library=Library(data_folder()))
    venue = _Venue(host, listener, access)
    address = pupils_address(room, venue)
    print(f"The teacher's link is {address_of(host, listener)}teacher?token={access.token} (keep it to yourself)")
    if access.public:
        print(f"From elsewhere it is {address}teacher?token={access.token}")
    print(f"Pupils join at {join_link(address, room)}")
    print(f"They can also type {address} and the code {room.register.code}, or scan this:")
    segno.make_qr(join_link(address, room, with_key=True)).terminal(compact=sys.stdout.encoding == "utf-8")
    if others := [other for other in venue.addresses() if other != address]:
        print(f"If they cannot reach it, this machine is also at {', '.join(others)}; choose one under Join.")
    sys.stdout.flush()

    sys.setswitchinterval(0.001)
    run_server(create_class_app(room, own, access, venue), listener)
    room.close()
    own.close()
    compiling = own.compiling or not all(seat.runner.ready for seat in room.seats.values())
    teachers = {_TEACHERS: own.unsaved[HOME]} if own.unsaved else {}
    return venue.deleting, room.unsaved | teachers, compiling


def _terrarium_only(world: str) -> "Kind":
    from ..habitats import HOME, kind_of

    if world != HOME:
        raise InputError("A class has only terrariums; open that one with `terrarium`.")
    return dataclasses.replace(kind_of(world), needs_audience=True)  # unwatched, it rests as the pupils' do


def _delete(folder: Path) -> None:
    """The pupils' data goes first, which also makes room in the library for the teacher's own world."""
    from ..habitats import keepsake
    from ..habitats.evolution import EVOLUTION
    from ..saves.library import Library
    from ..saves.store import Store, data_folder

    for path in folder.iterdir():
        if path.name not in ("teacher", "lock"):
            (shutil.rmtree if path.is_dir() else Path.unlink)(path)
    say("The class's data is deleted.")
    with contextlib.closing(Store(folder / "teacher", EVOLUTION.name)) as store:
        if last := store.resume(keepsake, say):
            world = last.world()
            try:
                Library(data_folder()).shelve(world.dump(), world.summary(), last.session, "its class ended", None)
            except OSError as error:
                advice = "It stays in the class's folder; give --delete again when there is room"
                raise InputError(f"Your own world could not go to the library ({error.strerror}). {advice}.") from error
            say("Your own world is in the library.")


def _asked_to_delete() -> bool:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    try:
        return typer.confirm("Delete the pupils' names, answers and worlds?", default=False)
    except (typer.Abort, OSError):
        return False
