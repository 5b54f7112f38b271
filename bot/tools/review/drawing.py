"""A board for the terminal, in colour where that is welcome."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from bot.board import Board

_STYLES = {"red": "1;31", "yellow": "1;33", "blue": "34"}


def wants_colour() -> bool:
    """Whether stdout is a terminal that shows colour, and NO_COLOR does not forbid it."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return not plain and sys.stdout.isatty()


def paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour else text


def draw_board(board: Board, colour: bool, moves: Sequence[int] = ()) -> str:
    """The board, with ( ) round the last of `moves` or [ ] round the winning ones."""
    frames = dict.fromkeys(board.winning_cells, "[{}]")
    if moves:
        frames.setdefault((moves[-1], board.heights[moves[-1]] - 1), "({})")
    discs = (".", paint("X", "red", colour), paint("O", "yellow", colour))
    wall = paint("|", "blue", colour)
    lines = []
    for depth, cells in enumerate(board.grid(), 1):
        row = board.height - depth
        shown = (frames.get((c, row), " {} ").format(discs[cell]) for c, cell in enumerate(cells))
        lines.append(f"{wall}{''.join(shown)}{wall}")
    lines.append(paint(f"+{'---' * board.width}+", "blue", colour))
    lines.append("".join(f"{column + 1:3}" for column in range(board.width)))
    return "\n".join(lines)
