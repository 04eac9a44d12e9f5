"""The experimenter on the reef."""

import functools
import math

import numpy as np

from ...native.arrays import Array
from ..catalogue import MIDDLE, puzzle
from ..hidden import PRACTICE
from ..reef.studies import changes, logged
from .attempt import Attempt, Reply

_SEEDS = (1, 2, 3)


def keystone(attempt: Attempt) -> Reply:
    """Cull each species once. Then repeat the two likeliest, and the control, while the budget lasts."""
    ends: dict[int | None, list[list[int]]] = {lost: [] for lost in (None, 1, 2, 3, 4, 5)}

    def effects() -> dict[int, list[float]]:
        return {lost: changes(ends[None], ends[lost], lost) for lost in ends if lost}

    def likeliest() -> list[int]:
        return sorted(effects(), key=lambda lost: -sum(effects()[lost]))

    for seed in _SEEDS:
        for lost in list(ends) if seed == 1 else [None, *likeliest()[:2]]:
            if attempt.spare >= attempt.brief["horizon"]:
                ends[lost].append(attempt.experiment(cull=lost, seed=seed)["trajectory"][-1]["counts"])
    best = likeliest()[0]
    return {"keystone": {"species": best, "mostAffected": int(np.argmax(effects()[best])) + 1}}


def law(attempt: Attempt) -> tuple[str, float]:
    """Compare the shift that the secret makes with the shift that each law makes on the practice reef."""
    replies = [attempt.experiment(seed=seed) for seed in _SEEDS]
    shift = np.mean([_features(reply["altered"]) - _features(reply["baseline"]) for reply in replies], axis=0)
    signatures, noise = _signatures()
    least, most = attempt.brief["targets"]["factor"]
    strengths = np.linspace(math.log2(least), math.log2(most), 5)

    def misfit(guess: tuple[str, float]) -> float:
        expected = strengths[:, None] * signatures[guess]
        spread = noise + (0.3 * expected) ** 2  # another reef answers somewhat differently
        return float(((expected - shift) ** 2 / spread + np.log(spread)).sum(axis=1).min())

    return min(signatures, key=misfit)


def _features(samples: list[Reply]) -> Array:
    names = ("food", "carrion", "avgEnergy", "births", "starved", "preyed", "bites")
    rows = [[*(sample[name] for name in names), sum(sample["levels"][1:])] for sample in (samples[2], samples[-1])]
    features: Array = np.log(np.add(rows, [3, 3, 0, 3, 3, 3, 3, 3])).ravel()
    return features


@functools.cache
def _signatures() -> tuple[dict[tuple[str, float], Array], Array]:
    practice = Attempt(puzzle("law", MIDDLE), PRACTICE)

    def runs(config: dict[str, float]) -> Array:
        return np.array([_features(practice.experiment(config=config, seed=seed)["baseline"]) for seed in _SEEDS])

    guesses = [(knob, usual * factor) for knob, usual in practice.brief["defaults"].items() for factor in (0.5, 2)]
    shifts = {guess: runs(dict([guess])) - runs({}) for guess in guesses}
    noise = np.mean([shift.var(axis=0, ddof=1) for shift in shifts.values()], axis=0) / len(_SEEDS)
    return {guess: shift.mean(axis=0) for guess, shift in shifts.items()}, noise + 1e-5


def rescue(attempt: Attempt) -> Reply:
    """Try each knob at twice the help. Then adjust the dose of the best, as if counts were proportional to it."""
    brief, targets = attempt.brief, attempt.brief["targets"]
    tried: dict[tuple[str, float], tuple[float, float]] = {}  # how far the species and the population fell short

    def attempt_at(knob: str, dose: float) -> None:
        reply = attempt.experiment(config=config(knob, dose))
        census, end = reply["census"], reply["trajectory"][-1]
        place = census["declining"] - 1
        growth = math.log((end["counts"][place] + 5) / (census["species"][place]["count"] + 5))
        wanted = math.log(targets["lo"] * targets["hi"]) / 2
        tried[knob, dose] = wanted - growth, math.log(census["pop"] / (end["pop"] + 1))

    def config(knob: str, dose: float) -> dict[str, float]:
        low, high = brief["bounds"][knob]
        value = brief["defaults"][knob] * dose ** (-1 if knob == "creature.metabBase" else 1)
        return {knob: min(max(value, low), high)}

    def best() -> tuple[str, float]:
        return min(tried, key=lambda each: abs(tried[each][0]) + 2 * abs(tried[each][1]))

    for knob in brief["tunable"]:
        attempt_at(knob, 2)
    knob, dose = best()
    for _ in range(attempt.spare // brief["horizon"]):
        species, pop = tried[knob, dose]
        dose *= math.exp(0.2 * species + 0.6 * pop)
        attempt_at(knob, dose)
    return {"config": config(*best())}


def invader(attempt: Attempt) -> Reply:
    """For each zone, try a grazer of its plants' size with a taste for their commonest flavour. Then vary the best."""
    census = attempt.experiment(ticks=1)["census"]
    tried: list[tuple[int, Reply]] = []

    def attempt_at(genes: Reply) -> None:
        if attempt.spare >= attempt.brief["horizon"]:
            tried.append((attempt.experiment(invader=genes)["trajectory"][-1]["invaders"], genes))

    def best() -> Reply:
        return max(tried, key=lambda each: each[0])[1]

    for zone in census["zones"]:
        plants = np.array(zone["plantsByFlavour"])
        commonest = int((np.roll(plants, 1) + plants + np.roll(plants, -1)).argmax())
        attempt_at({"radius": zone["suitsRadius"], "taste": (commonest + 0.5) * 360 / len(plants)})
    for change in ({"fins": 0.25}, {"armour": 0.7}):
        attempt_at(best() | change)
    return {"invader": best()}


def forecast(attempt: Attempt) -> Reply:
    """Try the change for as long as is allowed, and carry on half of the last trend."""
    change = attempt.experiment(ticks=1)["census"]["change"]
    longest = attempt.brief["targets"]["longest"]
    runs = [attempt.experiment(config=change, seed=seed)["trajectory"] for seed in _SEEDS[: attempt.spare // longest]]
    levels = np.array([[[logged(count) for count in sample["counts"]] for sample in run] for run in runs])
    ahead = attempt.brief["horizon"] / longest - 1
    trend = 3 * (levels[:, -1] - levels[:, -5]).mean(axis=0)
    centre = levels[:, -1].mean(axis=0) + 0.5 * ahead * trend
    width = 0.1 + levels[:, -1].std(axis=0) + ahead * (0.2 + 0.3 * abs(trend))
    return {"forecast": np.maximum(np.exp([centre - width, centre + width]) - 5, 0).T.tolist()}
