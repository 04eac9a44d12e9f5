"""Builds the wheel, installs it plainly outside the checkout with each dependency at its lowest allowed version,
and runs the README's commands and the Python pages' examples there.
"""

import contextlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = {"server": "terrarium", "examples": "terrarium/examples", "static": "terrarium/static"}
PYTHON_PAGES = ("tutorial.md", "python.md")
PATIENCE = 600  # seconds for any one step

# What a browser and an agent ask of a server that the README starts.
VISIT = """
import asyncio, sys, httpx2, mcp, msgpack
from websockets.sync.client import connect

address, is_class = sys.argv[1], sys.argv[2] == "True"
httpx2.get(address, trust_env=False, follow_redirects=True).raise_for_status()
if not is_class:
    with connect(f"ws{address.removeprefix('http')}ws", proxy=None, max_size=None) as socket:
        assert msgpack.unpackb(socket.recv(300))

    async def ask():
        async with mcp.Client(f"{address}mcp") as client:
            assert not (await client.call_tool("terrarium_status", {})).is_error

    asyncio.run(ask())
"""


def run(*command: object) -> None:
    subprocess.run([*map(str, command)], check=True, timeout=PATIENCE)


def blocks(page: Path, *languages: str) -> str:
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return "\n".join(text for language, text in fenced if language in languages)


def build(pip: list[object], place: Path) -> Path:
    """From a copy, because setuptools leaves its work beside the source."""
    source = place / "source"
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, source)
    run(*pip, "wheel", "--no-deps", "--wheel-dir", place, source)
    [wheel] = place.glob("*.whl")
    wanted = {
        f"{package}/{path.relative_to(source / folder).as_posix()}"
        for folder, package in FOLDERS.items()
        for path in (source / folder).rglob("*.*")
        if not path.name.endswith(".d.ts")
    }
    if missing := wanted - set(zipfile.ZipFile(wheel).namelist()):
        sys.exit(f"The wheel lacks {', '.join(sorted(missing))}.")
    shutil.rmtree(source)
    return wheel


def lowest_versions() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [requirement.replace(">=", "==", 1) for requirement in project["dependencies"]]


def serve(scripts: Path, arguments: list[str]) -> None:
    command = [scripts / "terrarium", *arguments, "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(filter(None, (re.search(r"http://\S+", line) for line in server.stdout or ())))
            run(scripts / "python", "-c", VISIT, link[0], "class" in arguments)
        finally:
            server.terminate()
    if server.returncode:
        sys.exit(f"The server ended with status {server.returncode}.")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        place, scripts = Path(folder), Path(folder, "venv", "bin")
        os.environ.pop("PYTHONPATH", None)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["TERRARIUM_DATA_DIR"] = str(place / "data")
        venv.create(place / "venv", with_pip=True, symlinks=True)
        pip: list[object] = [scripts / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
        run(*pip, "install", "--no-compile", build(pip, place), *lowest_versions())

        os.environ["no_proxy"] = "localhost,127.0.0.1," + os.environ.get("no_proxy", "")
        commands = re.findall(r"^\./run\.sh\b([^#\n]*)", blocks(ROOT / "README.md", "", "sh"), re.MULTILINE)
        for arguments in map(shlex.split, commands):
            if arguments[:1] != ["test"]:
                print("== terrarium", *arguments, flush=True)
                if not arguments or arguments[0] == "class" or arguments[0].startswith("-"):
                    serve(scripts, arguments)
                else:
                    run(scripts / "terrarium", *arguments)
        run(scripts / "terrarium", "sweep", "--ticks", 100, "--seeds", "1-2", "--out", "sweep")

        run(*pip, "install", "--no-compile", "pandas", *lowest_versions())  # as the tutorial says to
        for name in PYTHON_PAGES:
            [page] = (ROOT / "docs").rglob(name)
            print("==", name, flush=True)
            Path("example.py").write_text(blocks(page, "python"), "utf-8")
            run(scripts / "python", "example.py")


if __name__ == "__main__":
    main()
