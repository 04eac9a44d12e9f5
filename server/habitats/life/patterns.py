"""Pattern files: RLE, plaintext, and Life 1.05 and 1.06. Each is measured before it is built."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ...common.errors import InputError, brief
from .kernels import LONGEST_RUN, OVERSIZED, STRAY, Array, read_runs, write_runs
from .rule import MAX_SIDE, Rule, parse_rule, without_annotations

MAX_TEXT = 32 * 2**20  # characters; the largest board's RLE is at most 17 million
_MOST_LINES = 100_000  # of a picture
_WRAPPED = 60  # characters; RLE is written in lines of up to 70

_COMMENT = re.compile(r"^[ \t]*+#.*", re.MULTILINE)
_RULE_COMMENT = re.compile(r"^[ \t]*+(?:#r[ \t](?![-\d \t]*$)|[#!][ \t]*+rule[ \t]*+[:= ])(.*)", re.MULTILINE | re.I)
_POSITION = re.compile(r"^#CXRLE.{0,100}?Pos=(-?\d{1,9}),(-?\d{1,9})", re.MULTILINE | re.I)
_HEADER = re.compile(r"\s*+(\w++[ \t]*+=.*)")
_KEYS = re.compile(r"(?:\w++\s*+=\s*+[^\s,]++(?:,\d++)?[\s,]*+)++")
_SIZE = re.compile(r"\b([xy])\s*=\s*(\d{1,15})", re.I | re.ASCII)
_HEADER_RULE = re.compile(r"rules?\s*[=:](.*?)(?=,\s*[a-z]\w*\s*=|,?\s*$)", re.I)
_OTHER_KEYS = re.compile(r"(?:[\s,]*+(?:[xy]\s*+=\s*+-?\d++(?![^\s,])|(?![xy]\b)\w++\s*+=[^,$!]*+))*+[\s,]*+", re.I)
_RULE_REMARK = re.compile(r"^[ \t]*+#[cd][ \t]++rule[ \t:=]++([bs]?\d*+/[bs]?\d*+)[ \t]*+$", re.MULTILINE | re.I)
_HASHES = re.compile(r"\s*+(?:[#.]++[ \t]*+(?:\n\s*+|$))++")
_PAIRS = re.compile(r"\s*+(?:[-+]?\d{1,15}+[ \t]++[-+]?\d{1,15}+[ \t]*+(?:\n\s*+|$))*+", re.ASCII)
_PICTURE = re.compile(r"[.*oO \t\n]*+")
_BLOCK = re.compile(r"#p(?:\s+([-+]?\d{1,15})\s+([-+]?\d{1,15}))?", re.I)
_OTHER_FORMATS = {"[m2]": "Golly's macrocell", "#mcell": "MCell", "pk\x03\x04": "zip"}
_ODD_ARE_ALIVE = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWX", "ob" * 12)
_FORMATS = "RLE, .cells, Life 1.05 and Life 1.06"


@dataclass(frozen=True)
class Pattern:
    cells: Array  # rows of 0 and 1
    rule: Rule | None = None  # if it names one
    grid: str = ""  # its rule's suffix, such as T100,80
    position: tuple[int, int] | None = None  # of its corner, from the middle of that grid
    annotated: bool = False  # whether its rule has further states, which only mark cells: the odd ones are alive


def parse_pattern(text: str) -> Pattern:
    if len(text) > MAX_TEXT:
        raise oversized_file()
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").rstrip("\x1a")
    opening = text[:4096].lstrip().lower()
    for magic, name in _OTHER_FORMATS.items():
        if opening.startswith(magic):
            raise InputError(f"This is a file in {name} format; the formats read here are {_FORMATS}.")
    if _HASHES.fullmatch(text):  # as `drawing` shows cells
        text = text.replace("#", "O")
    comment, body = _RULE_COMMENT.search(text) or _RULE_REMARK.search(text), _COMMENT.sub("", text)
    if header := _HEADER.match(body):
        return _with_header(text, header[1], body[header.end() :], comment[1] if comment else "")
    pattern = _named(comment[1] if comment else "")
    if body.strip() in ("", "x"):  # or cut off at the first letter of its header
        raise InputError(f"The pattern is empty; give it in one of {_FORMATS}, such as bob$2bo$3o! for a glider.")
    if opening.startswith("#life 1.06") or _PAIRS.fullmatch(body):
        return replace(pattern, cells=_read_pairs(body))
    rows = re.sub(r"(?m)^[ \t]*+!.*", "", body)
    if opening.startswith(("!", "#life 1.05")) or _PICTURE.fullmatch(rows):
        return replace(pattern, cells=_read_picture(text))
    runs = body.partition("!")[0]
    if re.search("[c-nq-z]", runs) and (re.search(r"[a-z] [a-z]", runs) or not re.search(r"[$\d]", runs)):
        raise InputError(f"This is not a pattern in any of {_FORMATS}: it begins {brief(body.strip()[:40])}.")
    return _with_runs(pattern, runs)


def to_rle(cells: Array, rule: str) -> str:
    text = np.empty((cells.size + len(cells)) * 17 // 16 + 1, np.uint8)
    runs = text[: write_runs(np.ascontiguousarray(cells), text)].tobytes().decode()
    return f"x = {cells.shape[1]}, y = {cells.shape[0]}, rule = {rule}\n{runs}!\n"


def oversized_file() -> InputError:
    return InputError(f"The pattern is oversized: the limit is {MAX_TEXT // 2**20} MiB of text.")


def _oversized(width: int, height: int) -> InputError:
    size = "at least " * (max(width, height) >= LONGEST_RUN) + f"{width:,}×{height:,}"
    return InputError(f"The pattern is oversized: it is {size} cells, and the largest board is {MAX_SIDE}×{MAX_SIDE}.")


def _named(rule: str) -> Pattern:
    """With no cells yet, so that a rule is refused before they are read."""
    name, _, grid = rule.strip().partition(":")
    plain = parse_rule(name) if name else None
    return Pattern(np.zeros((0, 0), np.uint8), plain, grid.strip()[:40], annotated=bool(without_annotations(name)))


def _with_header(text: str, header: str, runs: str, rule: str) -> Pattern:
    """A header's sizes are often wrong, so they count only as a sign that a file with no final ! was cut short."""
    if "$" in header or "!" in header:  # pasted without its line breaks
        keys = _KEYS.match(header)
        end = keys.end() if keys else 0
        header, runs = header[:end], header[end:] + runs
    named = _HEADER_RULE.search(header[:1000])
    others = header.replace(named[0], "") if named else header
    if (read := _OTHER_KEYS.match(others)) and read.end() < len(others):
        rest = brief(others[read.end() :][:40])
        raise InputError(f"The pattern's header cannot be read from {rest}; it goes x = 3, y = 3, rule = B3/S23.")
    pattern, position = _named(named[1] if named else rule), _POSITION.search(text)
    corner = (int(position[1]), int(position[2])) if position else None
    drawn = _PICTURE.fullmatch(runs) and re.search("[.*O]", runs)  # a picture under an RLE header
    if drawn:
        return replace(pattern, cells=_read_picture(runs.removeprefix("\n")), position=corner)
    pattern = _with_runs(pattern, runs.partition("!")[0])
    sizes = {axis.lower(): int(size) for axis, size in _SIZE.findall(header[:1000])}
    if "!" not in runs and not _is_whole(pattern.cells, runs, sizes.get("x", 0), sizes.get("y", 1)):
        raise InputError(
            "The pattern seems cut short: it stops within its header's size. If it is whole, end it with !."
        )
    return replace(pattern, position=corner)


