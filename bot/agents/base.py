"""The interface that every agent offers."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from bot.agents.book import BookReader
from bot.engine.checks import check_board, checked_limit
from bot.errors import IllegalError
from bot.result import Result, result_of, score_range

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from bot.agents.options import Options
    from bot.board import Board
    from bot.limits import Limit


class Setup:
    """What the caller, rather than the spec, decides about an agent."""

    def __init__(
        self,
        seed: int | None,
        threads: int,
        book: str | None,
        warn: Callable[[str], object] | None,
    ) -> None:
        self.seed = seed
        self.threads = threads
        self.book = book
        self._warn = warn or _warn_on_stderr
        self._warnings: set[str] = set()

    def warn_once(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            self._warn(message)


class Agent:
    """A player. It may keep state between moves, so use it for one game at a time."""

    remake: Callable[[], Agent]  # set by `create_agent`

    def __init__(self, options: Options, setup: Setup) -> None:
        """Subclasses read their options here."""
        self.book = BookReader(None, setup.warn_once)  # every agent takes the steal from a book

    def __reduce__(self) -> tuple[Callable[[], Agent], tuple[()]]:
        """An agent pickles as its spec and seed, so a copy starts afresh."""
        return self.remake, ()

    def choose(
        self, board: Board, limit: Limit | None = None, history: Sequence[int] | None = None
    ) -> Result:
        """Pick a legal column within `limit`. `history` is the columns played so far, if known."""
        check_board(board)
        if board.is_over:
            raise IllegalError("the game is over, so there is no move to choose")
        return self._choose(board, checked_limit(limit), history)

    def opening_action(self, board: Board, may_steal: bool) -> int | None:
        """Under the steal rule, with one disc or none: a column, STEAL, or None to `choose`."""
        return self.book.opening_action(board, may_steal)

    def prepare(self, board: Board) -> None:
        """Load what boards of this size need, or raise if the agent cannot play on them."""

    def new_game(self) -> None:
        """Forget what was learnt in the last game. Random choices carry on from the same seed."""

    def kernel_name(self, board: Board) -> str:
        """Name the code that does the thinking on this board."""
        return "python"

    def _choose(self, board: Board, limit: Limit, history: Sequence[int] | None) -> Result:
        raise NotImplementedError


def estimated(board: Board, column: int, value: int, nodes: int, seconds: float) -> Result:
    """A result that proves nothing: its bounds are the quickest loss and the quickest win."""
    return result_of(column, *score_range(board), value, nodes=nodes, seconds=seconds)


def _warn_on_stderr(message: str) -> None:
    print(f"fourcast: {message}", file=sys.stderr)
