"""The creature's drives: how they rise and fall, and what they do to it."""

from .catalogue import SPECIES
from .world import FULL, Drive, Pen, distance

HIGH = 700  # from here a drive hampers
DIRE = 900  # and from here a bodily one kills
_WARMTH = {"none": -1, "warm": 200, "burning": 350}  # how far it reaches
_COMPANY = 250
_WASTING: tuple[tuple[Drive, int], ...] = (("hunger", 10), ("thirst", 15), ("cold", 12))

EFFECTS: dict[Drive, str] = {
    "hunger": "from 0.7 it does not heal, and from 0.9 it starves",
    "thirst": "from 0.7 it does not heal, and from 0.9 it is dying",
    "fatigue": "from 0.7 it moves at half speed, and at 1 it can only wait, rest or hide",
    "cold": "from 0.7 it shivers its food away, and from 0.9 it freezes",
    "fear": "from 0.7 it cannot eat, drink or rest",
    "pain": "slows it by up to a half, and from 0.7 it cannot attack",
    "curiosity": "from 0.7 it is restless, and rest does half as much",
    "loneliness": "from 0.7 it pines, and does not heal",
}


def high(pen: Pen, drive: Drive) -> bool:
    return pen.creature.drives[drive] >= HIGH


def stride(pen: Pen) -> int:
    limping = SPECIES[pen.species].speed * (2 * FULL - pen.creature.drives["pain"]) // (2 * FULL)
    return limping // 2 if high(pen, "fatigue") else limping


def live(pen: Pen) -> None:
    """What one step takes out of it, whatever it did."""
    creature = pen.creature
    warmed = any(distance(creature, thing) <= _WARMTH[thing.properties.heat] for thing in pen.things)
    befriended = any(thing.properties.company and distance(creature, thing) <= _COMPANY for thing in pen.things)
    pen.feel(
        hunger=6 if high(pen, "cold") else 3,
        thirst=4,
        fatigue=2,
        cold=-50 if warmed else -15 if creature.hidden else 26 if pen.night else -8,
        fear=min(max(_dread(pen) - creature.drives["fear"], -80), 250),
        pain=-20,
        curiosity=6,
        loneliness=-60 if befriended else 4,
    )
    for drive, damage in _WASTING:
        if creature.drives[drive] >= DIRE:
            pen.harm(damage, drive)
            pen.tell(f"grew weaker from {drive}")
    if pen.alive and not any(high(pen, drive) for drive in ("hunger", "thirst", "cold", "loneliness")):
        creature.health = min(creature.health + 3, FULL)


def _dread(pen: Pen) -> int:
    """The level that its fear tends to."""
    if pen.creature.hidden:
        return 0
    fears = SPECIES[pen.species].fears
    levels = [450 if pen.night and "darkness" in fears else 0]
    for thing in pen.things:
        hunts = thing.properties.predator and "predators" in fears
        burns = thing.properties.heat == "burning" and "fire" in fears
        if hunts or burns:
            levels.append(FULL - distance(pen.creature, thing) * (1 if hunts else 2))
    return max(levels)
