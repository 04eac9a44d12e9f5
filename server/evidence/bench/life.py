"""The Game of Life on a large soup, beside Golly's `bgolly` if that is installed."""

import shutil
import subprocess
import time

from ...habitats.life.board import soup
from ...habitats.life.patterns import to_rle
from ...habitats.life.rule import CONWAY, Grid
from .trial import Figures, Trial


def measure(trial: Trial) -> Figures:
    side, generations = (128, 50) if trial.quick else (1024, 2000)
    board, file = soup(Grid(side, side, "wrap"), CONWAY, 0.5, trial.seed), trial.folder / "soup.rle"
    file.write_text(to_rle(board.cells(), f"B3/S23:T{side},{side}"), "ascii")
    board.copy().run(1)
    started = time.perf_counter()
    board.run(generations)
    ours = generations / (time.perf_counter() - started)
    yield f"Life, {side}² torus soup", "generations/s", ours

    def seconds(count: int) -> float:
        started = time.perf_counter()
        subprocess.run(
            ["bgolly", "-q", "-q", "-a", "QuickLife", "-m", str(count), file], check=True, capture_output=True
        )
        return time.perf_counter() - started

    if shutil.which("bgolly") and not trial.quick:
        theirs = generations / (seconds(generations + 1) - seconds(1))  # less its start and its reading of the file
        yield "bgolly, the same soup", "generations/s", theirs
        yield "Life over bgolly", "ratio", ours / theirs
