"""The pages' files, and the parts that the pages share."""

import mimetypes
import re
from pathlib import Path

from starlette.responses import HTMLResponse
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

# Inside the package once installed; beside it in a checkout.
STATIC = next(path for up in Path(__file__).parents[1:3] if (path := up / "static").is_dir())

mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which browsers refuse for modules


def static_files() -> Mount:
    return Mount("/static", StaticFiles(directory=STATIC))


def page(name: str, alone: bool = False, root: str = "./", extra: str = "") -> HTMLResponse:
    """With each `<!-- part: NAME -->` filled in. A page that is served `alone` has no links to the others.

    `extra` names one more part, for its end.
    Its addresses are made relative, by way of `root`, so that it works under any path that a proxy gives it.
    """

    def part(mark: re.Match[str]) -> str:
        return "" if alone and mark[1] == "elsewhere" else (STATIC / "parts" / f"{mark[1]}.html").read_text("utf-8")

    text = (STATIC / f"{name}.html").read_text("utf-8")
    text = text.replace("</body>", f"<!-- part: {extra} --></body>") if extra else text
    whole = re.sub(r"<!-- part: (\w+) -->", part, text)
    return HTMLResponse(re.sub(r'\b(href|src)="/', rf'\1="{root}', whole))
