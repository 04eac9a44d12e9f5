import os
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from terrarium.evidence.live import CHROMIUM_FLAGS, find_chromium, serving
from tests.helpers import saved

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels(tmp_path_factory):
    """After a change to the kernels, the first server compiles for longer than a page is waited for."""
    with serving(tmp_path_factory.mktemp("compiling"), "--paused", "--scale", 0.5) as server:
        server.ready()


@pytest.fixture(scope="module")  # while it lasts, Playwright has this thread's event loop
def browser():
    with sync_playwright() as playwright:
        path = find_chromium() or playwright.chromium.executable_path
        if not Path(path).exists():
            reason = (
                "The browser tests need Chromium: `apt install chromium` or `.venv/bin/playwright install chromium`"
            )
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture
def visit(browser):
    """Opens the page, with its modules' exports as `T`. Any error that a script throws fails the test."""
    contexts, errors = [], []

    def visit(url, width=1440, height=900, ready=True, module="terrarium", **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", lambda log: log.type == "error" and log.args and errors.append(log.text))
        page.goto(url)
        if module:
            page.evaluate("async (name) => { window.T = await import(`/static/js/${name}/main.js`); }", module)
        if ready:
            expect(page.locator("#veil")).to_be_hidden()
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def server(serve, mature, tmp_path):
    return serve("--load", saved(mature("wild"), tmp_path / "wild.terrarium"), "--paused")


@pytest.fixture
def page(visit, server):
    return visit(server.url)
