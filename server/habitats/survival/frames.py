"""An episode as each viewer is sent it."""

from typing import Any

from ...live.habitat import FrameEncoder


class PlaybackEncoder(FrameEncoder):
    """Everyone sees the whole episode."""

    def frame(self, view: dict[str, Any]) -> dict[str, Any]:
        return view
