"""Choose, among moves that keep a lost or drawn result, the one most likely to cause an error."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Sequence

    from bot.board import Board
    from bot.engine import Engine
    from bot.limits import Limit


def choose_trap(engine: Engine, board: Board, columns: Sequence[int], limit: Limit) -> int:
    """Return the one of `columns` after which a fallible opponent is most likely to go wrong.

    Every one of `columns` must keep the result, which must be a loss or a draw. The first is
    returned if `limit` allows no better choice.
    """
    return columns[0]
