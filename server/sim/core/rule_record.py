"""A world's rules in the form that kernels read: one record of knobs, and a row for each gene."""

import functools
import re
import zlib
from typing import Any

import numpy as np

from ...native.arrays import record
from ..custom.manifest import BUILT_IN, Declared
from ..genes import GENES
from ..knobs import KNOBS
from ..laws import LAWS
from ..laws.parts import Gene
from ..presets import CLASSIC, Rules
from .columns import CREATURES
from .orders import first_trait_row

# place: its column in `Life.floats`. The rest are the gene's row, with the knobs' values filled in.
HEREDITY = record(i8="place draw wraps varies", f8="low high step relative_step jump leap first last")


@functools.cache
def field_name(knob: str) -> str:
    """`food.spawnPerTick` as kernels spell it: `food_spawn_per_tick`. Creature knobs drop their group."""
    return re.sub(r"\.|(?=[A-Z])", "_", knob.removeprefix("creature.")).lower()


def _implied(rules: Rules, declared: Declared) -> dict[str, float]:
    """What follows from the knobs, so that no kernel need work it out."""
    brain = declared.brain(rules)
    return {
        "brain_senses": brain.senses,
        "brain_memory": brain.memory,
        "brain_muscles": brain.muscles,
        "law_senses": len(declared.parts["sense"]),
        "law_genes": len(declared.parts["gene"]),
        "first_trait_row": first_trait_row(len(declared.parts["sense"])),
        # These three are set from outside, for one tick.
        "ordered": 0,  # a bit for each row of `Life.orders` that holds
        "personal_knobs": 0,
        "fertility_varies": 0,
        "brain_weights": brain.weights,
        **{f"{law.name}_holds": int(law.holds(rules)) for law in LAWS if law.optional},
        # Where they do not, a tick leaves the columns that would tell them apart where they lie in memory.
        "bodies_vary": int(varies("bodies", rules)),
        "plants_vary": int(varies("plants", rules)),
        "per_niche": _per(rules["grazing.niche"]),
        "per_tolerance": _per(rules["grazing.tolerance"]),
        "per_window": _per(rules["hunting.window"]),
    }


def varies(what: str, rules: Rules) -> bool:
    """Whether an optional knob makes "bodies" or "plants" differ."""
    knobs = (knob for law in LAWS if what in law.varies for knob in law.knobs if knob.optional)
    return not all(knob.is_neutral(rules[knob.name]) for knob in knobs)


def _per(width: float) -> float:
    """What a mismatch is multiplied by. A width of 0 stands for no limit."""
    return 1 / max(width, 1e-3) if width else 0.0


RULES = np.dtype(
    [(field_name(name), "i8" if knob.whole else "f8") for name, knob in KNOBS.items()]
    + [(name, "i8" if isinstance(value, int) else "f8") for name, value in _implied(CLASSIC, BUILT_IN).items()],
    align=True,
)


def rules_row(rules: Rules, declared: Declared) -> tuple[float, ...]:
    return (*(rules[name] for name in KNOBS), *_implied(rules, declared).values())


def heredity_under(rules: Rules) -> list[tuple[float, ...]]:
    fields: Any = CREATURES.dtype.fields
    return [_heredity_of(gene, rules, fields[gene.name][1] // 4) for gene in GENES.values()]


def trait_heredity_under(rules: Rules, declared: Declared) -> list[tuple[float, ...]]:
    """A column or a muscle is as a gene that every creature gets anew, as founders do."""
    genes = (
        declared.genes.get(part.name) or Gene(part.name, "", "", part.low, part.high, part.start)
        for part in declared.traits
    )
    return [_heredity_of(gene, rules, place) for place, gene in enumerate(genes)]


def _heredity_of(gene: Gene, rules: Rules, place: int) -> tuple[float, ...]:
    low, high = gene.limits(rules)
    first, last = gene.founders
    if gene.neutral is not None:
        first, last = (gene.neutral + rules[gene.variety] * (end - gene.neutral) for end in gene.founders)
    row = {
        "place": place,
        "draw": 8 + 2 * zlib.crc32(gene.name.encode()) if gene.draw is None else gene.draw,
        "wraps": gene.wraps,
        "varies": gene.varies(rules),
        "low": low,
        "high": high,
        "step": rules.get(gene.step, 0) * (high - low if gene.step_in_spans else 1),
        "relative_step": rules.get(gene.relative_step, 0),
        "jump": rules.get(gene.jump, 0),
        "leap": rules.get(gene.leap, 0),
        "first": first,
        "last": last,
    }
    return tuple(row[name] for name in HEREDITY.names or ())
