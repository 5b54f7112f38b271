"""Move strings: one game a line, or one game with a move on each line."""

from __future__ import annotations

import re

from bot.board import Board, parse_moves
from bot.errors import IllegalError, MalformedError, UnsupportedError
from bot.records.record import USUAL_SIZE, Record, pick_game
from bot.textfile import LINE_TOO_LONG, MAX_LINE_LENGTH

_MOST_LINES = 200_000
_ENDS_IN_SCORE = re.compile(r"[0-9]{3,}[ \t]+-?[0-9]{1,2}")


def is_move_list(text: str) -> bool:
    lines = map(str.strip, text[:MAX_LINE_LENGTH].split("\n"))
    return next((line for line in lines if line and line[0] != "#"), " ")[0].isdigit()


def read(text: str, game: int, size: tuple[int, int] | None) -> Record:
    width, height = size or USUAL_SIZE
    if text.count("\n") > _MOST_LINES:
        raise UnsupportedError(f"a file of move strings has at most {_MOST_LINES} lines")
    numbered = enumerate(map(str.strip, text.split("\n")), 1)
    lines = [(number, line) for number, line in numbered if line and line[0] != "#"]
    a_move_a_line = all(len(line.rstrip(",")) <= len(str(width)) for _, line in lines)
    games = [lines] if a_move_a_line else [[line] for line in lines]
    record = Record("move string", Board((), width, height), game=game, games=len(games))
    for number, line in pick_game(games, game):
        place = f"line {number}, " if len(lines) > 1 else ""
        for column in _parse(line, width, place):
            with record.reading(f"{place}move {len(record.moves) + 1}"):
                record.play(column)
            if record.problem:
                return record
    return record


def _parse(line: str, width: int, place: str) -> list[int]:
    if len(line) > MAX_LINE_LENGTH:
        raise UnsupportedError(place + LINE_TOO_LONG)
    if _ENDS_IN_SCORE.fullmatch(line):
        raise MalformedError(
            f"{place}the last number, {line.split()[1]}, may be a score or more moves: "
            "remove it or the space before it"
        )
    # A stray column refuses the whole string: if it counts from 0, every move would be misread.
    try:
        return parse_moves(line, width)
    except IllegalError as error:
        raise IllegalError(f"{place}{error} (move strings count from 1)") from None
    except MalformedError as error:
        raise MalformedError(f"{place}{error}") from None
