"""A gut that is good for meat is bad for plants, so nobody lives well on both.

With *d* as its diet, a creature gains d·`carnDigest` of the meat that it takes. Of a plant it gains
`herbDigest`·(1 − `plantSuppression`·d) to the power `plantCurve`, less `food.toxin`.
"""

from ...native.arrays import Record
from ...native.jit import inline
from .parts import BuiltIn, Gene, Knob, share

LAW = BuiltIn(
    "diet",
    __doc__,
    Gene(
        "diet",
        "What it digests, from plants to meat.",
        "share",
        0,
        1,
        step="mutation.dietStd",
        jump="mutation.dietJump",
        draw=2,
        line=0,
        niche=0.3,
    ),
    Knob("creature.herbDigest", 1, 0, 5, "ratio", "Digestion of plants.", personal=True),
    Knob("creature.carnDigest", 0.9, 0, 5, "ratio", "Digestion of meat, times diet.", personal=True),
    share("creature.plantSuppression", 0.7, "How much a meat diet spoils the digestion of plants.", personal=True),
    Knob("creature.plantCurve", 1, 1, 8, "power", "Power of plant digestion; above 1 favours specialists.", whole=True),
    Knob("food.toxin", 0, 0, 1000, "energy", "Energy lost for every plant eaten.", personal=True),
    Knob("mutation.dietStd", 0.045, 0, 1, "diet", "Deviation of diet."),
    share("mutation.dietJump", 0, "Chance that a child's diet is drawn anew, evenly from 0 to 1."),
)


@inline
def from_plant(rules: Record, diet: float, energy: float, liking: float) -> float:
    gain: float = energy * rules.herb_digest * liking
    for _ in range(rules.plant_curve):
        gain *= 1 - rules.plant_suppression * diet
    return gain - rules.food_toxin  # type: ignore[no-any-return]


@inline
def from_meat(rules: Record, diet: float, meat: float) -> float:
    return meat * diet * rules.carn_digest  # type: ignore[no-any-return]
