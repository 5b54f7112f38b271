"""One question put to a kernel: its budget, and what has been proven about each column."""

from __future__ import annotations

import math
import time
from typing import TYPE_CHECKING

from bot.result import Result, outcome_of, score_range
from engine_ext.narrow import narrow_bounds

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from bot.board import Board
    from bot.limits import Limit
    from engine_ext.kernel import Kernel
    from engine_ext.lookahead import Lookahead

# The share of a limit that proofs may take; the rest is kept for an estimate in case they fail.
PROOF_SHARE = 0.8
# With this many empty cells a proof is a long shot, and the estimate gets most of the limit.
LONG_SHOT_CELLS = 46
LONG_SHOT_SHARE = 0.1
# The Python kernel proves about this many empty cells in a second, and one more in twice the time.
PYTHON_REACH_CELLS = 32
# Unwinding and building the result take a moment too.
RETURN_SECONDS = 0.001


class Inquiry:
    """The state of one call to an Engine. `look_up` gives a stored exact score, or None."""

    def __init__(
        self,
        kernel: Kernel,
        lookahead: Lookahead,
        look_up: Callable[[Board], int | None],
        limit: Limit,
        started: float,
    ) -> None:
        self._kernel = kernel
        self._lookahead = lookahead
        self._look_up = look_up
        self._limit = limit
        self._started = started
        self._nodes_before = kernel.nodes + lookahead.nodes
        self._bounds: dict[Board, tuple[int, int]] = {}
        self._stopped = False
        self._searched = False
        self._looked_up = False

    def stop(self) -> None:
        self._stopped = True
        self._kernel.stop()
        self._lookahead.stop()

    @property
    def nodes(self) -> int:
        return self._kernel.nodes + self._lookahead.nodes - self._nodes_before

    def _allow(self, search: Kernel | Lookahead, share: float, soft: bool = False) -> None:
        """Let a search run until this share of the whole limit is spent."""
        seconds, nodes, soft_seconds = self._limit
        if seconds is not None:
            seconds = seconds * share - RETURN_SECONDS
        if soft and soft_seconds is not None:
            seconds = soft_seconds if seconds is None else min(seconds, soft_seconds)
        search.set_limits(
            None if seconds is None else seconds - (time.monotonic() - self._started),
            None if nodes is None else int(nodes * share) - self.nodes,
        )
        if self._stopped:
            search.stop()

    def allow_proofs(self) -> None:
        """Start the search for win, draw or loss."""
        self._allow(self._kernel, PROOF_SHARE)

    def allow_likely_proofs(self, board: Board) -> None:
        """The same, but leave most of the limit to the estimate if a proof is a long shot."""
        long_shot = board.empty_cells >= LONG_SHOT_CELLS and board.width * board.height > 48
        if self._kernel.name == "python" and self._limit.seconds:
            reach = PYTHON_REACH_CELLS + math.log2(max(self._limit.seconds, 0.001))
            long_shot = board.empty_cells > reach
        self._allow(self._kernel, LONG_SHOT_SHARE if long_shot else PROOF_SHARE)

    def allow_refinement(self) -> None:
        """Start the search for exact scores, which is optional work."""
        self._allow(self._kernel, 1.0, soft=True)

    def bounds(self, board: Board) -> tuple[int, int]:
        """What is proven so far, for the side to move."""
        if board not in self._bounds:
            worst, best = score_range(board)
            if board.is_over:
                score: int | None = worst - 1 if board.winner else 0
            elif board.winning_moves:
                score = best
            elif not board.safe_moves:
                score = worst
            else:
                score = self._look_up(board)
                self._looked_up |= score is not None
            self._bounds[board] = (min(worst + 1, 0), best - 1) if score is None else (score, score)
        return self._bounds[board]

    def move_bounds(self, board: Board, column: int) -> tuple[int, int]:
        """What is proven about a move, for the side that plays it."""
        lower, upper = self.bounds(board.play(column))
        return -upper, -lower

    def narrow(self, board: Board, weak: bool) -> tuple[int, int]:
        lower, upper = self.bounds(board)
        if lower < upper:
            self._searched = True
            self._bounds[board] = narrow_bounds(
                self._kernel, board.mover, board.occupied, lower, upper, weak
            )
        return self._bounds[board]

    def reaches(self, board: Board, column: int, target: int) -> bool | None:
        """Whether a move scores at least `target`, or None if the limit ran out."""
        child = board.play(column)
        lower, upper = self.bounds(child)
        if lower <= -target < upper:
            self._searched = True
            bound = self._kernel.prove(child.mover, child.occupied, 1 - target)
            if bound is None:
                return None
            lower, upper = (bound, upper) if bound > -target else (lower, bound)
            self._bounds[child] = lower, upper
        return upper <= -target

    def _gather(self, board: Board) -> tuple[int, int]:
        """Fold what is proven about the moves into the bounds of their position."""
        lower, upper = self.bounds(board)
        moves = [self.move_bounds(board, column) for column in board.legal_moves]
        lower = max(lower, max(bounds[0] for bounds in moves))
        upper = min(upper, max(bounds[1] for bounds in moves))
        self._bounds[board] = lower, upper
        return lower, upper

    def _settle(self, board: Board, target: int) -> bool:
        """Find a move that reaches `target`, or prove that none does. False if cut short."""
        for column in self._kernel.order(board.mover, board.occupied, target):
            reached = self.reaches(board, column, target)
            if reached is None:
                return False
            if reached:
                break
        return True

    def _best_proven(self, board: Board) -> tuple[int, int]:
        """The column with the highest proven lower bound, and that bound."""
        columns = self._kernel.order(board.mover, board.occupied, self.bounds(board)[0])
        column = max(columns, key=lambda column: self.move_bounds(board, column))
        return column, self.move_bounds(board, column)[0]

    def _improve(self, board: Board, weak: bool) -> None:
        """Search until the best move, or with `weak` a move that keeps the result, is known."""
        while True:
            upper = self._gather(board)[1]
            secured = self._best_proven(board)[1]
            if secured == upper or (weak and outcome_of(secured, upper) is not None):
                return
            if not self._settle(board, min(max(1, secured + 1), upper)):
                self._gather(board)
                return

    def _recall(self, board: Board) -> None:
        """Take in what the table holds about moves whose turn never came. It costs no nodes."""
        self._kernel.stop()
        self.narrow(board, weak=True)
        for column in board.safe_moves:
            self.reaches(board, column, 1)
            self.reaches(board, column, 0)
        self._gather(board)

    def _is_decided(self, board: Board) -> bool:
        return outcome_of(self._best_proven(board)[1], self.bounds(board)[1]) is not None

    def choose(self, board: Board, weak: bool) -> Result:
        self.allow_likely_proofs(board)
        self._improve(board, weak=True)
        if not self._is_decided(board):
            self._recall(board)
            if not self._is_decided(board):
                return self._guess(board)
        if not weak:
            self.allow_refinement()
            self._improve(board, weak=False)
        column, secured = self._best_proven(board)
        upper = self.bounds(board)[1]
        if upper < 0 and secured < upper:
            # Lost, and the longest resistance is not proven: take the move furthest from refuted.
            columns = board.safe_moves or board.legal_moves
            if column not in columns or self.move_bounds(board, column)[1] < upper:
                column = max(columns, key=lambda column: self.move_bounds(board, column)[::-1])
        return self.proven(column, self.move_bounds(board, column)[0], upper)

    def best_line(self, board: Board) -> list[int]:
        self._allow(self._kernel, 1.0)
        line: list[int] = []
        score, upper = self.narrow(board, weak=False)
        while score == upper and not board.is_over and self._settle(board, score):
            line.append(self._best_proven(board)[0])
            board = board.play(line[-1])
            score = upper = -score
            self._bounds[board] = score, score
        return line

    def _guess(self, board: Board) -> Result:
        """Choose by estimate among the moves that no other is proven to match or beat."""
        best, secured = self._best_proven(board)
        won = self.bounds(board)[0] > 0
        floor = 1 if won or secured >= 0 else 0
        columns = [c for c in board.legal_moves if self.move_bounds(board, c)[1] >= floor]
        if secured >= 0 and not (won and len(columns) == 1):
            # A draw is in hand, so only a move that is known not to lose may replace it.
            columns = [c for c in columns if self.move_bounds(board, c)[0] >= 0] or [best]
        column, value = self.estimate(board, columns, 1.0)
        lower = self.move_bounds(board, column)[0]
        return self.estimated(column, value, lower, self.bounds(board)[1])

    def estimate(self, board: Board, columns: Sequence[int], share: float) -> tuple[int, int]:
        self._allow(self._lookahead, share)
        column, value, _ = self._lookahead.estimate(board.mover, board.occupied, list(columns))
        return column, value

    def proven(self, column: int | None, lower: int, upper: int) -> Result:
        kind = "exact" if lower == upper else "bound"
        source = "book" if self._looked_up and not self._searched else "proof"
        return self._result(column, lower if lower > 0 else upper, lower, upper, kind, source)

    def estimated(self, column: int | None, value: int, lower: int, upper: int) -> Result:
        return self._result(column, value, lower, upper, "estimate", "estimate")

    def _result(
        self, column: int | None, score: int, lower: int, upper: int, kind: str, source: str
    ) -> Result:
        seconds = time.monotonic() - self._started
        return Result(column, score, lower, upper, kind, source, self.nodes, seconds)
