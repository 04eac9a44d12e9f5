"""This copy of Terrarium: its version and its extras."""

import shlex
import sys
from importlib import metadata

_EXTRAS = {
    "cluster": "distributed",
    "jev": "typesafe-sdk",
    "movie": "imageio-ffmpeg",
    "plot": "matplotlib",
    "rl": "gymnasium pettingzoo",
}


def version() -> str:
    try:
        return metadata.version("terrarium-live")
    except metadata.PackageNotFoundError:
        return "unknown"


def how_to_install(libraries: str) -> str:
    """A command that works from any folder, however Terrarium was installed."""
    python = f'"{sys.executable}"' if sys.platform == "win32" else shlex.quote(sys.executable)
    return f"{python} -m pip install {libraries}"


def how_to_get(extra: str) -> str:
    return f"the [{extra}] extra: {how_to_install(_EXTRAS[extra])}"
