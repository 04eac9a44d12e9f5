"""A timeline on disk: its edits, its other future, and enough keyframes to replay the rest from."""

import logging

import numpy as np

from ...common.commands import parse_command
from ...common.errors import InputError
from ...live.habitat import parse_message
from ...saves.session import Session
from ...saves.worldfile import save_of
from ...sim.archive import ENGINE
from ...sim.control.commands import EDITS
from ...sim.control.timeline import KEYFRAME_EVERY, Ghost, Keyframe, Logged, Timeline

SHARE = 8  # of the timeline's budget in memory, one part in this many is stored

log = logging.getLogger("terrarium")


def stored(timeline: Timeline) -> Session:
    keyframes = _thinned(timeline.keyframes, timeline.budget // SHARE)
    ghost = timeline.ghost
    facts = {
        "engine": ENGINE,
        "laws": _laws_of(timeline),
        "keyframes": [
            {"name": each.name, "tick": each.tick, "edits": each.edits, "size": each.size} for each in keyframes
        ],
        "edits": np.frombuffer("\n".join(edit.line for edit in timeline.log).encode(), np.uint8),
        "ghost": ghost and ghost._asdict(),
    }
    return Session(facts, {each.name: save_of(each.body) for each in keyframes})


def restore(timeline: Timeline, past: Session) -> None:
    """A past that is damaged, or that another engine or law would replay differently, is done without."""
    facts = past.facts
    try:
        ghost = facts["ghost"] and Ghost(**facts["ghost"])
        if facts["engine"] == ENGINE and facts.get("laws", []) == _laws_of(timeline) and facts["keyframes"]:
            keyframes = [Keyframe(body=past.pieces[each["name"]].body, **each) for each in facts["keyframes"]]
            timeline.remember(keyframes, [_logged(line) for line in facts["edits"].tobytes().decode().splitlines()])
        timeline.ghost = ghost
    except (InputError, LookupError, TypeError, ValueError, AttributeError):
        log.warning("This world's timeline could not be read, so it begins again from here.")


def _laws_of(timeline: Timeline) -> list[str]:
    return [manifest.model_dump_json() for manifest in timeline.sim.declared.manifests]


def _logged(line: str) -> Logged:
    message = parse_message(line)
    return Logged(message["tick"], parse_command(message["command"], EDITS), message["source"], line)


def _thinned(keyframes: list[Keyframe], budget: int) -> list[Keyframe]:
    """The first, and the first in each stretch of ticks. Few differ from one autosave to the next."""
    stretch = 4 * KEYFRAME_EVERY
    while True:
        chosen = {each.tick // stretch: each for each in reversed(keyframes)}
        if len(chosen) <= 1 or sum(each.size for each in chosen.values()) <= budget:
            return list(reversed(chosen.values()))
        stretch *= 2
