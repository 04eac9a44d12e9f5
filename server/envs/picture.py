"""A frame as text, for the wrappers' `render`."""

from typing import Any

from ..common.errors import unknown

RENDER_MODES = ["ansi"]


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise unknown("render mode", mode, RENDER_MODES)
    return mode


def picture(frame: dict[str, Any]) -> str:
    """On a grid, `*` is food and `~` an active storm; a player is the last digit of its id."""
    living = [player for player in frame["players"] if player["alive"]]
    lines = [f"{frame['env']}, tick {frame['tick']}, {frame['phase']}; living: {[player['id'] for player in living]}"]
    if "storms" in frame:
        marks = dict.fromkeys(map(tuple, frame["storms"] if frame["storming"] else []), "~")
        marks |= dict.fromkeys(map(tuple, frame["food"]), "*")
        marks |= {(player["x"], player["y"]): str(player["id"] % 10) for player in living}
        lines += [" ".join(marks.get((x, y), ".") for x in range(frame["width"])) for y in range(frame["height"])]
    elif "conversations" in frame:
        lines += [f"talking: {conversation['members']}" for conversation in frame["conversations"]]
    else:
        lines += ["{id}: at ({x:.0f}, {y:.0f}), energy {energy:.0f}".format(**player) for player in living]
    return "\n".join(lines)
