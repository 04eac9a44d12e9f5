"""What the browser tests do over and over."""

import asyncio
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from mcp import Client

from tests.helpers import ROOT

PHONES = [(360, 640), (640, 360), (390, 844), (844, 390)]
SIZES = [*PHONES, (768, 1024), (860, 560), (1024, 768), (1200, 600), (1280, 800), (1920, 1080)]


def command(page, kind, **details):
    return page.evaluate("([kind, details]) => T.link.command(kind, details)", [kind, details])


def tool(server, name, **arguments):
    async def once():
        async with Client(f"{server.url}/mcp") as client:
            return (await client.call_tool(name, arguments)).structured_content

    with ThreadPoolExecutor() as apart:  # Playwright has this thread's event loop
        return apart.submit(asyncio.run, once()).result()


def click(page, *names):
    for name in names:
        page.get_by_role("button", name=name).first.click()


def downloaded(page, name):
    with page.expect_download() as download:
        click(page, name)
    return download.value.path().read_bytes()


def step(page, ticks):
    goal = page.evaluate("T.model.counts.tick") + ticks
    command(page, "step", ticks=ticks)
    page.wait_for_function(f"T.model.flock.clock === {goal}")


def on_screen(page, creature):
    return page.evaluate(
        "([x, y]) => [T.camera.screenX(x), T.camera.screenY(y)]", [float(creature[axis]) for axis in "xy"]
    )


def loner(sim, among=None):
    """The creature in the middle of the world that is furthest from any other."""
    everyone = sim.creatures()
    among = everyone if among is None else among
    middle = among[
        (abs(among["x"] / sim.rules["world.width"] - 0.5) < 0.18)
        & (abs(among["y"] / sim.rules["world.height"] - 0.5) < 0.3)
    ]
    return max(middle, key=lambda one: sorted((everyone["x"] - one["x"]) ** 2 + (everyone["y"] - one["y"]) ** 2)[1])


def serious_findings(page):
    axe = ROOT / "node_modules" / "axe-core" / "axe.min.js"
    if not axe.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The accessibility check needs Node, and `npm install`")
    page.add_script_tag(path=axe)
    # What is still fading in has too little contrast.
    page.wait_for_function("document.getAnimations().every((each) => each.animationName !== 'arrive')")
    violations = page.evaluate("axe.run()")["violations"]
    return [
        json.dumps([found["id"], found["nodes"][0]["html"]])
        for found in violations
        if found["impact"] in ("serious", "critical")
    ]


def learn_layout_rule(page):
    """Gives the page layout.js as `L`."""
    page.route("**/layout-rule.js", lambda route: route.fulfill(path=Path(__file__).with_name("layout.js")))
    page.evaluate("async () => { window.L = await import('/layout-rule.js'); }")


def layout_faults(page, sizes, check="L.faultsWithNotices()"):
    learn_layout_rule(page)
    found = {}
    for width, height in sizes:
        page.set_viewport_size({"width": width, "height": height})
        found[width, height] = page.evaluate(f"L.frame().then(() => {check})")
    return {size: faults for size, faults in found.items() if faults}
