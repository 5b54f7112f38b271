"""Everything that decides the bytes of a book."""

from __future__ import annotations

from typing import NamedTuple

from bot.errors import UnsupportedError
from bot.geometry import KERNEL_BITS

# A line may leave the match book where a move is proven under this limit.
NODE_BUDGET = 400_000
# What an entry may spend on the fastest win or the longest resistance, and on a trap.
REFINE_NODES = 200_000
TRAP_NODES = 3_000_000
ENTRY_BUDGETS = f"refine {REFINE_NODES}, traps {TRAP_NODES}"
# Positions of up to this many discs stay in the match book, however cheap they are.
MIN_DISCS = 9
# Clearing the match's 64 MB would cost more than most searches. This holds a budget's nodes.
COLD_TABLE_MB = 8

VALUE_DISCS = 8


class MatchRecipe(NamedTuple):
    """The options of a match book. `max_plies` is the most discs that an entry may have."""

    width: int = 7
    height: int = 6
    max_plies: int | None = None
    node_budget: int = NODE_BUDGET
    traps: bool = True

    @property
    def command(self) -> str:
        cap = "" if self.max_plies is None else f" --max-plies {self.max_plies}"
        return (
            f"fourcast book build --size {self.width}x{self.height}{cap}"
            f" --node-budget {self.node_budget} --traps {'on' if self.traps else 'off'}"
        )


class ValueRecipe(NamedTuple):
    """The options of a value table."""

    width: int = 7
    height: int = 6
    max_plies: int = VALUE_DISCS

    @property
    def command(self) -> str:
        size = f"{self.width}x{self.height}"
        return f"fourcast book build --values --size {size} --max-plies {self.max_plies}"


def check_book_size(width: int, height: int) -> None:
    """Refuse a board that the native kernel cannot search."""
    if width * (height + 1) > KERNEL_BITS:
        raise UnsupportedError(
            f"no book can be built for {width}x{height}: "
            f"width x (height + 1) must be at most {KERNEL_BITS}"
        )
