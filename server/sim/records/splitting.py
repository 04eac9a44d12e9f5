"""Two ways to find a group that should leave its species: by how its brains have drifted, or by how it lives.

The arithmetic is in whole numbers, so that a replay finds the same species on any machine.
"""

import numpy as np

from ...native.arrays import Array, Records
from ..brain.weights import read_weights
from ..core.state import State
from ..genes import GENES

_MARKERS = 64  # weights that stand for the whole brain
_SAMPLE = 40  # members among which a split is sought
STEPS = 16  # to a unit of weight, or of niche

# Genetic distance is the mean squared difference of the markers, plus 6 times that of diet. At the usual
# mutation rate it grows by 0.02 for each generation since two creatures' last common ancestor.
_DIET_WEIGHT = 6
_DISTINCT = 1.6  # the distance between the groups, over that within the new one

# The difference in each that alone makes a unit of niche distance. For a plant eater, so does 50 degrees of taste.
_NICHE_UNITS = {"size": 0.25} | {name: gene.niche for name, gene in GENES.items() if gene.niche}
_TASTE_RADIUS = 1.2
_COUNTED = 400  # members, at most, in judging whether a valley lies between two groups
_NEAR = 10**2  # steps, squared, within which two creatures are neighbours in niche space
_PEAKS_TRIED = 6
_ANGLES = np.radians(np.arange(361))
_CIRCLE = np.rint(1024 * np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)) / 1024


def on_circle(degrees: Array) -> Array:
    """Rows of cosine and sine, from a table."""
    return _CIRCLE.take(np.rint(degrees).astype(int), axis=0)  # type: ignore[no-any-return]


def genomes(state: State, slots: Array) -> Array:
    """A row for each creature, scaled so that a squared difference of rows is `_MARKERS * STEPS**2` distances."""
    if size := int(state.rules["brain_weights"][0]):
        markers = read_weights(state, slots[:, None], np.arange(_MARKERS) * size // _MARKERS)
    else:  # each wire adds its weight to one marker
        wires, markers = read_weights(state, slots), np.zeros((len(slots), _MARKERS))
        np.add.at(markers, (np.arange(len(slots))[:, None], wires["origin"] % _MARKERS), wires["weight"])
    diet = state.life.creatures["diet"][slots] * np.float32(np.sqrt(_DIET_WEIGHT * _MARKERS))
    return np.rint(np.column_stack([markers, diet]).clip(-500, 500) * STEPS).astype(float)  # type: ignore[no-any-return]


def _distances(a: Array, b: Array) -> Array:
    """Squared. `a @ b.T` would wake BLAS's threads, which then spin on the cores that the tick needs."""
    products = np.einsum("ik,kj->ij", -2 * a, np.ascontiguousarray(b.T))
    return (a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) + products  # type: ignore[no-any-return]


def by_drift(state: State, members: Array, fewest: int, apart: float) -> Array:
    """The members that should leave: a group of some size whose genetic distance from the rest is `apart`."""
    sample = genomes(state, members[:: -(-len(members) // _SAMPLE)])
    distance = _distances(sample, sample)
    typical = distance.sum(axis=1).argmin()
    # Each member proposes a group: all that are nearer to it than to the most typical one.
    groups = (distance < distance[typical]).astype(float)
    sizes, reach = groups.sum(axis=1), groups @ distance
    between = (reach * (1 - groups)).sum(axis=1) / np.maximum(sizes * (len(sample) - sizes), 1)
    within = (reach * groups).sum(axis=1) / np.maximum(sizes * (sizes - 1), 1)
    fit = (sizes >= max(2, fewest * len(sample) / len(members))) & (between >= _DISTINCT * within)
    fit &= between >= apart * _MARKERS * STEPS**2
    if not fit.any():
        return members[:0]
    best = np.where(fit, between - within, -1).argmax()
    to_new, to_old = _distances(sample[[best, typical]], genomes(state, members))
    leaving = members[to_new < to_old]
    return leaving if fewest <= len(leaving) <= len(members) - fewest else members[:0]


def niches(creatures: Records) -> Array:
    """A row for each creature, in steps: its size, the genes of its niche, and its taste as a point on a circle."""
    traits = np.stack([creatures[name].astype(float) / unit for name, unit in _NICHE_UNITS.items()], axis=1)
    tastes = on_circle(creatures["taste"]) * (creatures["diet"] < 0.5)[:, None] * _TASTE_RADIUS
    return np.rint(np.hstack([traits, tastes]) * STEPS)  # type: ignore[no-any-return]


def by_niche(state: State, members: Array, fewest: int) -> Array:
    """The members that should leave: those round a second peak in niche space, with a valley on every side.

    Without the valley, a split would only slice a continuum.
    """
    everyone = niches(state.life.creatures[members])
    counted = everyone[:: -(-len(members) // _COUNTED)]
    distance = _distances(counted, counted)
    crowding = (distance <= _NEAR).sum(axis=1)
    order = np.argsort(-crowding, kind="stable")
    distance, crowding, counted = distance[order][:, order], crowding[order], counted[order]

    # A peak has nobody more crowded within a unit. The first is the species' own.
    peaks = np.flatnonzero((distance < STEPS**2).argmax(axis=1) == np.arange(len(counted)))
    for peak in peaks[1 : _PEAKS_TRIED + 1]:
        high = 2 * crowding > crowding[peak]
        hill = _reached(distance <= _NEAR, high, peak)
        if hill.argmax() == peak and 2 * hill.sum() * len(members) >= fewest * len(counted):
            to_hill = _distances(everyone, counted[hill]).min(axis=1)
            to_others = _distances(everyone, counted[high & ~hill]).min(axis=1)
            leaving = (to_hill < to_others) & (to_hill <= STEPS**2)
            if fewest <= leaving.sum() <= len(members) - fewest:
                return members[leaving]  # type: ignore[no-any-return]
    return members[:0]


def _reached(links: Array, passable: Array, start: int) -> Array:
    reached = front = np.arange(len(links)) == start
    while front.any():
        front = links[front].any(axis=0) & passable & ~reached
        reached = reached | front
    return reached  # type: ignore[no-any-return]
