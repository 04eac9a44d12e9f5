"""The genes of every built-in law."""

from .laws import LAWS

GENES = {gene.name: gene for law in LAWS for gene in law.genes}
