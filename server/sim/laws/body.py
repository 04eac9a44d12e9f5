"""A larger body stores more energy and burns more.

With *area* as πr², a body holds up to `capacityBase` + `capacityPerArea`·area, and what it gains beyond that is lost.
In each tick it burns `metabBase` + `metabPerArea`·area, and at zero energy it starves. Other laws speak of *size*,
which is ln(radius / `minRadius`).
"""

from ...native.arrays import Record
from ...native.jit import inline
from ...native.lanes import Lanes
from ...native.maths import PI, log
from .parts import LEAP, BuiltIn, Gene, Knob, share

LAW = BuiltIn(
    "body",
    __doc__,
    Gene(
        "radius",
        "The size of its body.",
        "units",
        "creature.minRadius",
        "creature.maxRadius",
        step="mutation.geneStd",
        step_in_spans=True,
        relative_step="mutation.radiusStd",
        leap="mutation.radiusLeap",
        draw=0,
        line=0,
    ),
    Knob("creature.minRadius", 3.2, 1, 29, "units", "Smallest body.", fixed=True),
    Knob("creature.maxRadius", 9.5, 2, 30, "units", "Largest body.", fixed=True),
    Knob("creature.capacityBase", 38, 1, 2000, "energy", "Energy that any body can store."),
    Knob("creature.capacityPerArea", 1.35, 0, 20, "energy/area", "Further storage for each unit of body area."),
    Knob("creature.metabBase", 0.16, 0, 10, "energy/tick", "Upkeep of any body.", personal=True),
    Knob(
        "creature.metabPerArea",
        0.009,
        0,
        1,
        "energy/area/tick",
        "Further upkeep for each unit of body area.",
        personal=True,
    ),
    share("mutation.geneStd", 0.055, "Deviation of radius, as a share of its span."),
    share("mutation.radiusStd", 0, "Further deviation of radius, as a share of the parent's.", optional=True),
    share("mutation.radiusLeap", 0, f"Chance that radius takes a step {LEAP} times as long.", optional=True),
)


@inline
def area(radius: Lanes) -> Lanes:
    return PI * radius * radius


@inline
def size(rules: Record, radius: float) -> float:
    return max(log(radius / rules.min_radius), 0.0)


@inline
def capacity(rules: Record, radius: Lanes, store: Lanes) -> Lanes:
    return (rules.capacity_base + rules.capacity_per_area * area(radius)) * store


@inline
def capacity_of(rules: Record, creature: Record) -> float:
    return capacity(rules, creature.radius, creature.store if rules.allometry_holds else 1.0)  # type: ignore[no-any-return]


@inline
def upkeep(rules: Record, radius: float) -> float:
    return rules.metab_base + rules.metab_per_area * area(radius)  # type: ignore[no-any-return]
