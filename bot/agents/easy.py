"""`easy`: win, else block, else random."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.agents.random import RandomAgent

if TYPE_CHECKING:
    from collections.abc import Sequence

    from bot.board import Board


class EasyAgent(RandomAgent):
    """Sees the fours that can be made now, and nothing further."""

    def _candidates(self, board: Board) -> Sequence[int]:
        return board.winning_moves or _blocks(board) or board.legal_moves


def _blocks(board: Board) -> list[int]:
    """The columns in which the opponent would win if it were their turn."""
    return [
        column
        for column in board.legal_moves
        if any(
            column in board.play(other).winning_moves
            for other in board.legal_moves
            if other != column
        )
    ]
