"""Plants stand still, so a viewer need only hear which have gone and which are new."""

import numpy as np

from ...native.arrays import Array
from ...native.jit import kernel
from .messages import Frame


def plant_changes(sent: Frame, packed: Frame) -> Frame:
    """What replaces the plants in `packed` for a viewer who holds those in `sent`. Nothing, if it would be no shorter.

    `plantsKept` has a bit for each plant held. The kept ones, followed by `plants` and `sorts`, are the whole list.
    """
    old_places, old_sorts = _arrays(sent)
    places, sorts = _arrays(packed)
    if bool(len(old_sorts)) != bool(len(sorts)):
        return {}
    kept = np.zeros((old_places.shape[1] + 7) // 8, np.uint8)
    count = _match(old_places, old_sorts, places, sorts, kept)
    if 4 * count <= len(kept):
        return {}
    return {"plantsKept": kept.tobytes(), "plants": places[:, count:].tobytes(), "sorts": sorts[count:].tobytes()}


def warm_up() -> None:
    nothing: Frame = {"plants": b"", "sorts": b""}
    plant_changes(nothing, nothing)


def _arrays(packed: Frame) -> tuple[Array, Array]:
    return np.frombuffer(packed["plants"], np.uint16).reshape(2, -1), np.frombuffer(packed["sorts"], np.uint8)


@kernel
def _match(old_places: Array, old_sorts: Array, places: Array, sorts: Array, kept: Array) -> int:
    """Marks the old plants with which the new list begins, and counts them. Both lists are in order of birth."""
    count = 0
    for old in range(old_places.shape[1]):
        if count == places.shape[1]:
            break
        same_place = old_places[0, old] == places[0, count] and old_places[1, old] == places[1, count]
        if same_place and (len(sorts) == 0 or old_sorts[old] == sorts[count]):
            kept[old >> 3] |= 1 << (old & 7)
            count += 1
    return count
