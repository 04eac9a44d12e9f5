"""Who descends from whom. Every birth adds a row, and rows that lead to nobody alive are pruned."""

from ...native.arrays import Record
from ...native.jit import inline, kernel
from ..core.state import GENERATIONS, Life

FORGOTTEN = -1
_UNREACHED = 2**30
_FIRST_GAP = 16  # generations


@inline
def enrol(tally: Record, life: Life, creature: Record, parent_row: int) -> None:
    creature.row = tally.pedigree_rows
    tally.pedigree_rows += 1
    row = life.pedigree[creature.row]
    row.id, row.born, row.parent_row, row.generation = creature.id, tally.tick, parent_row, creature.generation
    row.sire = creature.sire
    row.species, row.diet, row.radius = creature.species, creature.diet, creature.radius


@kernel
def make_room(tally: Record, life: Life) -> None:
    """See that the pedigree could take a newcomer in every slot, which is the most that a tick or a hand can add."""
    if tally.pedigree_rows + len(life.roster) > len(life.pedigree):
        prune(tally, life)


@kernel
def prune(tally: Record, life: Life) -> None:
    """Keep the living and their ancestors: all of the latest GENERATIONS, ever fewer before, and each founder."""
    rows = life.pedigree[: tally.pedigree_rows]
    for row in rows:
        row.depth = _UNREACHED
    for slot in life.roster[: tally.pop]:
        rows[life.creatures[slot].row].depth = 0
    for number in range(len(rows) - 1, -1, -1):
        row = rows[number]
        if row.parent_row != FORGOTTEN and row.depth < _UNREACHED:
            parent = rows[row.parent_row]
            parent.depth = min(parent.depth, row.depth + max(row.generation - parent.generation, 1), _UNREACHED - 1)

    whole = GENERATIONS
    while whole and _count_kept(rows, whole) > len(life.pedigree) - 2 * len(life.roster):
        whole = whole * 3 // 4

    kept = 0
    for row in rows:  # from here on `depth` holds the row's new place, or that of its nearest ancestor that is kept
        stays = _is_kept(row, whole)
        if row.parent_row != FORGOTTEN:
            row.parent_row = rows[row.parent_row].depth
        row.depth = kept if stays else row.parent_row
        kept += stays
    for slot in life.roster[: tally.pop]:
        life.creatures[slot].row = rows[life.creatures[slot].row].depth
    place = 0
    for number in range(len(rows)):
        if rows[number].depth == place:
            rows[place] = rows[number]
            place += 1
    tally.pedigree_rows = kept


@inline
def _is_kept(row: Record, whole: int) -> bool:
    """The gaps double with the depth, so a row once dropped would never be wanted again."""
    if row.depth <= whole or row.depth == _UNREACHED or row.parent_row == FORGOTTEN:
        return row.depth != _UNREACHED  # type: ignore[no-any-return]
    if whole == 0:
        return False
    gap = _FIRST_GAP
    while gap * whole * 2 < row.depth * _FIRST_GAP:
        gap *= 2
    return row.generation % gap == 0  # type: ignore[no-any-return]


@inline
def _count_kept(rows: Record, whole: int) -> int:
    count = 0
    for row in rows:
        count += _is_kept(row, whole)
    return count
