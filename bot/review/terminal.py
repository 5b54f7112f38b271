"""A review as text for a terminal."""

from __future__ import annotations

import textwrap

from bot.board import move_string
from bot.result import Result
from bot.review import wording
from bot.review.analysis import Move, Player, Review
from bot.review.drawing import draw_board, paint
from bot.review.grades import Grade, best_columns, is_best

_WIDTH = 100
_LEGEND = (
    "Scores are for the player who moves: above 0 wins, and the higher the sooner. "
    "[ ] is the move played."
)
_INEXACT_LEGEND = (
    "Not everything was proven in the time allowed (--time): >= and <= mark bounds, "
    "and ~ marks an estimate, which is in other units."
)


def render(review: Review, colour: bool) -> str:
    first, second = review.player(1), review.player(2)
    sections = [
        f"{first.name} (X) against {second.name} (O): {wording.describe_source(review)}",
        _move_table(review, colour),
        draw_board(review.record.board, colour, review.record.moves),
        _summary(review),
        f"{_player_line(first, 'X')}\n{_player_line(second, 'O')}" if review.moves else "",
    ]
    return "\n\n".join(section for section in sections if section)


def _move_table(review: Review, colour: bool) -> str:
    board = review.record.board
    columns = range(board.width)
    rows = [["Move", *(f"{column + 1} " for column in columns), "Best", "Time", "Grade"]]
    rows += [_move_row(move) for move in review.moves]
    if review.final_scores:
        scores = [_score_cell(review.final_scores.get(column), False) for column in columns]
        rows.append([f"next {'XO'[board.turn - 1]}", *scores, "", "", ""])
    if not review.record.times_ms:
        rows = [row[:-2] + row[-1:] for row in rows]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    lines = [" ".join([*map(str.rjust, row[:-1], widths), "", row[-1]]).rstrip() for row in rows]
    for index, move in enumerate(review.moves, 1):
        if move.grade.is_mistake:
            lines[index] = paint(lines[index], "red", colour)
    legends = [_LEGEND] if review.is_exact else [_LEGEND, _INEXACT_LEGEND]
    return "\n".join([*lines, "", textwrap.fill(" ".join(legends), _WIDTH)])


def _move_row(move: Move) -> list[str]:
    best = best_columns(move.scores)
    return [
        f"{move.number} {'XO'[move.board.turn - 1]}",
        *(_score_cell(move.scores.get(c), c == move.column) for c in range(move.board.width)),
        ("" if is_best(move.scores, best[0]) else "~") + ",".join(str(c + 1) for c in best),
        "" if move.time_ms is None else f" {wording.format_ms(move.time_ms)}",
        move.grade.value + (" (set opening)" if move.given else ""),
    ]


def _score_cell(result: Result | None, played: bool) -> str:
    if result is None:
        return ". "
    marks = {"exact": "", "estimate": "~", "bound": ">=" if result.score > 0 else "<="}
    text = f"{marks[result.kind]}{result.score}"
    return f"[{text}]" if played else f" {text} "


def _summary(review: Review) -> str:
    record = review.record
    lines = [wording.describe_ending(review), wording.describe_decision(review)]
    if review.line:
        lines.append(f"The line that holds: {' '.join(str(c + 1) for c in review.line)}")
    if record.moves and not record.start.discs:
        lines.append(f"Moves: {move_string(record.moves, record.start.width)}")
    if record.games > 1:
        lines.append(f"The file holds {record.games} games; choose another with --game.")
    return "\n".join(textwrap.fill(line, _WIDTH, break_long_words=False) for line in lines)


def _player_line(player: Player, symbol: str) -> str:
    accuracy = "unknown" if player.accuracy is None else f"{player.accuracy:.0%}"
    counts = (f"{grade.value}: {player.count(grade)}" for grade in Grade if player.count(grade))
    return (
        f"{player.name} ({symbol}): accuracy {accuracy}, time {wording.describe_time(player)}\n"
        f"  {'; '.join(counts) or 'no moves'}"
    )
