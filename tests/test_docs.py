"""The manual's links lead somewhere, its snippets run, and so do its commands."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest
import typer

from terrarium.cli import app
from terrarium.evidence.reference import reference
from tests.helpers import ROOT, terrarium

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOT_QUICK = re.compile(r"^(test|class|--|game (experiment|score)|sweep|bench|experiments)|--watch|--ticks 10000|FILE")


def blocks(page, language):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [text for kind, text in fenced if kind in language]


def quick_commands(page):
    commands = re.findall(r"^\./run\.sh +([^#\n]*\w)", "".join(blocks(page, ("", "sh"))), re.MULTILINE)
    return [command for command in commands if not NOT_QUICK.search(command)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_to_every_page():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {path}#{anchor}"
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text("utf-8")] == []


def test_every_flag_in_the_manual_exists():
    def flags(command):
        own = {option for parameter in command.params for option in parameter.opts}
        return own.union(*map(flags, getattr(command, "commands", {}).values()))

    known = flags(typer.main.get_command(app)) | {"--help", "--transport", "--checkJs"}  # and other programs'
    for page in PAGES:
        assert set(re.findall(r"(?<![\w-])--[a-z][\w-]*", page.read_text("utf-8"))) - known == set(), page.name


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, ["python"])], ids=lambda page: page.name)
def test_the_python_snippets_run(page, tmp_path):
    script = "\n".join(blocks(page, ["python"]))
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("page", [page for page in PAGES if quick_commands(page)], ids=lambda page: page.name)
def test_the_quick_commands_run(page, tmp_path):
    shutil.copy(ROOT / "examples" / "random_agent.py", tmp_path / "my_agent.py")
    runs = {command: terrarium(*shlex.split(command), cwd=tmp_path) for command in quick_commands(page)}
    assert {command: run.stderr for command, run in runs.items() if run.returncode} == {}


def test_the_reference_is_that_of_the_code():
    assert (ROOT / "docs" / "reference.md").read_text("utf-8") == reference(), "See evidence/reference.py."
