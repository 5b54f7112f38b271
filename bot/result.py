"""What a search found, and how sure it is."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from bot.board import Board


class Result(NamedTuple):
    """A score for the side to move, and the column chosen, if one was asked for.

    `lower <= true score <= upper` is always proven. `kind` says what `score` is:

    - "exact": the true score;
    - "bound": the winner is known, and `score` is the proven bound nearest to 0;
    - "estimate": a heuristic value in other units, above 0 if the side to move stands better.

    `source` is "book", "proof" or "estimate".
    """

    column: int | None
    score: int
    lower: int
    upper: int
    kind: str
    source: str
    nodes: int
    seconds: float

    @property
    def outcome(self) -> int | None:
        """1, 0 or -1 for a proven win, draw or loss, else None."""
        return outcome_of(self.lower, self.upper)


def outcome_of(lower: int, upper: int) -> int | None:
    if lower > 0:
        return 1
    if upper < 0:
        return -1
    return 0 if lower == upper else None


def score_range(board: Board) -> tuple[int, int]:
    """The scores of losing on the next move and of winning on this one."""
    return -(board.empty_cells // 2), (board.empty_cells + 1) // 2


def moves_to_end(board: Board, score: int) -> int:
    """The N of "wins in N": how many more discs the winner plays. 0 for a draw."""
    worst, best = score_range(board)
    if score == 0:
        return 0
    return best - score + 1 if score > 0 else score - worst + 1
