"""How one move's time and nodes are divided among proofs, estimates and optional work."""

from __future__ import annotations

import math
import time
from typing import TYPE_CHECKING

from bot.limits import Limit

if TYPE_CHECKING:
    from bot.board import Board
    from bot.result import Result

# The share of a limit that proofs may take; the rest is kept for an estimate in case they fail.
PROOF_SHARE = 0.8
# With this many empty cells a proof is a long shot, and the estimate gets most of the limit.
_LONG_SHOT_CELLS = 46
_LONG_SHOT_SHARE = 0.1
# The Python kernel proves about this many empty cells in a second, and one more in twice the time.
_PYTHON_REACH_CELLS = 32
# Optional work ends well before the hard limit, even if no soft limit says so.
_OPTIONAL_SHARE = 0.9
# Kept back from every hard limit, for a search to unwind and its result to be built.
_RETURN_SECONDS = 0.001


def least(*amounts: float | None) -> float | None:
    """The tightest of some limits, where None is no limit."""
    return min((amount for amount in amounts if amount is not None), default=None)


class Allowance:
    """One move's limit, shared out among the searches that make up the move."""

    def __init__(self, limit: Limit) -> None:
        self._limit = limit
        self._started = time.monotonic()
        self.nodes = 0

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def count(self, result: Result) -> Result:
        self.nodes += result.nodes
        return result

    def finish(self, result: Result) -> Result:
        return result._replace(nodes=self.nodes, seconds=self.elapsed)

    def limit(self) -> Limit:
        """What is left."""
        seconds, nodes, soft_seconds = self._limit
        elapsed = self.elapsed
        return Limit(
            None if seconds is None else seconds - elapsed,
            None if nodes is None else nodes - self.nodes,
            None if soft_seconds is None else soft_seconds - elapsed,
        )

    def optional_limit(self, share: float = 1, most_nodes: int | None = None) -> Limit:
        """A share of what is left for work that cannot change the result."""
        seconds, nodes, soft_seconds = self.limit()
        seconds = least(None if seconds is None else _OPTIONAL_SHARE * seconds, soft_seconds)
        allowed_nodes = least(nodes, most_nodes)
        return Limit(
            None if seconds is None else share * seconds,
            None if allowed_nodes is None else int(share * allowed_nodes),
        )

    def proof_share(self, board: Board, compiled: bool) -> float:
        """The share to spend on proofs, when an estimate must choose a move if they fail."""
        long_shot = board.empty_cells >= _LONG_SHOT_CELLS and board.width * board.height > 48
        if not compiled and self._limit.seconds:
            reach = _PYTHON_REACH_CELLS + math.log2(max(self._limit.seconds, 0.001))
            long_shot = board.empty_cells > reach
        return _LONG_SHOT_SHARE if long_shot else PROOF_SHARE

    def search_seconds(
        self, share: float = 1, soft: bool = False, aim: float | None = None
    ) -> float | None:
        """How long a search may run from now, until `share` of the hard limit is spent.

        Optional work is `soft`, and keeps to the soft limit. So does an agent that plays by time,
        whose `aim` is the length of the whole move.
        """
        seconds, _, soft_seconds = self._limit
        end = None if seconds is None else seconds * share - _RETURN_SECONDS
        if soft or aim is not None:
            end = least(end, soft_seconds, aim)
        return None if end is None else end - self.elapsed

    def part(self, part: float, share: float = 1, soft: bool = False) -> Limit:
        """A part of what is left until `share` of the limit is spent, for one search."""
        seconds, nodes = self.search_seconds(share, soft), self._limit.nodes
        return Limit(
            None if seconds is None else part * seconds,
            None if nodes is None else math.ceil(part * (int(nodes * share) - self.nodes)),
        )

    def is_spent(self, share: float = 1, soft: bool = False) -> bool:
        return any(left is not None and left <= 0 for left in self.part(1, share, soft))

    def is_endless(self, soft: bool = False) -> bool:
        return self.part(1, soft=soft) == Limit()
