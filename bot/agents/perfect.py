"""`perfect`: the match book, then the exact solver, then traps where the game is not won."""

from __future__ import annotations

from typing import TYPE_CHECKING

import openings
from bot.agents.allowance import Allowance
from bot.agents.base import Agent, Setup
from bot.engine import MAX_TABLE_MB, Engine
from bot.errors import BookError
from bot.limits import Limit
from bot.result import Result

if TYPE_CHECKING:
    from collections.abc import Sequence

    from bot.agents.options import Options
    from bot.board import Board

# What traps may spend on a move that has no limit of any kind.
_UNLIMITED_TRAP_NODES = 2_000_000
# Longest resistance only breaks ties between traps, so it gets little of their allowance.
_RESISTANCE_SHARE = 0.1


class PerfectAgent(Agent):
    """Never gives away a result that it has the time to prove."""

    def __init__(self, options: Options, setup: Setup) -> None:
        self._setup = setup
        self._traps = options.choice("traps", "on", "off") == "on"
        self._trap_nodes = options.integer("trap_nodes", 1, 1 << 60)
        self._table_mb = options.integer("table_mb", 1, MAX_TABLE_MB) or 64
        self._first_perfect_disc = options.integer("from", 0, 400) or 0
        self._novice = _create_novice(options, setup) if self._first_perfect_disc else None
        self._engine = Engine(self._table_mb, setup.threads)
        self._own_book: openings.MatchBook | None = None
        self._book_failures: set[tuple[int, int]] = set()
        self._warnings: set[str] = set()

    def kernel_name(self, board: Board) -> str:
        return self._engine.kernel_name(board)

    def _choose(self, board: Board, limit: Limit, history: Sequence[int] | None) -> Result:
        if self._novice is not None and board.discs + 1 < self._first_perfect_disc:
            return self._novice.choose(board, limit, history)
        allowance = Allowance(limit)
        try:
            return allowance.finish(self._decide(board, allowance, history))
        except BookError as error:
            self._warn_once(error)
            self._engine = Engine(self._table_mb, self._setup.threads, book=False)
        return allowance.finish(self._decide(board, allowance, history))

    def _decide(self, board: Board, allowance: Allowance, history: Sequence[int] | None) -> Result:
        result = self._look_up(board, history)
        if result is not None:
            # A book move is already the best trap; only `traps=off` has anything left to find.
            if self._traps or result.outcome != -1:
                return result
            return self._refine(board, result, allowance, allowance.optional_limit())
        result = allowance.count(self._engine.choose(board, allowance.limit(), weak=self._traps))
        if not self._traps or result.outcome is None:
            return result
        if result.outcome > 0 or self.kernel_name(board) == "python":
            return self._refine(board, result, allowance, allowance.optional_limit())
        return self._set_trap(board, result, allowance)

    def _refine(self, board: Board, result: Result, allowance: Allowance, limit: Limit) -> Result:
        """Look for the fastest win or the longest resistance, and keep `result` if that fails."""
        if result.kind == "exact" and result.outcome != -1:
            return result
        refined = allowance.count(self._engine.choose(board, limit))
        return refined if refined.outcome == result.outcome else result

    def _set_trap(self, board: Board, result: Result, allowance: Allowance) -> Result:
        limit = allowance.optional_limit()
        if limit.seconds is not None and limit.seconds <= 0:
            return result
        from bot.agents.traps import search_traps  # most first replies do without it

        most_nodes = self._trap_nodes or (_UNLIMITED_TRAP_NODES if limit == Limit() else None)
        result = self._refine(
            board, result, allowance, allowance.optional_limit(_RESISTANCE_SHARE, most_nodes)
        )
        assert result.column is not None
        others = [column for column in board.safe_moves if column != result.column]
        others.sort(key=lambda column: abs(2 * column + 1 - board.width))
        column, nodes = search_traps(
            self._engine, board, [result.column, *others], allowance.optional_limit(1, most_nodes)
        )
        allowance.nodes += nodes
        return result._replace(column=column)

    def _look_up(self, board: Board, history: Sequence[int] | None) -> Result | None:
        """The match book's move, if it has one, whose proven bounds also seed the table."""
        size = board.width, board.height
        if size in self._book_failures:
            return None
        try:
            book = self._book_for(*size)
            entry = None if book is None else book.lookup(board.mover, board.occupied, history)
        except openings.BookFileError as error:
            self._book_failures.add(size)
            self._warn_once(error)
            return None
        if entry is None or entry.column not in board.legal_moves:
            return None
        column, lower, upper = entry
        self._engine.seed(board, lower, upper)
        kind = "exact" if lower == upper else "bound"
        return Result(column, lower if lower > 0 else upper, lower, upper, kind, "book", 0, 0.0)

    def _book_for(self, width: int, height: int) -> openings.MatchBook | None:
        if self._setup.book is None:
            return openings.default_book(width, height)
        if self._own_book is None:
            self._own_book = openings.load_book(self._setup.book)
        self._own_book.check_size(width, height)
        return self._own_book

    def _warn_once(self, error: Exception) -> None:
        if str(error) not in self._warnings:
            self._warnings.add(str(error))
            self._setup.warn(f"{error}; playing on by search")


def _create_novice(options: Options, setup: Setup) -> Agent:
    """Who plays before the disc that `from` names. It reads its own options from the spec."""
    from bot.agents.alphabeta import AlphaBetaAgent

    return AlphaBetaAgent(options, setup)