def _is_whole(cells: Array, runs: str, width: int, height: int) -> bool:
    """It fills its header's size, and ends at the last cell or with a line that was not wrapped."""
    if len(cells) < height or cells.shape[1] < width or not cells[-1:].any():
        return False
    last_row = "".join(runs[-4 * MAX_SIDE :].rpartition("$")[2].split())
    reach = sum(int(count or 1) for count in re.findall(r"(\d{0,9})[p-y]?\D", last_row))
    written = runs.rstrip()
    return reach >= width or ("\n" in runs[len(written) :] and len(written.rpartition("\n")[2]) < _WRAPPED)


def _with_runs(pattern: Pattern, runs: str) -> Pattern:
    if not pattern.annotated:
        return replace(pattern, cells=_read_rle(runs))
    states = "".join(runs.split()).replace("pA", "o").replace("pB", "b")  # 25 and 26, the last of LifeSuper's
    if stray := re.search("[p-y][A-X]", states):
        raise InputError(f"The pattern has cells of state {stray[0]}, which neither LifeHistory nor LifeSuper has.")
    if "F" in states:
        raise InputError(
            "The pattern has boundary cells (state 6), which kill what touches them, and only two states run here."
            " To run it without them, replace each F with a full stop."
        )
    return replace(pattern, cells=_read_rle(states.translate(_ODD_ARE_ALIVE)))


