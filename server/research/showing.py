"""The live page, on a copy of a world."""

import html
import os
import re
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path

import cloudpickle

from .. import saves
from ..common.errors import InputError

_LOADER = """import pathlib, pickle, sys
sys.path += {paths!r}
LAWS = pickle.loads(pathlib.Path(__file__).with_suffix(".pickle").read_bytes())
for law in LAWS:
    vars(law).pop("_settings", None)  # the save has the knobs as they are now
"""


class LivePage:
    """A server of its own, on loopback. It lasts until it is closed or Python ends, and keeps nothing.

    Under JupyterHub the browser is on another machine, so `url` is the path at which jupyter-server-proxy serves it.
    """

    def __init__(self, save: saves.Save, laws: Sequence[object] = ()) -> None:
        folder = tempfile.TemporaryDirectory(prefix="terrarium-", ignore_cleanup_errors=True)
        path = Path(folder.name, "shown.terrarium")
        saves.write(save, path)
        command = [sys.executable, "-m", "terrarium", "serve", "--port", "0", "--paused", "--load", str(path)]
        if laws:
            loader = Path(folder.name, "laws.py")
            loader.with_suffix(".pickle").write_bytes(cloudpickle.dumps(list(laws)))
            loader.write_text(_LOADER.format(paths=sys.path), "utf-8")
            command += ["--law", str(loader)]
        hub = os.environ.get("JUPYTERHUB_SERVICE_PREFIX")
        command += ["--behind-hub"] if hub else []
        variables = os.environ | {"TERRARIUM_DATA_DIR": str(Path(folder.name, "data"))}
        process = subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True)
        self._end = weakref.finalize(sys.modules[__name__], _stop, process, folder)  # not when a notebook drops it
        assert process.stdout
        if not (link := re.search(r"http://localhost:(\S+)", process.stdout.readline())):
            self.close()
            raise InputError("The page's server did not start; its reason is above.")
        self.url = f"{hub.rstrip('/')}/proxy/{link[1]}" if hub else link[0]

    def close(self) -> None:
        self._end()

    def __repr__(self) -> str:
        return f"<the live page at {self.url}>"

    def _repr_html_(self) -> str:
        return f'<a href="{html.escape(self.url)}" target="_blank">The live page at {html.escape(self.url)}</a>'


def _stop(process: "subprocess.Popen[str]", folder: "tempfile.TemporaryDirectory[str]") -> None:
    with folder, process:
        process.kill()
