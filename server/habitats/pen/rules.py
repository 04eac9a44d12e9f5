"""One step of the world: the creature acts, the other animals move, and its body pays."""

from collections.abc import Callable
from types import SimpleNamespace

from . import body
from .catalogue import BUILT_IN, SPECIES, sprout
from .world import DAY, DUSK, HEIGHT, REACH, WIDTH, Control, Pen, Placed, Thing, distance, draw, walk

_SIGHT, _EARSHOT = 450, 900  # of a predator
_CHASE, _PROWL, _AMBLE = 115, 45, 30  # a step
_STAMINA, _LULL = 8, 40  # steps of a chase, and of peace after it
_BITE, _POISON, _BURN = 220, 250, 100
_BESIDE = REACH * 2 // 3
_WAYS = [(across, down) for across in range(-2, 3) for down in range(-2, 3) if 2 in (abs(across), abs(down))]


def advance(pen: Pen, control: Control, target: Thing | None) -> None:
    """The arbiter has found the control possible. What comes of it depends on what the target really is."""
    pen.creature.hidden &= control in ("wait", "rest", "hide")
    if target:
        if control not in ("approach", "flee") and target.properties.heat == "burning":
            _hurt(pen, _BURN, "burns", "was burnt by {}", target)
        _AIMED[control](pen, target)
    elif control in _UNAIMED:
        _UNAIMED[control](pen)
    for thing in pen.things:
        if thing.properties.predator:
            _hunt(pen, thing)
        elif thing.properties.company:
            _keep_company(pen, thing)
    pen.creature.echo = max(pen.creature.echo - 1, 0)
    body.live(pen)
    pen.step += 1
    if pen.step % DAY in (0, DUSK):
        pen.tell("night fell" if pen.night else "day broke")


def _hurt(pen: Pen, damage: int, cause: str, what: str, thing: Thing) -> None:
    pen.harm(damage, cause)
    pen.feel(pain=damage * 3 // 2, fear=damage)
    pen.tell(what, thing)


def _wander(pen: Pen) -> None:
    _roam(pen, pen.creature, "creature", body.stride(pen) * 2 // 3)
    pen.feel(fatigue=2, curiosity=-20)


def _rest(pen: Pen) -> None:
    pen.feel(fatigue=-30 if body.high(pen, "curiosity") else -60, pain=-20)


def _call(pen: Pen) -> None:
    pen.creature.echo = 8
    pen.feel(fatigue=4, loneliness=-30)
    pen.tell("called out")


def _approach(pen: Pen, thing: Thing) -> None:
    walk(pen.creature, thing.x, thing.y, body.stride(pen), _BESIDE)
    pen.feel(fatigue=3)


def _flee(pen: Pen, thing: Thing) -> None:
    _run_from(pen.creature, thing, body.stride(pen) * 3 // 2)
    pen.feel(fatigue=20, thirst=3)


def _eat(pen: Pen, thing: Thing) -> None:
    properties = thing.properties
    fed = properties.food in SPECIES[pen.species].diet and not properties.predator
    if properties.poison:
        _hurt(pen, _POISON, "poison", "ate some of {} and was sick", thing)
    elif fed:
        pen.feel(hunger=-300)
        pen.tell("ate some of {} and felt better", thing)
    else:
        pen.tell("tried in vain to eat {}", thing)
    if fed and thing.portions > 1:
        thing.portions -= 1
    elif fed:
        pen.things.remove(thing)
        if thing.source == "rules" and properties in BUILT_IN.values():
            sprout(pen, properties)


def _drink(pen: Pen, thing: Thing) -> None:
    if not thing.properties.water:
        pen.tell("tried in vain to drink from {}", thing)
    elif thing.properties.poison:
        _hurt(pen, _POISON, "poison", "drank from {} and was sick", thing)
    else:
        pen.feel(thirst=-350)
        pen.tell("drank from {} and felt better", thing)


def _hide(pen: Pen, thing: Thing) -> None:
    pen.creature.hidden = thing.properties.shelter
    pen.creature.x, pen.creature.y = thing.x, thing.y
    pen.feel(fatigue=-20 if pen.creature.hidden else 0)
    pen.tell("hid in {}" if pen.creature.hidden else "tried in vain to hide in {}", thing)


def _inspect(pen: Pen, thing: Thing) -> None:
    pen.feel(curiosity=-350)
    pen.tell("looked over {}", thing)


def _attack(pen: Pen, thing: Thing) -> None:
    pen.feel(fatigue=30)
    if thing.properties.predator and pen.roll(4, "attack") < SPECIES[pen.species].strength:
        thing.calm, thing.chased = 2 * _LULL, 0
        pen.tell("drove off {}", thing)
    else:
        thing.calm = 0
        pen.tell("attacked {} to no effect", thing)


def _hunt(pen: Pen, predator: Thing) -> None:
    creature = pen.creature
    notices = distance(creature, predator) <= (_EARSHOT if creature.echo else _SIGHT) and not creature.hidden
    if predator.calm and distance(creature, predator) < _EARSHOT:
        _run_from(predator, creature, _PROWL * 2)
    elif predator.calm or not notices:
        _roam(pen, predator, predator.id, _PROWL)
    elif predator.chased and distance(creature, predator) <= REACH:  # never at first sight: there is a step to react
        _hurt(pen, _BITE, "bites", "was bitten by {}", predator)
        predator.calm, predator.chased = _LULL, 0
    elif predator.chased >= _STAMINA:
        predator.calm, predator.chased = _LULL, 0
    else:
        predator.chased += 1
        walk(predator, creature.x, creature.y, _CHASE, _BESIDE)
        pen.tell("saw {} coming closer", predator)
    predator.calm = max(predator.calm - 1, 0)


def _keep_company(pen: Pen, friend: Thing) -> None:
    if pen.creature.echo:
        walk(friend, pen.creature.x, pen.creature.y, _CHASE, REACH)
    else:
        _roam(pen, friend, friend.id, _AMBLE)


def _run_from(runner: Placed, other: Placed, stride: int) -> None:
    """Whichever way ends furthest from it, which at the fence is along the fence."""
    ends = [SimpleNamespace(x=runner.x, y=runner.y) for _ in _WAYS]
    for end, (across, down) in zip(ends, _WAYS, strict=True):
        walk(end, end.x + across * WIDTH, end.y + down * WIDTH, stride)
    furthest = max(ends, key=lambda end: distance(end, other))
    runner.x, runner.y = furthest.x, furthest.y


def _roam(pen: Pen, walker: Placed, name: str, stride: int) -> None:
    """Towards a place that changes every few steps."""
    key = pen.seed, pen.step // 16, name
    walk(walker, 100 + draw(WIDTH - 200, *key, "x"), 100 + draw(HEIGHT - 200, *key, "y"), stride)


_UNAIMED: dict[Control, Callable[[Pen], None]] = {"wander": _wander, "rest": _rest, "call": _call}
_AIMED: dict[Control, Callable[[Pen, Thing], None]] = {
    "approach": _approach,
    "flee": _flee,
    "eat": _eat,
    "drink": _drink,
    "hide": _hide,
    "inspect": _inspect,
    "attack": _attack,
}
