"""The board as each viewer is sent it: only the cells in that viewer's window."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...live.habitat import FrameEncoder
from .kernels import Array

_MOST_CELLS = 2_400_000  # in one frame; a larger window is sent as counts for blocks of 8×8


@dataclass(frozen=True)
class View:
    facts: dict[str, Any]
    packed: Array


class LifeEncoder(FrameEncoder):
    def __init__(self) -> None:
        self.window = 0, 0, 2**16, 2**16  # left, top, right, bottom

    def frame(self, view: View) -> dict[str, Any]:
        left, top, right, bottom = (side // 8 for side in self.window)
        seen = view.packed[8 * top : 8 * bottom + 8, left : right + 1]
        block = 1 if 8 * seen.size <= _MOST_CELLS else 8
        if block > 1:
            counts = np.pad(np.bitwise_count(seen), ((0, -len(seen) % 8), (0, 0)))
            seen = counts.reshape(-1, 8, seen.shape[1]).sum(axis=1, dtype=np.uint8)
        window = {"left": 8 * left, "top": 8 * top, "rows": len(seen), "bytes": seen.shape[1], "block": block}
        return {"board": view.facts, "window": window, "cells": seen.tobytes()}
