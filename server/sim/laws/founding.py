"""A world begins with founders whose brains are noise, and gets more whenever it falls below `pop.injectFloor`.

A share `founders.omnivores` has a radius from 40% to 90% of its span and a diet from normal(0.55, 0.13). The rest have
a radius in the lowest `founders.size` of the span and a diet from normal(0.12, 0.08).
"""

from ...native.arrays import Record
from ...native.jit import inline
from ...native.maths import clamp
from ..core.rng import Key, between, normal, uniform
from .parts import BuiltIn, Knob, count, share

LAW = BuiltIn(
    "founding",
    __doc__,
    count("creature.startCount", 70, 1_050_000, "creatures", "Random founders in a new world."),
    Knob("creature.energyStart", 95, 1, 2000, "energy", "A founder's energy, up to its capacity."),
    count("pop.injectFloor", 22, 100_000, "creatures", "Below this population random founders appear; 0 is never."),
    count("pop.injectCount", 9, 100_000, "creatures", "How many appear."),
    share("founders.omnivores", 0.18, "Share of founders that are large and eat both plants and meat.", optional=True),
    share("founders.size", 0.4, "Share of the span of radii from which the other founders are drawn.", optional=True),
    share("founders.variety", 0, "How far founders differ in the genes that classic creatures lack.", optional=True),
)


@inline
def is_due(rules: Record, pop: int) -> bool:
    return pop < rules.pop_inject_floor and rules.pop_inject_count > 0  # type: ignore[no-any-return]


@inline
def draw_build(rules: Record, key: Key, founder: Record) -> None:
    if uniform(key, 0) < rules.founders_omnivores:
        size, diet, deviation = between(key, 1, 0.4, 0.9), 0.55, 0.13
    else:
        size, diet, deviation = between(key, 1, 0.0, rules.founders_size), 0.12, 0.08
    founder.diet = clamp(diet + deviation * normal(key, 2), 0.0, 1.0)
    founder.radius = rules.min_radius + size * (rules.max_radius - rules.min_radius)
