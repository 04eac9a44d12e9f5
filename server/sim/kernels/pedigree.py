"""Who descends from whom. Every birth adds a row, and rows that lead to nobody alive are pruned."""

from ...native.arrays import Record
from ...native.jit import inline, kernel
from ..state import GENERATIONS, Life

FORGOTTEN = -1
_UNREACHED = 2**30


@inline
def enrol(tally: Record, life: Life, creature: Record, parent_row: int) -> None:
    creature.row = tally.pedigree_rows
    tally.pedigree_rows += 1
    row = life.pedigree[creature.row]
    row.id, row.born, row.parent_row, row.generation = creature.id, tally.tick, parent_row, creature.generation
    row.species, row.diet, row.radius = creature.species, creature.diet, creature.radius


@kernel
def make_room(tally: Record, life: Life) -> None:
    """See that the pedigree could take a newcomer in every slot, which is the most that a tick or a hand can add."""
    if tally.pedigree_rows + len(life.roster) > len(life.pedigree):
        prune(tally, life)


@kernel
def prune(tally: Record, life: Life) -> None:
    """Keep the living, and their ancestors for as many of GENERATIONS as leave room to go on."""
    rows = life.pedigree[: tally.pedigree_rows]
    for row in rows:
        row.depth = _UNREACHED
    for slot in life.roster[: tally.pop]:
        rows[life.creatures[slot].row].depth = 0
    for number in range(len(rows) - 1, -1, -1):
        if rows[number].parent_row != FORGOTTEN:
            parent = rows[rows[number].parent_row]
            parent.depth = min(parent.depth, rows[number].depth + 1)

    deepest = GENERATIONS
    while _reached(rows, deepest) > len(life.pedigree) - 2 * len(life.roster):
        deepest = deepest * 3 // 4

    kept = 0
    for row in rows:  # from here on `depth` holds the row's new place
        row.depth = kept if row.depth <= deepest else FORGOTTEN
        kept += row.depth != FORGOTTEN
        if row.parent_row != FORGOTTEN:
            row.parent_row = rows[row.parent_row].depth
    for slot in life.roster[: tally.pop]:
        life.creatures[slot].row = rows[life.creatures[slot].row].depth
    for number in range(len(rows)):
        if rows[number].depth != FORGOTTEN:
            rows[rows[number].depth] = rows[number]
    tally.pedigree_rows = kept


@inline
def _reached(rows: Record, deepest: int) -> int:
    count = 0
    for row in rows:
        count += row.depth <= deepest
    return count
