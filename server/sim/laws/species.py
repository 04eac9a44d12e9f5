"""Species are named for people to follow. No other law reads them.

A child is of its parent's species, and a survey splits one in two when a group has drifted apart in its brains and
diet. With `species.byNiche` it goes by way of life instead. One unit of niche space is 0.25 of size, 0.3 of diet, 0.5
of coat, armour or fins, or for a plant eater about 50° of taste. Every 1,000 ticks a species is split if its members
have a second peak there. That peak must be a unit from any more crowded place, have a valley of half its height on
every side, and hold at least 8 members, or 0.4% of everyone. A continuum is therefore never sliced, and two species
that converge keep their own names.
"""

from .parts import BuiltIn, Knob

LAW = BuiltIn(
    "species",
    __doc__,
    Knob("species.byNiche", 0, 0, 1, "switch", "At 1 species differ in way of life, not in brain.", whole=True),
    optional=True,
)
