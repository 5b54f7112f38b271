"""Everything that decides the bytes of a book."""

from __future__ import annotations

from typing import NamedTuple

import openings
from bot.errors import UnsupportedError

# A line may leave the match book where a move is proven under this limit.
NODE_BUDGET = 400_000
# What an entry may spend on the fastest win or the longest resistance, and on a trap.
REFINE_NODES = 200_000
TRAP_NODES = 3_000_000
# Positions of up to this many discs stay in the match book, however cheap they are.
MIN_DISCS = 9
# Clearing the match's 64 MB would cost more than most searches. This holds a budget's nodes.
COLD_TABLE_MB = 8

VALUE_DISCS = 12
# On any board but 7x6; a wider one has far more positions, and dearer ones.
OTHER_VALUE_DISCS = 8

# The most cells of a board whose first moves can be proven: in seconds; one by one from an
# empty table, as a match book's are without a value table; and at all.
QUICK_CELLS = 42
COLD_CELLS = 48
PROVABLE_CELLS = 56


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


def check_provable(recipe: MatchRecipe | ValueRecipe) -> None:
    """Refuse a build whose first proof would never end."""
    width, height = recipe.width, recipe.height
    if width * height > PROVABLE_CELLS:
        raise UnsupportedError(
            f"no book can be built for {width}x{height} by proof: the first moves on a board of "
            f"more than {PROVABLE_CELLS} cells are out of the solver's reach"
        )
    needs_values = isinstance(recipe, MatchRecipe) and width * height > COLD_CELLS
    if needs_values and openings.default_values(width, height) is None:
        raise UnsupportedError(
            f"{width}x{height} is too large to prove a move at a time; first build a value table "
            f"with --values --output {openings.shipped_path(width, height, 'values')}"
        )
