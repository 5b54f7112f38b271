"""Decide whether a position belongs in the match book, and with which move.

Every search here starts from an empty table and has node limits only, so the answer depends on
the position, the recipe and the solver, and not on the worker or on what it did before.
"""

from __future__ import annotations

import random
import threading
import zlib
from functools import lru_cache
from typing import NamedTuple

import openings
from bot import __version__
from bot.agents.traps import choose_trap
from bot.board import Board
from bot.books.recipe import COLD_TABLE_MB, MIN_DISCS, REFINE_NODES, TRAP_NODES, MatchRecipe
from bot.engine import Engine
from bot.errors import BookError
from bot.limits import Limit
from openings import Entry

_PROBES = 8
_PROBE_EMPTY_CELLS = 20
_PROBE_NODES = 5_000
_this_thread = threading.local()


class Decision(NamedTuple):
    """The fields of an entry, or for an exit the nodes that its proof took."""

    entry: tuple[int, int, int] | None
    exit_nodes: int = 0


def _engine() -> Engine:
    engine: Engine = vars(_this_thread).get("engine") or Engine(COLD_TABLE_MB)
    _this_thread.engine = engine
    return engine


def cold_engine() -> Engine:
    """Return this thread's engine, with its table emptied."""
    _engine().clear()
    return _engine()


def exit_cost(board: Board, node_budget: int) -> int | None:
    """Return the nodes in which a match proves the result and a move that keeps it, or None.

    The search breaks ties by side, so the mirror image is tried too, and the dearer one counts.
    """
    worst = 0
    for image in dict.fromkeys((board, board.mirror())):
        result = cold_engine().choose(image, Limit(nodes=node_budget), weak=True)
        if result.kind == "estimate" or result.nodes > node_budget:
            return None
        worst = max(worst, result.nodes)
    return worst


def decide_batch(recipe: MatchRecipe, solver: str, boards: tuple[Board, ...]) -> list[Decision]:
    if solver_signature(recipe.width, recipe.height) != solver:
        raise BookError("a worker has another version of the solver or of the value table")
    return [_decide(recipe, board) for board in boards]


def _decide(recipe: MatchRecipe, board: Board) -> Decision:
    if board.discs <= MIN_DISCS:
        return Decision(_choose_entry(cold_engine(), board, recipe.traps))
    nodes = exit_cost(board, recipe.node_budget)
    if nodes is not None:
        return Decision(None, nodes)
    # The table keeps the work of the test that failed.
    return Decision(_choose_entry(_engine(), board, recipe.traps))


def _choose_entry(engine: Engine, board: Board, traps: bool) -> Entry:
    result = engine.choose(board, weak=True)
    column = result.column
    if traps and result.outcome != 1:
        columns = _keeping_moves(engine, board, drawn=result.outcome == 0)
        columns.sort(key=lambda candidate: candidate != result.column)
        if len(columns) > 1:
            column = choose_trap(engine, board, columns, Limit(nodes=TRAP_NODES))
    elif result.kind != "exact" or result.source != "book":
        refined = engine.choose(board, Limit(nodes=REFINE_NODES))
        if refined.kind != "estimate":
            result, column = refined, refined.column
    assert column is not None
    score = stored_score(board)
    if score is not None:
        return Entry(column, score, score)
    return Entry(column, result.lower, result.upper)


def _keeping_moves(engine: Engine, board: Board, drawn: bool) -> list[int]:
    if not drawn:
        return list(board.safe_moves or board.legal_moves)
    results = engine.score_columns(board, weak=True)
    return [column for column, result in results.items() if result.outcome == 0]


def stored_score(board: Board) -> int | None:
    """Return the score in the shipped value table, if it has one."""
    table = openings.default_values(board.width, board.height)
    return None if table is None else table.score(board.mover, board.occupied)


@lru_cache
def solver_signature(width: int, height: int) -> str:
    """Name the version, the value table and the search, the last by its nodes on a few positions.

    Decisions made under different signatures must not be mixed in one book.
    """
    chance = random.Random(0)
    costs = []
    for _ in range(_PROBES):
        board = Board((), width, height)
        while board.empty_cells > _PROBE_EMPTY_CELLS:
            quiet = [column for column in board.safe_moves if column not in board.winning_moves]
            if not quiet:
                break
            board = board.play(chance.choice(quiet))
        costs.append(exit_cost(board, _PROBE_NODES))
    table = openings.default_values(width, height)
    values = "none" if table is None else f"{table.checksum:08x}"
    return f"{__version__}, search {zlib.crc32(repr(costs).encode()):08x}, values {values}"
