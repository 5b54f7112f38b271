"""The weights of the move-ordering network, from `python -m bot.tuning.ordering`."""

from __future__ import annotations

import os
from functools import lru_cache


def weights_path(name: str) -> str:
    return os.path.join(os.path.dirname(os.path.abspath(__file__)), f"{name}.bin")


@lru_cache(maxsize=None)
def ordering_weights(width: int, height: int) -> bytes:
    """The weights trained for this board, or else those trained on many."""
    own = weights_path(f"{width}x{height}")
    with open(own if os.path.exists(own) else weights_path("any"), "rb") as file:
        return file.read()
