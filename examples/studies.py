"""The three studies of docs/studies.md, written against the public interface alone.

.venv/bin/python examples/studies.py [--seeds 12] [--ticks 10000] [--out FOLDER]
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from terrarium import Lives, World, replicate

EVERY = 50  # ticks between culls
TREATMENTS = ("untouched", "no hunters", "no top level")
GRAZER_GENES = ("range", "fov", "armour", "fins")
Row = dict[str, Any]


def doomed(world: World, treatment: str) -> Any:
    creatures = world.creatures
    chosen = {"no hunters": creatures["diet"] > 0.4, "no top level": creatures["level"] >= 3.35}
    return creatures["id"][chosen[treatment]] if treatment in chosen else []


def sample(world: World) -> Row:
    grazers, snapshot = world.creatures.where(world.creatures["diet"] < 0.2), world.snapshot()
    counts = dict(zip(("first level", "second level", "third level"), snapshot["levels"], strict=True))
    return {"plants": snapshot["food"], **counts, **{gene: grazers[gene].mean() for gene in GRAZER_GENES}}


def eldest_grazer(world: World) -> int:
    creatures = world.creatures
    return int(creatures["age"][creatures["diet"] < 0.2].max(initial=0))


def sizes_in_kills(lives: Lives) -> Row:
    """How the victim's radius goes with its killer's, over every kill by a hunter."""
    table = pd.DataFrame(lives.table())
    kills = table.merge(table[table["diet"] > 0.6], left_on="killer", right_on="id", suffixes=("", " of killer"))
    killer, victim = np.log(kills["radius of killer"]), np.log(kills["radius"])
    return {
        "slope": np.polyfit(killer, victim, 1)[0],
        "radius ratio": np.exp((killer - victim).median()),
        "share larger": (killer > victim).mean(),
        **{f"prey of {size}": np.exp(victim[np.exp(killer).round() == size].median()) for size in range(5, 14)},
    }


def study(seed: int, ticks: int) -> list[Row]:
    """One world grows for `ticks`, and three copies of it are sampled for half as long again."""
    grown, rows = World("reef", seed), []
    grown.step(ticks)
    cohort = (ticks + 1, ticks + ticks // 4)
    for treatment in TREATMENTS:
        world = grown.copy()
        with tempfile.TemporaryDirectory() as folder:
            with world.record(folder) as lives:
                # The treatment goes on until the last grazer of the cohort has died.
                while (since := world.tick - ticks) <= ticks // 2 or eldest_grazer(world) >= world.tick - cohort[1]:
                    if since <= ticks // 2 and since % (10 * EVERY) == 0:
                        rows.append({"treatment": treatment, "since": since, **sample(world)})
                    world.cull(doomed(world, treatment))
                    world.step(EVERY)
            found = lives.gradients(GRAZER_GENES, cohort, "grazers")
            rows[-1] |= {
                f"selection on {gene}": slope for gene, slope in zip(found["gene"], found["gradient"], strict=True)
            }
            rows[-1] |= sizes_in_kills(lives) if treatment == "untouched" else {}
    return rows


def plot(summary: Any, measures: tuple[str, ...], other: str, path: Path) -> None:
    figure, panels = plt.subplots(1, len(measures), figsize=(3 * len(measures), 2.8), layout="constrained")
    for panel, measure in zip(panels, measures, strict=True):
        for treatment in ("untouched", other):
            rows = summary[(summary["measure"] == measure) & (summary["treatment"] == treatment)]
            panel.plot(rows["since"], rows["mean"], label=treatment)
            panel.fill_between(rows["since"], rows["low"], rows["high"], alpha=0.15)
        panel.set(title=measure, xlabel="ticks since")
    panels[0].legend(frameon=False)
    figure.savefig(path, dpi=80)


def plot_sizes(summary: Any, path: Path) -> None:
    figure, panel = plt.subplots(figsize=(4.5, 3), layout="constrained")
    rows = summary[summary["measure"].str.startswith("prey of") & summary["mean"].notna()]
    sizes = rows["measure"].str.removeprefix("prey of ").astype(int)
    panel.errorbar(sizes, rows["mean"], (rows["high"] - rows["mean"]).fillna(0), marker="o")
    panel.plot(sizes, sizes, ":", color="grey", label="equal size")
    panel.set(xlabel="the killer's radius", ylabel="its victims' median radius")
    panel.legend(frameon=False)
    figure.savefig(path, dpi=80)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=12)
    parser.add_argument("--ticks", type=int, default=10_000)
    parser.add_argument("--out", type=Path, default=Path("studies"))
    options = parser.parse_args()
    results = replicate(study, {"ticks": [options.ticks]}, range(1, options.seeds + 1), folder=options.out / "runs")
    summary = pd.DataFrame(results.summary("treatment", "since"))
    plot(summary, GRAZER_GENES, "no hunters", options.out / "relaxed-selection.png")
    plot(summary, ("second level", "first level", "plants"), "no top level", options.out / "cascade.png")
    plot_sizes(summary, options.out / "prey-size.png")

    # Each seed is its own control, so what is judged is the difference from its untouched twin.
    late = results.where(results["since"] >= options.ticks // 4)
    means = pd.DataFrame(late.summary("treatment", average=True))
    changes = pd.DataFrame(late.contrast("treatment", "untouched", average=True))
    for title, table in {"Untouched": means[means["treatment"] == "untouched"], "Less untouched": changes}.items():
        print(f"\n{title}:", table[table["measure"] != "since"].dropna().round(3).to_string(index=False), sep="\n")


if __name__ == "__main__":
    main()
