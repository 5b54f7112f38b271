"""Say in words what a book holds for a line."""

from __future__ import annotations

from collections.abc import Sequence

from bot.board import Board, move_string
from bot.result import moves_to_end, outcome_of, score_range
from bot.tools.books.report import line_name
from openings import EstimateBook, MatchBook, ValueTable
from openings.container import KIND_NAMES, BookFile
from openings.match_book import is_mirrored, line_key


def heading(book: BookFile) -> str:
    return (
        f"{book.name}: {book.width}x{book.height} {KIND_NAMES[book.KIND]}, {book.entries:,} entries"
        f" of up to {book.max_discs} discs, checksum {book.checksum:08x}\nmade by: {book.command}"
    )


def explain_entry(book: MatchBook, history: Sequence[int]) -> list[str]:
    """Describe the entry for an unfinished position, or why there is none."""
    width = book.width
    board = Board(history, width, book.height)
    line = book.line_to(board.mover, board.occupied, history)
    entry = None if line is None else book.entry(line)
    if line is None or entry is None:
        return [f"not in the book: {_why_absent(book, history)}"]
    opponent = move_string(line[1 - len(line) % 2 :: 2], width) or "none yet"
    mirrored = ", stored mirrored" if is_mirrored(line, width) else ""
    lines = [
        f"book move: column {entry.column + 1}",
        f"value: {_describe(board, entry.lower, entry.upper)}",
        f"opponent's columns: {opponent} (key {line_key(line, width)}{mirrored})",
    ]
    if line != tuple(history):
        lines.append(f"reached by transposition from {line_name(line, width)}")
    return lines


def explain_value(table: ValueTable, board: Board) -> list[str]:
    """Describe the score of an unfinished position, and of its moves where they are stored."""
    score = table.score(board.mover, board.occupied)
    if score is None:
        return [f"not in the value table, which ends at {table.max_discs} discs"]
    lines = [f"value table: {_describe(board, score, score)}"]
    for column in board.legal_moves if board.discs < table.max_discs else ():
        child = board.play(column)
        reply = table.score(child.mover, child.occupied) or 0
        score = score_range(board)[1] if child.winner else -reply
        lines.append(f"  column {column + 1}: {_describe(board, score, score)}")
    return lines


def explain_estimate(book: EstimateBook, board: Board) -> list[str]:
    """Describe the advice for a position, and on the empty board what each first disc is worth."""
    advice = book.lookup(board.mover, board.occupied)
    if advice is None:
        return ["not in the book, so the search takes over"]
    lines = [f"book move: column {advice[0] + 1}", f"value: estimate {advice[1]:+d}"]
    first_discs = [] if board.discs else sorted(book.first_discs.items())
    return lines + [f"  column {column + 1}: estimate {value:+d}" for column, value in first_discs]


def _why_absent(book: MatchBook, history: Sequence[int]) -> str:
    for ply in range(len(history) % 2, len(history), 2):
        expected = book.replies(history[:ply])
        if not expected:
            return f"the line left it at {line_name(history[:ply], book.width)}"
        if history[ply] not in expected:
            return f"move {ply + 1} was column {history[ply] + 1}; the book plays {expected[0] + 1}"
    return "the line leaves it here, and the search takes over"


def _describe(board: Board, lower: int, upper: int) -> str:
    outcome = outcome_of(lower, upper)
    if not outcome:
        return "draw (score 0)" if outcome == 0 else f"score {lower} to {upper}"
    verb = "wins" if outcome > 0 else "loses"
    if lower == upper:
        return f"{verb} in {moves_to_end(board, lower)} (score {lower})"
    slowest = lower if outcome > 0 else upper
    return f"{verb} in at most {moves_to_end(board, slowest)} (score {lower} to {upper})"
