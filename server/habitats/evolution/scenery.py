"""The creatures and plants of one moment in the form that frames carry: all of them, or an even sample."""

from functools import cached_property

import numpy as np

from ...native.arrays import Array, Records
from ...sim.custom.manifest import Declared
from ...sim.genes import GENES
from ...sim.presets import Rules
from ...sim.rules import capacity_of
from .messages import Frame

ID_MASK = 2**32 - 1  # ids travel as their low 32 bits, which tell apart any creatures alive together
# The rows of `looks`. HUE holds taste where plants have flavours. Two hold several genes each, in bits.
HEADING, RADIUS, HUE, DIET, ENERGY, COAT_FINS, ARMOUR_EYES, DISPLAY = range(8)

_FLASH = 3  # ticks for which a bite shows
_CARRION = 3


class Scenery:
    """Nothing is worked out until a viewer needs it, and so none of it on the thread that runs the world."""

    def __init__(
        self, creatures: Records, plants: Records, rules: Rules, tick: int, varied: bool, declared: Declared
    ) -> None:
        """Both arrays are copies, in order of birth. `varied` is whether plants can differ."""
        self.creatures = creatures
        self.whole: Frame = {}  # the whole world packed, once an encoder has needed it
        self.declared = declared
        self._plants = plants
        self._rules = rules
        self._tick = tick
        self._varied = varied
        self._samples: dict[int, Scenery] = {}

    def one_in(self, every: int) -> "Scenery":
        """`every` is a power of two. The choice goes by what never changes in a thing, so that none flickers."""
        if every == 1:
            return self
        if every not in self._samples:
            creatures = self.creatures.take(np.flatnonzero(self.creatures["id"] & (every - 1) == 0))
            spots = (self._plants["x"] + self._plants["y"]).astype(np.int32)
            plants = self._plants.take(np.flatnonzero(spots & (every - 1) == 0))
            self._samples[every] = Scenery(creatures, plants, self._rules, self._tick, self._varied, self.declared)
        return self._samples[every]

    @cached_property
    def places(self) -> Array:
        """Rows x and y."""
        return np.stack([self.creatures["x"], self.creatures["y"]])

    @cached_property
    def ids(self) -> Array:
        return (self.creatures["id"] & ID_MASK).astype(np.uint32)  # type: ignore[no-any-return]

    @cached_property
    def looks(self) -> Array:
        """Bytes. Energy has a bite in its top bit, and radius leaves its low bit for `colourings`."""
        creatures, rules = self.creatures, self._rules
        looks = np.empty((DISPLAY + (rules["display.glare"] > 0), len(creatures)), np.uint8)
        looks[HEADING] = creatures["heading"] * (255.99 / (2 * np.pi))
        looks[RADIUS] = creatures["radius"] * (255 / rules["creature.maxRadius"])
        looks[RADIUS] &= 254
        looks[HUE] = creatures["taste" if rules["grazing.tolerance"] else "hue"] * (255.99 / 360)
        looks[DIET] = creatures["diet"] * 255 + 0.5
        looks[ENERGY] = np.minimum(creatures["energy"] / capacity_of(rules, creatures), 1) * 127
        looks[ENERGY] |= (creatures["last_bite"] > max(self._tick - _FLASH, 0)).view(np.uint8) << 7
        looks[COAT_FINS] = _steps(creatures, "coat", 16) << 4 | _steps(creatures, "fins", 16)
        eyes = _steps(creatures, "fov", 4) << 2 | _steps(creatures, "range", 4)
        looks[ARMOUR_EYES] = _steps(creatures, "armour", 16) << 4 | eyes
        looks[DISPLAY:] = creatures["display"] * 255 + 0.5
        return looks

    @cached_property
    def marks(self) -> Array | None:
        """A byte a creature, with a bit for each mark of the world's own laws."""
        shown = [self.creatures[part.name] > 0 for part in self.declared.marks]
        return np.packbits(shown, axis=0, bitorder="little")[0] if shown else None

    @cached_property
    def plants(self) -> Array:
        """Rows x and y."""
        return np.stack([self._plants["x"], self._plants["y"]])

    @cached_property
    def sorts(self) -> Array | None:
        """A byte a plant, where they differ: its zone or 3 for carrion, and six bits of flavour."""
        if not self._varied:
            return None
        plants = self._plants
        kinds = np.where(plants["meat"] > 0, _CARRION, plants["zone"]).astype(np.uint8)
        return kinds << 6 | (plants["flavour"] * (63.99 / 360)).astype(np.uint8)  # type: ignore[no-any-return]


def _steps(creatures: Records, gene: str, count: int) -> Array:
    low, high = GENES[gene].limits({})
    return ((creatures[gene] - np.float32(low)) * np.float32((count - 0.01) / (high - low))).astype(np.uint8)  # type: ignore[no-any-return]
