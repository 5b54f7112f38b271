"""The library's front door: a board and a limit in, a result out."""

from __future__ import annotations

import threading
import time
from contextlib import contextmanager
from typing import TYPE_CHECKING

import engine_ext
import openings
from bot.board import Board
from bot.errors import BookError, IllegalError, ResourceError, UnsupportedError
from bot.inquiry import PROOF_SHARE, Inquiry
from bot.limits import Limit
from bot.result import outcome_of, score_range

if TYPE_CHECKING:
    from collections.abc import Iterator

    from bot.result import Result
    from engine_ext.kernel import Kernel
    from engine_ext.lookahead import Lookahead

MAX_THREADS = 64
MAX_TABLE_MB = 1 << 20
# No search reaches this many seconds or nodes, and unlike infinity it converts to any type.
_ENDLESS = 1 << 62


def _check_board(board: Board) -> None:
    if not isinstance(board, Board):
        raise UnsupportedError(f"expected a Board, not {board!r:.40}")


def _checked_limit(limit: Limit | None) -> Limit:
    if limit is None:
        return Limit()
    if not isinstance(limit, Limit):
        raise UnsupportedError(f"expected a Limit, such as Limit(seconds=1), not {limit!r:.40}")
    for name, amount in zip(limit._fields, limit):  # noqa: B905 (no strict= on Python 3.6)
        if amount is not None and (not isinstance(amount, (int, float)) or amount != amount):
            raise UnsupportedError(f"the limit's {name} must be a number, not {amount!r}")
    seconds, nodes, soft = (None if n is None else min(max(n, 0), _ENDLESS) for n in limit)
    return Limit(seconds, None if nodes is None else int(nodes), soft)


