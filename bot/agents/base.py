"""The interface that every agent offers."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

from bot.agents.allowance import least
from bot.errors import IllegalError
from bot.limits import Limit
from bot.result import Result, score_range

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from bot.agents.options import Options
    from bot.board import Board

# Kept back from a hard limit, for a search to unwind.
_RETURN_SECONDS = 0.002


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
    lower, upper = score_range(board)
    return Result(column, value, lower, upper, "estimate", "estimate", nodes, seconds)


def search_seconds(limit: Limit, aim: float | None, started: float) -> float | None:
    """How long a search may run from now, if the move began at `started`.

    An agent that plays by time has an `aim`, and also keeps to the soft limit. One that has a
    fixed amount of work to do may use all of the hard limit.
    """
    hard = None if limit.seconds is None else limit.seconds - _RETURN_SECONDS
    end = hard if aim is None else least(hard, aim, limit.soft_seconds)
    return None if end is None else end - (time.monotonic() - started)


def _warn_on_stderr(message: str) -> None:
    print(f"fourcast: {message}", file=sys.stderr)
