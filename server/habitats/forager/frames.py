"""A life as the page shows it, live or from a recording. static/js/forager/sight.js has the same shapes."""

from typing import Any

from ...live.habitat import FrameEncoder
from .life import CHARTED, Life
from .meadow import BANDS, MAX_ENERGY, REGROWTH, SITES_MOVE_AT, STRENGTHS
from .terrain import ACTIONS, HEIGHT, PLACE, WIDTH


def about(life: Life) -> dict[str, Any]:
    return {
        "seed": life.meadow.seed,
        "policy": life.policy,
        "width": WIDTH,
        "height": HEIGHT,
        "rocks": [PLACE[rock] for rock in sorted(life.meadow.rocks)],
        "maxEnergy": MAX_ENERGY,
        "regrowth": REGROWTH,
        "sitesMoveAt": SITES_MOVE_AT,
    }


def moment(life: Life) -> dict[str, Any]:
    meadow, context = life.meadow, life.context
    return {
        "tick": meadow.tick,
        "place": PLACE[meadow.cell],
        "energy": meadow.energy,
        "food": meadow.eaten,
        "contexts": len(life.learner.table),
        "action": None if life.action is None else ACTIONS[life.action],
        "bumped": life.bumped,
        "reward": life.reward,
        "senses": {
            "toward": (context.east, context.south),
            "strength": STRENGTHS[context.strength],
            "blocked": [name for move, name in enumerate(ACTIONS) if context.blocked >> move & 1],
            "band": BANDS[context.band],
        },
        "values": [round(value, 3) for value in life.learner.values(context)],
        "shunned": [credit < 0 for credit in life.learner.explorer.credit_in(context)],
        "sites": [
            (*PLACE[site], max(ripe_at - meadow.tick, 0))
            for site, ripe_at in zip(meadow.sites, meadow.ripe_at, strict=True)
        ],
    }


def history(life: Life) -> dict[str, Any]:
    return dict(zip(CHARTED, zip(*life.history, strict=True), strict=True))


class ForagerEncoder(FrameEncoder):
    """Sends only the parts of a view that have changed."""

    def __init__(self) -> None:
        self._sent: dict[str, Any] = {}

    def frame(self, view: dict[str, Any]) -> dict[str, Any]:
        sent, self._sent = self._sent, view
        return {name: part for name, part in view.items() if part != sent.get(name)}
