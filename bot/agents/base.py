"""The interface that every agent offers."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from bot.errors import IllegalError
from bot.limits import Limit
from bot.result import Result

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from bot.agents.options import Options
    from bot.board import Board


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
        self.warn = warn or _warn_on_stderr


class Agent:
    """A player. It may keep state between moves, so use it for one game at a time."""

    def __init__(self, options: Options, setup: Setup) -> None:
        """Subclasses read their options here."""

    def choose(
        self, board: Board, limit: Limit | None = None, history: Sequence[int] | None = None
    ) -> Result:
        """Pick a legal column within `limit`. `history` is the columns played so far, if known."""
        if board.is_over:
            raise IllegalError("the game is over, so there is no move to choose")
        return self._choose(board, limit or Limit(), history)

    def new_game(self) -> None:
        """Forget what was learnt in the last game. Random choices carry on from the same seed."""

    def kernel_name(self, board: Board) -> str:
        """Name the code that does the thinking on this board."""
        return "python"

    def _choose(self, board: Board, limit: Limit, history: Sequence[int] | None) -> Result:
        raise NotImplementedError


def estimated(board: Board, column: int, value: int, nodes: int, seconds: float) -> Result:
    """A result that proves nothing: its bounds are the quickest loss and the quickest win."""
    lower, upper = -(board.empty_cells // 2), (board.empty_cells + 1) // 2
    return Result(column, value, lower, upper, "estimate", "estimate", nodes, seconds)


def shortest(*durations: float | None) -> float | None:
    """The least of the durations that are given, or None if none is."""
    return min((duration for duration in durations if duration is not None), default=None)


def _warn_on_stderr(message: str) -> None:
    print(f"fourcast: {message}", file=sys.stderr)
