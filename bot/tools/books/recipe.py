"""Everything that decides the bytes of a book."""

from __future__ import annotations

import re
from typing import NamedTuple

import openings
from bot.errors import UnsupportedError
from bot.rules import USUAL_CONNECT, Rules
from openings import EstimateBook, MatchBook, ValueTable
from openings.container import BookFile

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

# How many positions a book of estimates searches, and with how many nodes each.
ESTIMATE_POSITIONS = 4_000
ESTIMATE_NODES = 500_000

# The most cells of a board whose first moves can be proven: in seconds; one by one from an
# empty table, as a match book's are without a value table; and at all.
QUICK_CELLS = 42
COLD_CELLS = 48
PROVABLE_CELLS = 56


class MatchRecipe(NamedTuple):
    """The options of a match book. `max_plies` is the most discs that an entry may have."""

    rules: Rules = Rules()
    max_plies: int | None = None
    node_budget: int = NODE_BUDGET
    traps: bool = True

    @property
    def command(self) -> str:
        traps = "on" if self.traps else "off"
        return (
            f"fourcast book build {_scope(self)} --node-budget {self.node_budget} --traps {traps}"
        )


class EstimateRecipe(NamedTuple):
    """The options of a book of estimates."""

    rules: Rules = Rules(9, 7)
    max_plies: int | None = None
    node_budget: int = ESTIMATE_NODES
    positions: int = ESTIMATE_POSITIONS

    @property
    def command(self) -> str:
        budgets = f"--node-budget {self.node_budget} --positions {self.positions}"
        return f"fourcast book build {_scope(self)} {budgets}"


class ValueRecipe(NamedTuple):
    """The options of a value table."""

    rules: Rules = Rules()
    max_plies: int = VALUE_DISCS

    @property
    def command(self) -> str:
        return f"fourcast book build --values {_scope(self)}"


BookRecipe = MatchRecipe | EstimateRecipe
Recipe = BookRecipe | ValueRecipe

FILE_TYPES: dict[type[Recipe], type[BookFile]] = {
    MatchRecipe: MatchBook,
    ValueRecipe: ValueTable,
    EstimateRecipe: EstimateBook,
}


def recipe_of(book: MatchBook | EstimateBook) -> BookRecipe:
    """The options that a book was built with, from the command that it records."""
    given = {name: int(value) for name, value in re.findall(r"--(\S+) (\d+)\b", book.command)}
    rules, max_plies, nodes = Rules(*book.rules), given.get("max-plies"), given.get("node-budget")
    if isinstance(book, MatchBook):
        return MatchRecipe(rules, max_plies, nodes or NODE_BUDGET, "traps off" not in book.command)
    positions = given.get("positions", book.entries)
    return EstimateRecipe(rules, max_plies, nodes or ESTIMATE_NODES, positions)


def _scope(recipe: Recipe) -> str:
    cap = "" if recipe.max_plies is None else f" --max-plies {recipe.max_plies}"
    return recipe.rules.options + cap


def cells_to_prove(rules: Rules) -> int:
    """A measure of how hard the first moves are. Three in a row is won at once on any board."""
    return 0 if rules.connect < USUAL_CONNECT else rules.width * rules.height


def check_provable(recipe: MatchRecipe | ValueRecipe) -> None:
    """Refuse a build whose first proof would never end."""
    width, height, connect = rules = recipe.rules
    if cells_to_prove(rules) > PROVABLE_CELLS:
        raise UnsupportedError(
            f"no book can be built for {rules} by proof: the first moves on a board of "
            f"more than {PROVABLE_CELLS} cells are out of the solver's reach"
        )
    needs_values = isinstance(recipe, MatchRecipe) and cells_to_prove(rules) > COLD_CELLS
    if needs_values and openings.default_values(*rules) is None:
        raise UnsupportedError(
            f"{rules} is too large to prove a move at a time; first build a value table "
            f"with --values --output {openings.shipped_path(width, height, 'values', connect)}"
        )
