"""The genes of every built-in law."""

from collections.abc import Mapping

from .laws import LAWS
from .laws.parts import Gene

GENES = {gene.name: gene for law in LAWS for gene in law.genes}


def varying(rules: Mapping[str, float]) -> list[Gene]:
    return [gene for gene in GENES.values() if gene.varies(rules)]
