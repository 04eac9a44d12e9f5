"""A moment of an episode as a small PNG."""

import math
from typing import Any

from ...live.sketch import AMBER, BLUE, GREEN, GREY, Dot, sketch


def picture(frame: dict[str, Any]) -> bytes:
    """Players who have no place, because they only talk, sit in a ring."""
    players = frame["players"]
    if "storms" not in frame:
        turn = 2 * math.pi / len(players)
        seats = [(8 + 3.6 * math.cos(turn * seat), 5 + 3.6 * math.sin(turn * seat)) for seat in range(len(players))]
        colours = [AMBER if player["alive"] else GREY for player in players]
        return sketch(16, 10, [Dot(x, y, 0.6, colour) for (x, y), colour in zip(seats, colours, strict=True)])
    dots = [Dot(x + 0.5, y + 0.5, 0.4, BLUE) for x, y in frame["storms"] if frame["storming"]]
    dots += [Dot(x + 0.5, y + 0.5, 0.22, GREEN) for x, y in frame["food"]]
    dots += [Dot(player["x"] + 0.5, player["y"] + 0.5, 0.48, AMBER) for player in players if player["alive"]]
    return sketch(frame["width"], frame["height"], dots)