class Engine:
    """Solves positions and chooses moves, on boards of any size.

    It keeps what it proves in a table of `table_mb` megabytes, until the board size changes.
    `threads` search each position together. With `book`, early positions come from the value
    table. Calls from several threads run side by side on the one table, each within its own limit.
    """

    def __init__(self, table_mb: int = 64, threads: int = 1, book: bool = True) -> None:
        if not isinstance(table_mb, int) or not 1 <= table_mb <= MAX_TABLE_MB:
            raise UnsupportedError(f"the table takes 1 to {MAX_TABLE_MB} MB, not {table_mb!r}")
        if not isinstance(threads, int) or not 1 <= threads <= MAX_THREADS:
            raise UnsupportedError(f"threads must be from 1 to {MAX_THREADS}, not {threads!r}")
        self._table_mb = table_mb
        self._threads = threads
        self._book = book
        self._lock = threading.RLock()
        self._size = (0, 0)
        self._root: Kernel | None = None
        self._idle: list[tuple[Kernel, Lookahead]] = []
        self._running: list[Inquiry] = []

    def solve(self, board: Board, limit: Limit | None = None, weak: bool = False) -> Result:
        """Score a position; with `weak`, only as far as win, draw or loss."""
        with self._inquiry(board, limit) as inquiry:
            inquiry.allow_proofs()
            lower, upper = inquiry.narrow(board, weak=weak or limit not in (None, Limit()))
            if outcome_of(lower, upper) is None:
                value = inquiry.estimate(board, board.legal_moves, 1.0)[1]
                return inquiry.estimated(None, value, lower, upper)
            inquiry.allow_refinement()
            return inquiry.proven(None, *inquiry.narrow(board, weak))

    def score_columns(
        self, board: Board, limit: Limit | None = None, weak: bool = False
    ) -> dict[int, Result]:
        """Score every legal move, for the side that plays it. The limit covers them all."""
        with self._inquiry(board, limit) as inquiry:
            columns = board.legal_moves
            inquiry.allow_likely_proofs(board)
            unproven = [
                column
                for column in columns
                if outcome_of(*inquiry.narrow(board.play(column), weak=True)) is None
            ]
            results = {}
            for done, column in enumerate(unproven, 1):
                share = PROOF_SHARE + (1 - PROOF_SHARE) * done / len(unproven)
                value = inquiry.estimate(board, [column], share)[1]
                bounds = inquiry.move_bounds(board, column)
                results[column] = inquiry.estimated(column, value, *bounds)
            inquiry.allow_refinement()
            for column in columns:
                if column not in results:
                    lower, upper = inquiry.narrow(board.play(column), weak)
                    results[column] = inquiry.proven(column, -upper, -lower)
            return {column: results[column] for column in columns}

    def choose(self, board: Board, limit: Limit | None = None, weak: bool = False) -> Result:
        """Choose a move that keeps the result; unless `weak`, the fastest win or longest defence.

        If the limit ends the proof first, an estimate chooses among the moves not proven bad.
        """
        with self._inquiry(board, limit) as inquiry:
            return inquiry.choose(board, weak)

    def principal_variation(self, board: Board, limit: Limit | None = None) -> list[int]:
        """Best play for both sides to the end of the game, or as far as the limit proves it."""
        with self._inquiry(board, limit) as inquiry:
            return inquiry.best_line(board)

    def seed(self, board: Board, lower: int, upper: int) -> None:
        """Put bounds that were proven elsewhere into the table. Wrong ones corrupt results."""
        _check_board(board)
        if not (isinstance(lower, int) and isinstance(upper, int)):
            raise UnsupportedError(f"bounds are whole numbers, not {lower!r} and {upper!r}")
        if lower > upper:
            raise UnsupportedError(f"the lower bound {lower} is above the upper bound {upper}")
        if board.is_over:
            return
        worst, best = score_range(board)
        if lower > best or upper < worst:
            raise UnsupportedError(f"the score is from {worst} to {best}, not {lower} to {upper}")
        with self._lock:
            kernel = self._kernel_for(board)
            kernel.seed(board.mover, board.occupied, max(lower, worst), min(upper, best))

    def clear(self) -> None:
        """Forget everything in the table."""
        with self._lock:
            if self._running:
                # Wiping a table could tear an entry that is being written, so they keep theirs.
                self._root = None
            elif self._root is not None:
                self._root.clear()

    def stop(self) -> None:
        """Make the calls that are running on other threads return what they have."""
        with self._lock:
            for inquiry in self._running:
                inquiry.stop()

    def kernel_name(self, board: Board) -> str:
        """Which build searches boards of this size."""
        _check_board(board)
        with self._lock:
            return self._kernel_for(board).name

    def _kernel_for(self, board: Board) -> Kernel:
        size = board.width, board.height
        if self._root is None or size != self._size:
            self._root = None
            self._idle = []
            try:
                self._root = engine_ext.new_kernel(*size, self._table_mb, self._threads)
            except MemoryError:
                raise ResourceError(f"cannot allocate a table of {self._table_mb} MB") from None
            self._size = size
        return self._root

    def _look_up(self, board: Board) -> int | None:
        if not self._book:
            return None
        try:
            values = openings.default_values(board.width, board.height)
            return None if values is None else values.score(board.mover, board.occupied)
        except openings.BookFileError as error:
            raise BookError(str(error)) from None

    @contextmanager
    def _inquiry(self, board: Board, limit: Limit | None) -> Iterator[Inquiry]:
        started = time.monotonic()
        _check_board(board)
        if board.is_over:
            raise IllegalError("the game is over")
        limit = _checked_limit(limit)
        with self._lock:
            root = self._kernel_for(board)
            idle = self._idle
            searches = idle.pop() if idle else (root.fork(), engine_ext.new_lookahead(*self._size))
            inquiry = Inquiry(*searches, self._look_up, limit, started)
            self._running.append(inquiry)
        try:
            yield inquiry
        finally:
            with self._lock:
                self._running.remove(inquiry)
                idle.append(searches)
