"""Sharing out one move's time and nodes."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from bot.limits import Limit

if TYPE_CHECKING:
    from bot.result import Result

# Optional work ends well before the hard limit, even if no soft limit says so.
_OPTIONAL_SHARE = 0.9


def least(*amounts: float | None) -> float | None:
    """The tightest of some limits, where None is no limit."""
    return min((amount for amount in amounts if amount is not None), default=None)


class Allowance:
    """One move's limit, shared out among the searches that make up the move."""

    def __init__(self, limit: Limit) -> None:
        self._limit = limit
        self._started = time.monotonic()
        self.nodes = 0

    def count(self, result: Result) -> Result:
        self.nodes += result.nodes
        return result

    def finish(self, result: Result) -> Result:
        return result._replace(nodes=self.nodes, seconds=time.monotonic() - self._started)

    def limit(self) -> Limit:
        """What is left."""
        seconds, nodes, soft_seconds = self._limit
        elapsed = time.monotonic() - self._started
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
