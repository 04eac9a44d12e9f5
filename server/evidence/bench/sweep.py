"""How a sweep scales with its workers, start-up and report included."""

import subprocess
import time

from ..live import TERRARIUM
from .trial import Figures, Trial


def measure(trial: Trial) -> Figures:
    def seconds(workers: int) -> float:
        plan = f"--seeds {trial.seed}00-{trial.seed}0{1 if trial.quick else 9} --ticks {100 if trial.quick else 20_000}"
        out = trial.folder / f"sweep-{workers}"
        started = time.perf_counter()
        subprocess.run(
            [*TERRARIUM, "sweep", *plan.split(), f"--workers={workers}", f"--out={out}"],
            check=True,
            capture_output=True,
        )
        return time.perf_counter() - started

    yield "sweep, two workers over one", "ratio", seconds(1) / seconds(2)
