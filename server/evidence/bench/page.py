"""The page's script time, in a real Chromium that draws without a GPU."""

import importlib.util
import sys
from typing import Any

from ..live import CHROMIUM_FLAGS, find_chromium, serving
from .trial import Figures, Trial

_COUNT_FRAMES = """(milliseconds) => new Promise((resolve) => {
    const end = performance.now() + milliseconds;
    const count = (frames) => requestAnimationFrame((now) => (now < end ? count(frames + 1) : resolve(frames)));
    count(1);
})"""


def measure(trial: Trial) -> Figures:
    if not importlib.util.find_spec("playwright") or not find_chromium():
        print("Skipped the page: it needs Chromium, and Playwright from the [dev] extra.", file=sys.stderr)
        return
    from playwright.sync_api import sync_playwright

    worlds = {preset: trial.mature_file(preset) for preset in ("lagoon", "reef", "wild")}
    worlds[f"scale {trial.large}"] = trial.mature_file("classic", trial.large)
    worlds[f"reef, scale {trial.large_reef}"] = trial.mature_file("reef", trial.large_reef)
    for name, path in worlds.items():
        with serving(trial.folder / "data", "--load", path) as server, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.goto(server.ready().url)
            page.wait_for_selector("#veil", state="hidden")
            page.evaluate(_COUNT_FRAMES, 1000 * trial.seconds)  # until the scripts are compiled
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable")
            before = _script_seconds(session)
            frames = page.evaluate(_COUNT_FRAMES, 1000 * trial.seconds)
            spent = _script_seconds(session) - before
        yield f"page, {name}: script time", "ms/frame", 1000 * spent / frames
        yield f"page, {name}: painted", "frames/s", frames / trial.seconds


def _script_seconds(session: Any) -> float:
    metrics = session.send("Performance.getMetrics")["metrics"]
    return next(float(metric["value"]) for metric in metrics if metric["name"] == "ScriptDuration")
