"""A review as text for a terminal."""

from __future__ import annotations

import textwrap

from bot.board import move_string
from bot.result import Result, score_text
from bot.tools.review import wording
from bot.tools.review.analysis import Move, Player, Review
from bot.tools.review.drawing import draw_board, paint
from bot.tools.review.grades import Grade, best_columns, is_best
from bot.tools.text import percent, table

_WIDTH = 100
_LEGEND = (
    "Scores are for the player who moves: above 0 wins, and the higher the sooner. "
    "[ ] is the move played."
)
_INEXACT_LEGEND = (
    "Not everything was proven in the time allowed (--time): >= and <= mark bounds, "
    "and ~ marks an estimate, which is {}."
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
    rows = [[*row[:-1], f" {row[-1]}"] for row in rows]
    lines = table(rows, ">" * (len(rows[0]) - 1) + "<", gap=1).split("\n")
    for index, move in enumerate(review.moves, 1):
        if move.is_suspect:
            lines[index] = paint(lines[index], "red", colour)
    has_chances = any(r.kind == "estimate" and r.chance is not None for r in review.results)
    units = "the chance of winning, with a draw as half" if has_chances else "in other units"
    legends = [_LEGEND] if review.is_exact else [_LEGEND, _INEXACT_LEGEND.format(units)]
    return "\n".join([*lines, "", textwrap.fill(" ".join(legends), _WIDTH)])


def _move_row(move: Move) -> list[str]:
    best = best_columns(move.scores)
    mark = "" if is_best(move.scores, best[0]) else "~"
    return [
        f"{move.number} {'XO'[move.board.turn - 1]}",
        *(_score_cell(move.scores.get(c), c == move.column) for c in range(move.board.width)),
        mark + ",".join(str(column + 1) for column in best) if move.is_chosen else "",
        "" if move.time_ms is None else f" {wording.format_ms(move.time_ms)}",
        wording.describe_grade(move),
    ]


def _score_cell(result: Result | None, played: bool) -> str:
    if result is None:
        return ". "
    text = score_text(result)
    if result.kind == "estimate" and result.chance is not None:
        text = f"~{percent(result.chance)}"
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
    accuracy = wording.describe_accuracy(player)
    counts = [f"{grade.value}: {player.count(grade)}" for grade in Grade if player.count(grade)]
    if player.likely_mistakes:
        counts.append(f"likely mistakes, by estimate: {player.likely_mistakes}")
    return (
        f"{player.name} ({symbol}): accuracy {accuracy}, time {wording.describe_time(player)}\n"
        f"  {'; '.join(counts) or 'no moves'}"
    )
