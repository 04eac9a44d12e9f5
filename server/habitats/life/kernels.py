"""Life's compiled loops. They stand in one file because numba's cache notices edits to no other.

A board is rows of 64-bit words, with cell x at bit x % 64 of word 1 + x // 64. A spare row above and below, and a
spare word at each end of a row, hold the far edge's cells, so one flat loop does a generation.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...native.jit import inline, instruction, kernel, phase

Array = NDArray[Any]
Word = np.uint64

POPULATION, BIRTHS, HASH = range(3)  # the columns of a trace
WHOLE, OVERSIZED, STRAY = range(3)  # how a reading of RLE ended
LONGEST_RUN = 10**12  # a larger count is read as this, so that no sum of them overflows

_ONE, _TOP, _HALF = Word(1), Word(63), Word(32)
_ODD, _ODDER = Word(0x9E3779B97F4A7C15), Word(0xBF58476D1CE4E5B9)
_ZERO, _NINE, _DEAD, _LIVE, _ROW, _BREAK = b"09bo$\n"
_LINE = 64  # characters, before the run that ends a line of RLE


@instruction
def _ones(_: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, args: builder.ctpop(args[0])


@inline
def _add(a: Word, b: Word, c: Word) -> tuple[Word, Word]:
    """64 one-bit sums at once: their ones, and their twos."""
    return a ^ b ^ c, (a & b) | (c & (a ^ b))


@inline
def _pick(selector: Word, if_set: Word, if_clear: Word) -> Word:
    return if_clear ^ (selector & (if_set ^ if_clear))


@inline
def _beside(words: Array, at: Word) -> tuple[Word, Word, Word]:
    """The western neighbours of a word's cells, the cells, and their eastern neighbours."""
    word = words[at]
    return word << _ONE | words[at - _ONE] >> _TOP, word, word >> _ONE | words[at + _ONE] << _TOP


@inline
def _fate(alive: Word, birth: int, survival: int, neighbours: int) -> Word:
    return _pick(alive, Word(-(survival >> neighbours & 1)), Word(-(birth >> neighbours & 1)))


