"""Repeat the experiments of docs/food-web.md.

.venv/bin/python examples/food_web.py [--seeds 10] [--first 111] [--ticks 50000] [--plot FILE]
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from terrarium.evidence import foodweb as web

PATIENCE = 20_000  # ticks to wait for hunters to evolve


def experiments(seed: int, ticks: int) -> tuple[dict[str, float], list[web.Sample]]:
    world = web.wild(seed)
    samples = web.watch(world, ticks)
    settled = [sample for sample in samples if sample.tick >= web.SETTLED]
    half, double = web.with_food(seed, 0.5), web.with_food(seed, 2)
    seen, hidden = web.turning_away(world)
    results = {
        "samples that pass, %": 100 * web.passing_share(samples),
        "first passing tick": next((sample.tick for sample in samples if sample.passes), np.nan),
        "reseedings and capped births": world.totals()["genesis_events"] + world.totals()["capped"],
        "population": np.mean([sample.pop for sample in settled]),
        "hunters, %": 100 * np.mean([sample.hunter_share for sample in settled]),
        "hunters' radius over grazers'": np.nanmean([sample.size_ratio for sample in settled]),
        "hunters' income from grazers, %": 100 * web.income_from_grazers(world),
        "hunters once blinded, %": 100 * web.share_when_blinded(world),
        "prey that turn away, %": 100 * seen,
        "the same, hunter hidden, %": 100 * hidden,
        "ticks to a web from grazers": web.first_pass(web.from_grazers(seed), PATIENCE) or np.nan,
        "ticks to a web after a cull": web.first_pass(web.without_hunters(world), PATIENCE) or np.nan,
        "pass at half food, %": 100 * web.passing_share(web.watch(half, ticks)),
        "pass at double food, %": 100 * web.passing_share(web.watch(double, ticks)),
        "reseedings and caps in those two": sum(
            w.totals()["genesis_events"] + w.totals()["capped"] for w in (half, double)
        ),
    }
    return {name: float(value) for name, value in results.items()}, samples


def plot(samples: list[web.Sample], seed: int, path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4.4), layout="constrained")
    counts, sizes = figure.subplots(2, sharex=True, height_ratios=[2, 1])
    ticks = [sample.tick for sample in samples]
    counts.plot(ticks, [sample.grazers for sample in samples], color="#1b9e77", label="grazers")
    counts.plot(ticks, [sample.hunters for sample in samples], color="#d9402a", label="hunters")
    counts.set(ylabel="creatures", ylim=0, title=f"The wild preset, seed {seed}")
    counts.legend(ncols=2, frameon=False)
    sizes.plot(ticks, [sample.size_ratio for sample in samples], color="#444")
    sizes.set(ylabel="hunters' radius\nover grazers'", xlabel="tick", xlim=(0, ticks[-1]))
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description="Repeat the food web experiments.")
    parser.add_argument("--seeds", type=int, default=10, help="how many")
    parser.add_argument("--first", type=int, default=111, help="the first seed")
    parser.add_argument("--ticks", type=int, default=50_000)
    parser.add_argument("--plot", metavar="FILE", help="draw the first seed's history; needs the [plot] extra")
    options = parser.parse_args()
    if options.seeds < 1 or options.first < 0 or options.ticks < web.SETTLED:
        parser.error(f"it takes at least 1 seed, from 0 up, and {web.SETTLED} ticks")

    seeds = range(options.first, options.first + options.seeds)
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        runs = list(pool.map(partial(experiments, ticks=options.ticks), seeds))
    print(f"{'seed':<34}", *(f"{seed:>6}" for seed in seeds))
    for name in runs[0][0]:
        values = (results[name] for results, _ in runs)
        print(
            f"{name:<34}", *(f"{'never' if np.isnan(v) else f'{v:.0f}' if v >= 100 else f'{v:.3g}':>6}" for v in values)
        )
    if options.plot:
        plot(runs[0][1], seeds[0], options.plot)


if __name__ == "__main__":
    main()
