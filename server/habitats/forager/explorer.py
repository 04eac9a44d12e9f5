"""How the learner turns its values into a choice.

Scent passes through rocks, so the best-valued action can lead round and round a dead end. Three general ways of
exploring get a bug out. None of them knows what scent, rock or food is, or favours any action at birth.
"""

from .meadow import Context
from .symmetry import canonical
from .terrain import ACTIONS

# Action elimination: it shuns an action that changes what it senses less than one time in five.
CREDIT = 4  # at first, and for each change; each try that changes nothing costs 1
DEBT = 10.0  # appeal lost for each unit below zero; finite, so that a mistake can be found out
# A count-based penalty: an action loses this much appeal for each time that it was taken there since the last windfall.
BOREDOM = 1.75
# Temporally extended ε-greedy: it keeps to one random action for a random time.
DASHES_IN_100 = (15, 15, 0)  # by energy band
LONGEST_DASH = 8  # ticks

_EVERY_ACTION = range(len(ACTIONS))
_UNTRIED = (0,) * len(ACTIONS)
_FRESH = (CREDIT,) * len(ACTIONS)

Spot = tuple[int, int, int, int]  # a context without its energy band


class Explorer:
    def __init__(self) -> None:
        self.credit: dict[int, list[int]] = {}  # by canonical blocked flags, then by slot
        self.tries: dict[Spot, list[int]] = {}  # by action
        self.dash: int | None = None  # the action that it is keeping to
        self.dash_left = 0

    def credit_in(self, context: Context) -> list[int]:
        """Of each action. It shuns those below zero."""
        blocked, slots = _SURROUNDINGS[context.blocked]
        shared = self.credit.get(blocked, _FRESH)
        return [shared[slot] for slot in slots]

    def choose(self, context: Context, values: list[float], luck: int) -> int:
        credit = self.credit_in(context)
        if not self.dash_left and (luck >> 32) % 100 < DASHES_IN_100[context.band]:
            self.dash, self.dash_left = None, 1 + (luck >> 56) % LONGEST_DASH
        if self.dash_left:
            self.dash_left -= 1
            options = [action for action in _EVERY_ACTION if credit[action] >= 0] or list(_EVERY_ACTION)
            if self.dash is None or self.dash not in options:
                self.dash = options[luck % len(options)]
            return self.dash
        appeal = [
            value - BOREDOM * tries + (DEBT * balance if balance < 0 else 0)
            for value, tries, balance in zip(values, self.tries.get(context[:4], _UNTRIED), credit, strict=True)
        ]
        most = max(appeal)
        best = [action for action in _EVERY_ACTION if appeal[action] == most]
        return best[luck % len(best)]

    def note(self, context: Context, action: int, changed: bool, windfall: bool) -> None:
        """A windfall is a reward that scent alone cannot give."""
        blocked, slots = _SURROUNDINGS[context.blocked]
        self.credit.setdefault(blocked, list(_FRESH))[slots[action]] += CREDIT if changed else -1
        if windfall:
            self.tries.clear()
        else:
            self.tries.setdefault(context[:4], list(_UNTRIED))[action] += 1


_SURROUNDINGS = [(key.blocked, slots) for key, slots in (canonical(Context(0, 0, 0, flags, 0)) for flags in range(16))]