@phase
def _wrap(words: Array, stride: int, width: int) -> None:
    last = len(words) - 2 * stride  # where the board's last row starts
    for row in range(stride, last + 1, stride):
        words[row] = words[row + 1 + (width - 1) // 64] << Word(63 - (width - 1) % 64)
        words[row + 1 + width // 64] |= (words[row + 1] & _ONE) << Word(width % 64)
    for column in range(stride):
        words[column], words[last + stride + column] = words[last + column], words[stride + column]


@phase
def _generation(now: Array, then: Array, inside: Array, stride: int, birth: int, survival: int, trace: Array) -> None:
    population = births = digest = Word(0)
    for index in range(stride + 1, len(now) - stride - 1):
        at = Word(index)  # unsigned, or numba's check for negative indices would stop the loop vectorising
        west, alive, east = _beside(now, at)
        above, above_twos = _add(*_beside(now, at - Word(stride)))
        below, below_twos = _add(*_beside(now, at + Word(stride)))
        ones, carry = _add(above, below, west ^ east)
        pairs, quads = _add(above_twos, below_twos, west & east)
        twos, fours, eights = pairs ^ carry, quads ^ (pairs & carry), quads & pairs & carry

        low = _pick(ones, _fate(alive, birth, survival, 1), _fate(alive, birth, survival, 0))
        low = _pick(twos, _pick(ones, _fate(alive, birth, survival, 3), _fate(alive, birth, survival, 2)), low)
        high = _pick(ones, _fate(alive, birth, survival, 5), _fate(alive, birth, survival, 4))
        high = _pick(twos, _pick(ones, _fate(alive, birth, survival, 7), _fate(alive, birth, survival, 6)), high)
        word = _pick(eights, _fate(alive, birth, survival, 8), _pick(fours, high, low)) & inside[at]

        then[at] = word
        population += _ones(word)
        births += _ones(word & ~alive)
        digest += _stirred(word, at)
    then[stride] = then[len(then) - stride - 1] = 0  # the spare words that the loop does not reach
    trace[POPULATION], trace[BIRTHS], trace[HASH] = population, births, digest


@inline
def _stirred(word: Word, at: Word) -> Word:
    mixed = (word ^ word >> _HALF) * _ODDER + at * _ODD
    mixed = (mixed ^ mixed >> _HALF) * _ODD
    return mixed ^ mixed >> _HALF


@kernel
def evolve(
    now: Array, then: Array, inside: Array, shape: tuple[int, int, int], rule: tuple[int, int], trace: Array
) -> None:
    """A generation for each row of `trace`. After an odd number of them, the board is in `then`."""
    stride, width, wraps = shape
    for generation in range(len(trace)):
        if wraps:
            _wrap(now, stride, width)
        _generation(now, then, inside, stride, rule[0], rule[1], trace[generation])
        now, then = then, now


@kernel
def fingerprint(words: Array, stride: int) -> Word:
    """The hash that `evolve` would have traced for this board."""
    digest = Word(0)
    for index in range(stride + 1, len(words) - stride - 1):
        digest += _stirred(words[index], Word(index))
    return digest


@kernel
def cluster(cells: Array, reach: int, wraps: bool, places: Array, ends: Array) -> int:
    """Empty `cells` into groups whose members are within `reach` of another, and return how many there are.

    Group n is the rows of `places` up to `ends[n]`. Its coordinates run on past an edge that it wraps round.
    """
    height, width = cells.shape
    groups = found = done = 0
    for first_y in range(height):
        for first_x in range(width):
            if not cells[first_y, first_x]:
                continue
            cells[first_y, first_x], places[found, 0], places[found, 1] = 0, first_x, first_y
            found += 1
            while done < found:
                for y in range(places[done, 1] - reach, places[done, 1] + reach + 1):
                    row = y if 0 <= y < height else y % height
                    for x in range(places[done, 0] - reach, places[done, 0] + reach + 1):
                        column = x if 0 <= x < width else x % width
                        if cells[row, column] and (wraps or (row == y and column == x)):
                            cells[row, column], places[found, 0], places[found, 1] = 0, x, y
                            found += 1
                done += 1
            ends[groups] = found
            groups += 1
    return groups


@kernel
def read_runs(text: Array, limit: int, cells: Array) -> tuple[int, int, int]:
    """Read RLE of digits, b, o and $, into `cells` unless that is empty. Returns how it ended, and its size.

    Blank margins are cut to `limit`. The size of an oversized pattern is as far as its live cells reach.
    """
    x = y = width = height = count = right = bottom = 0
    for character in text:
        if _ZERO <= character <= _NINE:
            count = min(10 * count + character - _ZERO, LONGEST_RUN)
            continue
        run, count = max(count, 1), 0
        if character == _ROW:
            x, y = 0, y + run
            continue
        if character == _LIVE:
            right, bottom = max(right, x + run), y + 1
            for column in range(x, x + run if cells.size else x):
                cells[y, column] = 1
        x += run
        width, height = max(width, min(x, limit)), min(y + 1, limit)
    if max(right, bottom) > limit:
        return OVERSIZED, right, bottom
    return STRAY if count else WHOLE, width, height


@inline
def _write_run(text: Array, end: int, line: int, run: int, tag: int) -> tuple[int, int]:
    if end - line >= _LINE:
        text[end] = _BREAK
        end = line = end + 1
    for power in (1000, 100, 10, 1):
        if run >= max(power, 2):
            text[end] = _ZERO + run // power % 10
            end += 1
    text[end] = tag
    return end + 1, line


@kernel
def write_runs(cells: Array, text: Array) -> int:
    """Returns the length written. No run takes more characters than it has cells, but for line breaks."""
    end = line = last_row = 0
    for y in range(cells.shape[0]):
        start = 0
        for x in range(1, cells.shape[1] + 1):
            if (cells[y, x] if x < cells.shape[1] else 0) != cells[y, start]:
                if y > last_row:
                    end, line = _write_run(text, end, line, y - last_row, _ROW)
                end, line = _write_run(text, end, line, x - start, _LIVE if cells[y, start] else _DEAD)
                start, last_row = x, y
    return end
