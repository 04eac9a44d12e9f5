"""Where the pages' files are."""

import mimetypes
from pathlib import Path

from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

# Inside the package once installed; beside it in a checkout.
STATIC = next(path for up in Path(__file__).parents[:2] if (path := up / "static").is_dir())

mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which browsers refuse for modules


def static_files() -> Mount:
    return Mount("/static", StaticFiles(directory=STATIC))
