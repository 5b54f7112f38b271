"""Positions up to mirroring: naming them, listing them and putting neighbours together."""

from __future__ import annotations

from math import comb

from bot.board import Board
from bot.errors import UnsupportedError
from openings.values import position_key

MAX_POSITIONS = 2_000_000


def key_of(board: Board) -> int:
    return position_key(board.mover, board.occupied, board.width, board.height)


def folded(board: Board) -> Board:
    """Return the one of a position and its mirror image that stands for both."""
    return min(board, board.mirror(), key=lambda image: (image.occupied, image.mover))


def column_on(image: Board, board: Board, column: int) -> int:
    """Carry a move on `board` over to `image`, which is that board or its mirror image."""
    return column if image == board else board.width - 1 - column


def levels(width: int, height: int, max_discs: int) -> list[list[Board]]:
    """List the unfinished positions, folded, by their number of discs. No level is empty."""
    if _most_positions(width, height, max_discs) > MAX_POSITIONS:
        raise UnsupportedError(
            f"{width}x{height} may have more than {MAX_POSITIONS:,} positions of up to "
            f"{max_discs} discs, which is the limit of a value table; lower --max-plies"
        )
    found = [[Board((), width, height)]]
    while len(found) <= max_discs:
        children = {board.play(column) for board in found[-1] for column in board.legal_moves}
        level = {folded(child) for child in children if not child.is_over}
        if not level:
            break
        found.append(sorted(level, key=_neighbourhood, reverse=True))
    return found


def _most_positions(width: int, height: int, max_discs: int) -> int:
    """Count column heights times colourings, halved for mirrors: a close estimate from above."""
    shapes = [1]
    for _ in range(width):
        counts = range(len(shapes) + height)
        shapes = [sum(shapes[max(0, discs - height) : discs + 1]) for discs in counts]
    return sum(n * comb(discs, discs // 2) for discs, n in enumerate(shapes[: max_discs + 1])) // 2


def _neighbourhood(board: Board) -> list[tuple[int, int]]:
    """Sort by the edge columns first.

    A search fills the centre early, so positions that differ only there meet in the table.
    Taking the fullest edges first needed the fewest nodes of the orders tried.
    """
    stride = board.height + 1
    mask = (1 << stride) - 1
    columns = sorted(range(board.width), key=lambda column: -abs(2 * column - board.width + 1))
    return [
        (board.occupied >> column * stride & mask, board.mover >> column * stride & mask)
        for column in columns
    ]
