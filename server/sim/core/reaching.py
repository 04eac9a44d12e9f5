"""Finding who has something to bite or to eat. It is most of the work of feeding, and changes nothing in the world."""

from ...native.arrays import Record
from ...native.jit import inline, phase
from ...native.prefetch import prefetch
from ..laws import hunting
from .biting import nearest_body
from .fetching import fetch_ahead
from .grazing import reach_for_plants
from .indexing import SLACK
from .jobs import Job, run_in
from .state import State


@phase
def reach_out(state: State, job: Job) -> None:
    """Fill in `sight.victims` and `sight.hungry`. It goes by place, so that the grids are read in order."""
    rules, creatures, sight = state.rules[0], state.life.creatures, state.sight
    first, end = run_in(job, sight.survey[0].pop)
    lookers, near, count, stride = sight.looker_slots[first:end], sight.shortlist[first:end], 0, sight.survey[0].stride
    for number, slot in enumerate(lookers):
        prefetch(creatures, lookers[min(number + 24, len(lookers) - 1)], 0)
        near[count] = slot
        count += _may_bite(rules, creatures[slot], stride) | _may_eat(rules, creatures[slot])
    for number, slot in enumerate(near[:count]):
        fetch_ahead(rules, creatures, near, number, count)
        if _may_bite(rules, creatures[slot], stride):
            sight.victims[slot] = nearest_body(rules, creatures, sight, creatures[slot]) + 1
        if _may_eat(rules, creatures[slot]):
            sight.hungry[slot] = reach_for_plants(rules, state.plants, sight, creatures, slot, False)


@inline
def _may_bite(rules: Record, creature: Record, stride: float) -> bool:
    near = creature.body_gap <= (creature.radius + rules.bite_range + creature.speed + stride) ** 2
    return (creature.biting != 0) & near & hunting.can_bite(rules, creature.diet)  # type: ignore[no-any-return]


@inline
def _may_eat(rules: Record, creature: Record) -> bool:
    reach = creature.radius + rules.eat_range + creature.speed + SLACK
    return creature.plant_gap <= reach * reach  # type: ignore[no-any-return]
