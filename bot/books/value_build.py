"""Build a value table: search the deepest positions, and back their scores up."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from bot.board import Board
from bot.books.crew import Crew
from bot.books.positions import key_of, levels
from bot.books.recipe import ValueRecipe
from bot.books.shared_table import SharedTable, finished
from bot.books.storage import Checkpoint
from bot.result import score_range
from engine_ext.narrow import exact_score
from openings import ValueTable
from openings.container import pack


def build_values(
    recipe: ValueRecipe, crew: Crew, table_mb: int, checkpoint: Checkpoint | None = None
) -> bytes:
    """Return the bytes of the table. Scores are exact, so nothing but the recipe shapes them."""
    *shallower, frontier = levels(*recipe)
    searched = search_scores(frontier, crew, table_mb, checkpoint)
    scores = dict(zip(map(key_of, frontier), searched, strict=True))
    for level in reversed(shallower):
        for board in level:
            scores[key_of(board)] = best_of_children(board, lambda child: scores[key_of(child)])
    notes = {"command": recipe.command, "max_discs": str(len(shallower))}
    records = {key: ValueTable.VALUE.pack(score) for key, score in scores.items()}
    return pack(ValueTable.KIND, recipe.width, recipe.height, notes, records)


def best_of_children(board: Board, score_of: Callable[[Board], int]) -> int:
    """Return the score of a position, given those of its unfinished children."""
    if board.winning_moves:
        return score_range(board)[1]
    children = map(board.play, board.legal_moves)
    return max(0 if child.is_over else -score_of(child) for child in children)


def search_scores(
    boards: Sequence[Board], crew: Crew, table_mb: int, checkpoint: Checkpoint | None = None
) -> list[int]:
    """Return exact scores, searched in the given order by threads that share one table."""
    with closing(SharedTable(boards[0].width, boards[0].height, table_mb)) as table:
        job = partial(_score_batch, table)
        return crew.map(job, boards, "solving", checkpoint=checkpoint, threads=True)


def _score_batch(table: SharedTable, boards: tuple[Board, ...]) -> list[int]:
    # Neighbours' scores differ so much that starting from one costs more than starting from 0.
    with table.kernel() as kernel:
        return [finished(exact_score(kernel, board.mover, board.occupied)) for board in boards]
