"""How much a search may spend."""

from __future__ import annotations

from typing import NamedTuple


class Limit(NamedTuple):
    """Limits on one call; None is no limit.

    `seconds` is wall-clock time from the call. Work that cannot change the result, such as
    finding the fastest win, ends by `soft_seconds`. With `nodes` alone and one thread, a search
    repeats exactly.
    """

    seconds: float | None = None
    nodes: int | None = None
    soft_seconds: float | None = None
