"""A position and its mirror image as one."""

from __future__ import annotations

from bot.board import Board
from openings.values import position_key


def key_of(board: Board) -> int:
    return position_key(board.mover, board.occupied, board.width, board.height)


def folded(board: Board) -> Board:
    """Return the one of a position and its mirror image that stands for both."""
    return min(board, board.mirror(), key=lambda image: (image.occupied, image.mover))


def column_on(image: Board, board: Board, column: int) -> int:
    """Carry a move on `board` over to `image`, which is that board or its mirror image."""
    return column if image == board else board.width - 1 - column
