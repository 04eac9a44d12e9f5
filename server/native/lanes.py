"""Vectors of float32 for kernels: a lane for each creature of a squad, or each neuron of a layer.

Every lane rounds exactly as a lone float32 would, so the width changes speed and never a result.
A plain number beside a vector is rounded to float32 and stands for every lane. `vectors.py` defines the operations.
"""

from typing import Any, TypeAlias

from .jit import vector_instruction

Lanes: TypeAlias = Any
Mask: TypeAlias = Any  # a truth value a lane

sqrt, floor, magnitude, fused = map(vector_instruction, ("sqrt", "floor", "magnitude", "fused"))
minimum, maximum, least, greatest = map(vector_instruction, ("minimum", "maximum", "least", "greatest"))
spread, where, lane, bits_of, pick = map(vector_instruction, ("spread", "where", "lane", "bits_of", "pick"))
load, store, gather, holds_bytes = map(vector_instruction, ("load", "store", "gather", "holds_bytes"))
