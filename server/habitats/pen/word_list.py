"""All that the mock knows: a few words for each trait. It misses much, and is easily fooled."""

import functools
import re

_WORDS = {
    "plant": "acorn apple banana berry bread cabbage cake cap carrot clover corn dandelion flower fruit fungus grass "
    "hay herb leaf leaves lettuce mushroom nut oat pear plant root seed strawberry toadstool turnip vegetable",
    "meat": "bacon beef beetle carcass cheese chicken egg fish grub ham insect meat mouse sausage slug snail steak "
    "toad worm",
    "water": "brook creek drink fountain juice lake milk pond pool puddle river spring stream trough water",
    "shelter": "barn barrel box burrow bush cabin cave crate den hedge hole hollow house hut hutch kennel shed shelter "
    "tent thicket tunnel",
    "poison": "acid antifreeze arsenic bleach cyanide deadly death hemlock moldy mouldy nightshade oily poison "
    "poisoned poisonous rancid rotten rotting spoiled spotted toadstool toxic venomous",
    "warm": "blanket heated heater lamp radiator steaming warm warmed",
    "burning": "blazing bonfire burning campfire candle ember fire flame lava smouldering stove torch",
    "predator": "bear cobra coyote crocodile dog dragon eagle hawk hound leopard lion lynx monster owl predator python "
    "snake stoat tiger viper weasel wolf wolves",
    "company": "bunny companion deer duck friend friendly kind lamb mate rabbit sheep",
}
_VOCABULARY = {trait: frozenset(words.split()) for trait, words in _WORDS.items()}
_LIFELESS = frozenset({"dead", "painted", "picture", "plastic", "statue", "stuffed", "toy", "wooden"})


@functools.lru_cache(256)
def traits_of(description: str) -> frozenset[str]:
    words = set(re.findall(r"[a-z]+", description.lower()))
    words |= {word.removesuffix("s") for word in words} | {re.sub("ies$", "y", word) for word in words}
    traits = {trait for trait, known in _VOCABULARY.items() if words & known}
    return frozenset(traits - {"predator", "company"} if words & _LIFELESS else traits)
