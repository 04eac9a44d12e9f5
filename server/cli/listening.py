"""Taking a port and running an app on it, for both servers."""

import contextlib
import errno
import inspect
import signal
import socket
from typing import TYPE_CHECKING, Annotated

import typer

from ..common.errors import InputError, brief

if TYPE_CHECKING:
    from starlette.applications import Starlette

USUAL_PORT = 8000
MAX_COMMAND_BYTES = 2**20
EVERYWHERE = ("0.0.0.0", "::", "")

PublicAddress = Annotated[
    str | None,
    typer.Option(metavar="URL", help="Where a proxy serves it, such as https://school.example/terrarium/."),
]


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, ValueError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            advice = f"stop what is there (another Terrarium?) or choose another, such as --port {port % 65535 + 1}"
            raise InputError(f"Port {port} is already in use: {advice}.") from error
        raise InputError(f"Cannot listen on {brief(host)}, port {port}: {error}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a reply would wait behind a frame
    return listener


def listen_freely(host: str, port: int | None) -> socket.socket:
    """With no port given: the usual one or, if that is taken, any."""
    if port is None:
        with contextlib.suppress(InputError):
            return listen(host, USUAL_PORT)
    return listen(host, port or 0)


def address_of(host: str, listener: socket.socket) -> str:
    name = "localhost" if host in (*EVERYWHERE, "127.0.0.1") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{listener.getsockname()[1]}/"


def local_address_of(listener: socket.socket) -> str:
    """For a program on this machine."""
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def run_server(app: "Starlette", listener: socket.socket, while_used: bool = False) -> None:
    """Until a signal says to stop or, if `while_used`, until nobody is using it."""
    import uvicorn

    from ..web.usage import Usage

    usage = Usage(app)

    class Server(uvicorn.Server):
        async def on_tick(self, counter: int) -> bool:
            return await super().on_tick(counter) or (while_used and usage.ended)

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            # The app's own shutdown comes only after its requests have ended.
            if inspect.isawaitable(farewell := app.state.on_stop()):
                await farewell
            await super().shutdown(sockets)

    server = Server(
        uvicorn.Config(
            usage if while_used else app,
            log_level="warning",
            ws_per_message_deflate=False,  # it would run on the event loop, once for each viewer
            ws_max_size=MAX_COMMAND_BYTES,
            timeout_graceful_shutdown=2,
        )
    )
    # Closing the terminal saves too. Uvicorn raises a signal again after handling it, which then ends here.
    for name in ("SIGHUP", "SIGBREAK", "SIGINT", "SIGTERM"):
        number = getattr(signal, name, None)
        if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):  # as under nohup
            signal.signal(number, lambda *_: setattr(server, "should_exit", True))
    server.run([listener])
