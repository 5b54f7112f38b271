"""The library's front door: a board and a limit in, a result out."""

from __future__ import annotations

import threading
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, cast

import openings
from bot.engine.allowance import Allowance
from bot.engine.checks import check_board, checked_limit
from bot.engine.choice import Choice, best_line
from bot.engine.columns import score_all_columns
from bot.engine.inquiry import Inquiry
from bot.engine.searches import Searches
from bot.engine.shortcuts import LATE_CELLS, late_columns, stored_columns
from bot.errors import BookError, IllegalError, UnsupportedError, is_whole
from bot.result import score_range

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from bot.board import Board
    from bot.engine.prover import Prover
    from bot.limits import Limit
    from bot.result import Result
    from bot.tools.grids import Batch, Grids, Scores
    from engine_ext.interfaces import CompiledKernel

MAX_THREADS = 64
MAX_TABLE_MB = 1 << 20


class Engine:
    """Solves positions and chooses moves, on boards of any size.

    It keeps what it proves in a table of `table_mb` megabytes, until the board size changes.
    `threads` search each position together. With `book`, early positions come from the value
    table. Calls from several threads run side by side on the one table, each within its own limit.
    """

    def __init__(self, table_mb: int = 64, threads: int = 1, book: bool = True) -> None:
        if not is_whole(table_mb) or not 1 <= table_mb <= MAX_TABLE_MB:
            raise UnsupportedError(f"the table takes 1 to {MAX_TABLE_MB} MB, not {table_mb!r}")
        if not is_whole(threads) or not 1 <= threads <= MAX_THREADS:
            raise UnsupportedError(f"threads must be from 1 to {MAX_THREADS}, not {threads!r}")
        self._table_mb = int(table_mb)
        self._threads = int(threads)
        self._book = book
        self._lock = threading.RLock()
        self._searches: Searches | None = None
        self._values: dict[tuple[int, int], openings.ValueTable | None] = {}
        self._inquiries: dict[Inquiry, Board] = {}
        self._batches: list[Batch] = []
        self._interrupted: Result | None = None

    def __reduce__(self) -> tuple[type[Engine], tuple[int, int, bool]]:
        return type(self), (self._table_mb, self._threads, self._book)

    def solve(self, board: Board, limit: Limit | None = None, weak: bool = False) -> Result:
        """Score a position; with `weak`, only as far as win, draw or loss."""
        with self._inquiry(board, limit) as inquiry:
            return inquiry.solve(board, weak)

    def score_columns(
        self, board: Board, limit: Limit | None = None, weak: bool = False
    ) -> dict[int, Result]:
        """Score every legal move, for the side that plays it. The limit covers them all."""
        check_board(board)
        if limit is None and not board.is_over:
            results = self._shortcut(board, weak)
            if results is not None:
                return results
        with self._inquiry(board, limit) as inquiry:
            return score_all_columns(inquiry, board, weak)

    def score_grids(
        self,
        grids: Grids,
        weak: bool = False,
        limit: Limit | None = None,
        progress: Callable[[int], object] | None = None,
    ) -> Scores:
        """Score every column of an (N, height, width) array of 0, 1 and 2, top row first.

        The (N, width) result is masked where a column is full, the game is over or the limit, which
        covers them all, ran out. `progress` is told how many more positions are done.
        """
        from bot.tools.grids import Batch  # A match never loads NumPy.

        batch = Batch(grids, weak, checked_limit(limit), progress)
        with self._lock:
            searches = self._searches_for(batch.empty_board)
            self._batches.append(batch)
        try:
            if not searches.root.compiled:
                return batch.score_in_python(self)
            with ExitStack() as lent:
                kernels = [lent.enter_context(searches.fork()) for _ in range(self._threads)]
                values = self._values_for(batch.empty_board)
                return batch.score_natively(cast("list[CompiledKernel]", kernels), values)
        except openings.BookFileError as error:
            raise BookError(str(error)) from None
        finally:
            with self._lock:
                self._batches.remove(batch)

    def choose(self, board: Board, limit: Limit | None = None, weak: bool = False) -> Result:
        """Choose a move that keeps the result; unless `weak`, the fastest win or longest defence.

        If the limit ends the proof first, an estimate chooses among the moves not proven bad.
        """
        with self._inquiry(board, limit) as inquiry:
            return Choice(inquiry, board).choose(weak)

    def principal_variation(self, board: Board, limit: Limit | None = None) -> list[int]:
        """Best play for both sides to the end of the game, or as far as the limit proves it."""
        with self._inquiry(board, limit) as inquiry:
            return best_line(inquiry, board)

    @contextmanager
    def prover(self, board: Board, limit: Limit | None = None) -> Iterator[Prover]:
        """Ask many questions about boards of this size, as optional work within one limit."""
        with self._inquiry(board, limit) as inquiry:
            inquiry.allow_proofs(soft=True)
            yield inquiry

    def seed(self, board: Board, lower: int, upper: int) -> None:
        """Put bounds that were proven elsewhere into the table. Wrong ones corrupt results."""
        check_board(board)
        if not (is_whole(lower) and is_whole(upper)):
            raise UnsupportedError(f"bounds are whole numbers, not {lower!r} and {upper!r}")
        if lower > upper:
            raise UnsupportedError(f"the lower bound {lower} is above the upper bound {upper}")
        if board.is_over:
            return
        worst, best = score_range(board)
        if lower > best or upper < worst:
            raise UnsupportedError(f"the score is from {worst} to {best}, not {lower} to {upper}")
        with self._lock:
            kernel = self._searches_for(board).root
            kernel.seed(board.mover, board.occupied, max(int(lower), worst), min(int(upper), best))

    def clear(self) -> None:
        """Forget everything in the table."""
        with self._lock:
            if self._inquiries or self._batches:
                # Wiping a table could tear an entry that is being written, so they keep theirs.
                self._searches = None
            elif self._searches is not None:
                self._searches.clear()

    def stop(self) -> None:
        """Make the calls that are running on other threads return what they have."""
        with self._lock:
            for batch in self._batches:
                batch.stop()
            for inquiry in self._inquiries:
                inquiry.stop()

    def progress(self) -> Result | None:
        """What a call that is running on another thread has proven and spent so far.

        With none running it is None, or after Ctrl-C what the interrupted call had reached.
        """
        with self._lock:
            running = (inquiry.progress(board) for inquiry, board in self._inquiries.items())
            return next(running, self._interrupted)

    def kernel_name(self, board: Board) -> str:
        """Which build searches boards of this size."""
        check_board(board)
        with self._lock:
            return self._searches_for(board).root.name

    def is_compiled(self, board: Board) -> bool:
        """Whether native code searches boards of this size, and not the far slower Python."""
        check_board(board)
        with self._lock:
            return self._searches_for(board).root.compiled

    def _searches_for(self, board: Board) -> Searches:
        kept = self._searches
        if kept is None or kept.width != board.width or kept.height != board.height:
            kept = self._searches = None  # One table is freed before the next is made.
            settings = self._table_mb, self._threads, self._book
            kept = self._searches = Searches(board.width, board.height, *settings)
        return kept

    def _values_for(self, board: Board) -> openings.ValueTable | None:
        size = board.width, board.height
        if self._book and size not in self._values:
            self._values[size] = openings.default_values(*size)
        return self._values.get(size)

    def _shortcut(self, board: Board, weak: bool) -> dict[int, Result] | None:
        try:
            values = self._values_for(board)
            if values is not None and board.discs < values.max_discs:
                return stored_columns(values, board)
        except openings.BookFileError as error:
            raise BookError(str(error)) from None
        if board.empty_cells > LATE_CELLS:
            return None
        with self._lock:
            root = self._searches_for(board).root
            if not root.compiled:
                return None
            return late_columns(cast("CompiledKernel", root), board, weak)

    def _look_up(self, board: Board) -> int | None:
        values = self._values_for(board)
        return None if values is None else values.score(board.mover, board.occupied)

    @contextmanager
    def _inquiry(self, board: Board, limit: Limit | None) -> Iterator[Inquiry]:
        check_board(board)
        if board.is_over:
            raise IllegalError("the game is over")
        allowance = Allowance(checked_limit(limit))
        with ExitStack() as lent:
            with self._lock:
                searches = self._searches_for(board)
                kernel = lent.enter_context(searches.fork())
                lookahead, player = lent.enter_context(searches.estimator())
                inquiry = Inquiry(kernel, lookahead, self._look_up, allowance, player)
                self._inquiries[inquiry] = board
                self._interrupted = None
            try:
                yield inquiry
            except openings.BookFileError as error:
                raise BookError(str(error)) from None
            except KeyboardInterrupt:
                self._interrupted = inquiry.progress(board)
                raise
            finally:
                with self._lock:
                    del self._inquiries[inquiry]