def _read_rle(runs: str) -> Array:
    if stray := re.search(r"[^0-9a-zA-X.$*\s]", runs):
        raise InputError(f"The pattern's RLE has {stray[0]!r} among its cells; it takes counts, b, o, $ and a final !.")
    letters = runs.encode("ascii", "ignore").translate(None, b" \t\n\v\f\x1c\x1d\x1e\x1f")
    if b"O" in letters and not re.search(b"[AC-NP-Xa-z]", letters):
        letters = letters.lower()  # two-state RLE in capitals
    if state := re.search(b"[p-y]A|[B-X]", letters):
        raise InputError(
            f"The pattern is multi-state (it has cells of state {state[0].decode()}); only two states run here."
        )
    if sum(letter in letters for letter in b"acdefghijklmnpqrstuvw") > 2:  # any letter is a live cell, but not so many
        word = re.search("[ac-np-w][a-z]*", runs)
        raise InputError(
            f"The pattern has words among its cells, such as {brief(word and word[0])}; begin a comment with #."
        )
    others = b"A*acdefghijklmnpqrstuvwxyz"
    text = np.frombuffer(letters.translate(bytes.maketrans(b"." + others, b"b" + b"o" * len(others))), np.uint8)
    ending, width, height = read_runs(text, MAX_SIDE, np.zeros((0, 0), np.uint8))
    if ending == OVERSIZED:
        raise _oversized(width, height)
    if ending == STRAY:
        raise InputError("The pattern's RLE ends in a count with no cell after it; is it cut short?")
    cells = np.zeros((height, width), np.uint8)
    read_runs(text, MAX_SIDE, cells)
    return cells


def _read_pairs(body: str) -> Array:
    if (sound := _PAIRS.match(body)) and sound.end() < len(body):
        line = body[sound.end() : sound.end() + 40].partition("\n")[0]
        raise InputError(f"A line of Life 1.06 is two whole numbers, x and y, not {brief(line)}.")
    places = np.fromstring(body, np.int64, sep=" ").reshape(-1, 2)
    places -= places.min(axis=0)
    if places.max() >= MAX_SIDE:
        raise _oversized(*(places.max(axis=0) + 1).tolist())
    cells = np.zeros(places.max(axis=0)[::-1] + 1, np.uint8)
    cells[places[:, 1], places[:, 0]] = 1
    return cells


def _read_picture(text: str) -> Array:
    """Plaintext is one block of rows; Life 1.05 has a block after each #P."""
    if (text := text.rstrip()).count("\n") > _MOST_LINES:
        raise InputError(f"The pattern is oversized: a picture may have {_MOST_LINES:,} lines.")
    lines = [(line, line.lstrip().startswith(("#", "!"))) for line in text.split("\n")]
    dotted = any("." in line for line, comment in lines if not comment)  # if not, spaces are the dead cells
    rows = [(0, 0, "")]
    x = y = 0
    for number, (line, comment) in enumerate(lines, 1):
        row = line.strip() if dotted or comment else line.rstrip().replace(" ", ".")
        if block := _BLOCK.fullmatch(row):
            x, y = int(block[1] or 0), int(block[2] or 0)
            rows = rows if len(rows) > 1 else [(x, y, "")]
        elif row[:3].lower() == "#p " or (not comment and row.strip(".*oO")):
            raise InputError(f"Line {number} of the pattern, {brief(line)}, is not a row of . and O or *, or #P x y.")
        elif not comment:
            rows += [(x, y, row)] if row else []
            y += 1
    left, top = min(x for x, _, _ in rows), min(y for _, y, _ in rows)
    width, height = max(x + len(row) for x, _, row in rows) - left, max(y for _, y, _ in rows) + 1 - top
    if max(width, height) > MAX_SIDE:
        raise _oversized(width, height)
    cells = np.zeros((height, width), np.uint8)
    for x, y, row in rows:
        cells[y - top, x - left : x - left + len(row)] |= np.frombuffer(row.encode(), np.uint8) != ord(".")
    return cells
