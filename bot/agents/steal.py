"""The opening under CodinGame's rule that the second player may take over the first disc."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.agents.steal_table import FIRST_DISC_PERCENT

if TYPE_CHECKING:
    from bot.board import Board

_EVEN_PERCENT = 50


def first_move(width: int, height: int) -> int | None:
    """The strongest first column that is not worth stealing, or None if the table has none."""
    percents = FIRST_DISC_PERCENT.get((width, height), ())
    modest = [column for column, percent in enumerate(percents) if percent <= _EVEN_PERCENT]
    return max(modest, key=percents.__getitem__, default=None)


def should_steal(board: Board) -> bool:
    """Whether the lone disc on `board` is known to favour its owner."""
    percents = FIRST_DISC_PERCENT.get((board.width, board.height))
    if percents is None or board.discs != 1:
        return False
    return percents[board.heights.index(1)] > _EVEN_PERCENT
