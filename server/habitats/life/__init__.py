"""The Game of Life: one board that people and agents share."""

from functools import partial
from io import BufferedIOBase

from ...live.habitat import Builder, Kind
from ...saves import Save
from .board import Board
from .commands import COMMANDS
from .frames import LifeEncoder
from .habitat import Life
from .saving import KIND, USUAL, board_for, from_save, read_pattern


def _opener(save: Save) -> Builder:
    return partial(Life, from_save(save))


def _importer(file: BufferedIOBase) -> Builder:
    return partial(Life, board_for(read_pattern(file)))


LIFE = Kind(
    KIND, COMMANDS, LifeEncoder, _opener, lambda: Life(Board(USUAL)), 15, starts_paused=True, importer=_importer
)
