"""Check a value table: complete, consistent, and right on a sample of its deepest positions."""

from __future__ import annotations

import random

from bot.board import Board
from bot.books.crew import Crew
from bot.books.positions import levels
from bot.books.report import Report
from bot.books.value_build import best_of_children, search_scores
from openings import ValueTable


def verify_values(table: ValueTable, crew: Crew, samples: int, table_mb: int) -> Report:
    by_discs = levels(table.width, table.height, table.max_discs)
    *shallower, frontier = by_discs
    scores: dict[Board, int] = {}
    faults = []
    for board in (board for level in by_discs for board in level):
        score = table.score(board.mover, board.occupied)
        if score is None:
            faults.append(f"{_name(board)}: missing")
        else:
            scores[board] = scores[board.mirror()] = score
    count = sum(map(len, by_discs))
    findings = [f"positions: {count:,} of up to {table.max_discs} discs"]
    if table.records > count:
        faults.append(f"the table has {table.records:,} records for {count:,} positions")
    if faults:
        return Report(findings, faults)

    for board in (board for level in shallower for board in level):
        best = best_of_children(board, scores.__getitem__)
        if scores[board] != best:
            faults.append(f"{_name(board)}: holds {scores[board]}, but its best move scores {best}")
    findings.append(f"compared with their children: {count - len(frontier):,}")

    chosen = random.Random(table.checksum).sample(range(len(frontier)), min(samples, len(frontier)))
    sample = [frontier[index] for index in sorted(chosen)]
    searched = search_scores(sample, crew, table_mb) if sample else []
    for board, found in zip(sample, searched, strict=True):
        if scores[board] != found:
            faults.append(f"{_name(board)}: holds {scores[board]}, but a search finds {found}")
    findings.append(f"searched again: {len(sample):,} of the {len(frontier):,} deepest")
    return Report(findings, faults)


def _name(board: Board) -> str:
    """Draw a position on one line, top row first."""
    return "/".join(str(board).replace(" ", "").splitlines())
