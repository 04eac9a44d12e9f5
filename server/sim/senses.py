"""What each sense means under a given set of rules."""

from .rules import Rules

# In order of angle off the heading. On the page y points down, so a negative angle is to the creature's left.
SECTOR_NAMES = ("far left", "left", "near left", "near right", "right", "far right")
INNER_SENSES = ("energy", "speed", "age", "clock", "constant")


def channel_names(rules: Rules) -> tuple[str, str, str, str]:
    food = "food" if rules["senses.appetite"] > 0 else "plant"
    return food, "creature", "its size", "threat" if rules["senses.threatGain"] > 0 else "its diet"


def sense_names(rules: Rules) -> list[str]:
    return [f"{channel}, {sector}" for sector in SECTOR_NAMES for channel in channel_names(rules)] + list(INNER_SENSES)
