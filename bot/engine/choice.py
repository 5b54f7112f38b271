"""Choosing a move: by proof where the limit allows one, and else by estimate."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.result import outcome_of

if TYPE_CHECKING:
    from bot.board import Board
    from bot.engine.inquiry import Inquiry
    from bot.result import Result


def best_line(inquiry: Inquiry, board: Board) -> list[int]:
    inquiry.allow_proofs()
    line = []
    score, upper = inquiry.tighten(board, weak=False)
    while score == upper and not board.is_over:
        choice = Choice(inquiry, board)
        if not choice.settle(score):
            break
        line.append(choice.best_proven()[0])
        board = board.play(line[-1])
        score = upper = -score
        inquiry.learn(board, score, score)
    return line


class Choice:
    """The moves of one position."""

    def __init__(self, inquiry: Inquiry, board: Board) -> None:
        self._inquiry = inquiry
        self._board = board

    def choose(self, weak: bool) -> Result:
        inquiry, board = self._inquiry, self._board
        favourite = None
        if inquiry.has_player and not inquiry.allowance.is_endless():
            self._recall()
            if not self._is_decided():
                favourite = inquiry.play(board)
        else:
            inquiry.allow_proofs(inquiry.proof_share(board))
            self._improve(weak=True)
            if not self._is_decided():
                self._recall()
        if not self._is_decided():
            return self._guess(favourite)
        if not weak:
            inquiry.allow_proofs(soft=True)
            self._improve(weak=False)
        column, secured = self.best_proven()
        upper = inquiry.bounds(board)[1]
        if upper < 0 and secured < upper:
            # Lost, and the longest resistance is not proven: take the move furthest from refuted.
            columns = board.safe_moves or board.legal_moves
            if column not in columns or self._bounds_of(column)[1] < upper:
                column = max(columns, key=lambda column: self._bounds_of(column)[::-1])
        return self._result(column)

    def settle(self, target: int) -> bool:
        """Find a move that reaches `target`, or prove that none does. False if cut short."""
        for column in self._inquiry.order(self._board, target):
            reached = self._inquiry.reaches(self._board, column, target)
            if reached is None:
                return False
            if reached:
                break
        return True

    def best_proven(self) -> tuple[int, int]:
        """The column with the highest proven lower bound, and that bound."""
        columns = self._inquiry.order(self._board, self._inquiry.bounds(self._board)[0])
        column = max(columns, key=self._bounds_of)
        return column, self._bounds_of(column)[0]

    def _bounds_of(self, column: int) -> tuple[int, int]:
        return self._inquiry.move_bounds(self._board, column)

    def _gather(self) -> int:
        """Fold what is proven about the moves into their position, and return its upper bound."""
        moves = [self._bounds_of(column) for column in self._board.legal_moves]
        self._inquiry.learn(self._board, max(b[0] for b in moves), max(b[1] for b in moves))
        return self._inquiry.bounds(self._board)[1]

    def _improve(self, weak: bool) -> None:
        """Search until the best move, or with `weak` a move that keeps the result, is known."""
        while True:
            upper = self._gather()
            secured = self.best_proven()[1]
            if secured == upper or (weak and outcome_of(secured, upper) is not None):
                return
            if not self.settle(min(max(1, secured + 1), upper)):
                self._gather()
                return

    def _recall(self) -> None:
        """Take in what the table holds about moves whose turn never came. It costs no nodes."""
        self._inquiry.allow_proofs(most_nodes=0)
        self._inquiry.tighten(self._board, weak=True)
        for column in self._board.safe_moves:
            self._inquiry.reaches(self._board, column, 1)
            self._inquiry.reaches(self._board, column, 0)
        self._gather()

    def _is_decided(self) -> bool:
        return outcome_of(self.best_proven()[1], self._inquiry.bounds(self._board)[1]) is not None

    def _guess(self, favourite: tuple[int, int] | None) -> Result:
        """Choose by estimate among the moves that no other is proven to match or beat."""
        best, secured = self.best_proven()
        won = self._inquiry.bounds(self._board)[0] > 0
        floor = 1 if won or secured >= 0 else 0
        columns = [c for c in self._board.legal_moves if self._bounds_of(c)[1] >= floor]
        if secured >= 0 and not (won and len(columns) == 1):
            # A draw is in hand, so only a move that is known not to lose may replace it.
            columns = [c for c in columns if self._bounds_of(c)[0] >= 0] or [best]
        if favourite is None or favourite[0] not in columns:
            favourite = self._inquiry.estimate(self._board, columns)
        return self._result(*favourite)

    def _result(self, column: int, estimate: int = 0) -> Result:
        lower, upper = self._bounds_of(column)[0], self._inquiry.bounds(self._board)[1]
        return self._inquiry.result(column, lower, upper, estimate)
