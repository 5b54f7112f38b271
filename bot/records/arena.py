"""One game out of an arena file."""

from __future__ import annotations

import re

from bot.arena.gamefile import parse_arena
from bot.board import Board
from bot.errors import UnsupportedError
from bot.records.record import Record

_GAME_LINE = re.compile(r'^.{0,100000}?"game"\s*:\s*([0-9]{1,9})\b.*', re.MULTILINE)


def read(text: str, number: int) -> Record:
    # Only the event's line and the game's are parsed, each on its own line number, so that a
    # long event opens at once and a damaged game does not hide the others.
    start = len(text) - len(text.lstrip())
    header = text[: start + len(text[start:].partition("\n")[0])]
    conditions = parse_arena(header).event.conditions
    lines = {int(found[1]): found.span() for found in _GAME_LINE.finditer(text, len(header))}
    if number not in lines:
        held = f"the record holds {len(lines)}"
        if max(lines, default=0) != len(lines):  # games end out of order, so a kill leaves gaps
            held += f", and the nearest is game {min(lines, key=lambda n: abs(n - number))}"
        raise UnsupportedError(f"there is no game {number}: {held}")
    start, end = lines[number]
    blank_lines = "\n" * text.count("\n", len(header), start)
    game = parse_arena(f"{header}{blank_lines}{text[start:end]}\n").games[0]

    record = Record("arena file", Board((), conditions.width, conditions.height))
    record.game, record.games, record.given = number, len(lines), len(game.opening)
    record.name_players(game.players[::-1] if game.stolen else game.players)
    for index, (column, ms) in enumerate(zip(game.moves, game.move_times_ms, strict=True)):
        record.play(column)
        if ms is not None:
            record.times_ms[index] = ms
    if game.stolen:
        # The first disc belongs to a player who did not choose it.
        record.given = max(record.given, 1)
        record.times_ms.pop(0, None)
    if game.forfeit:
        loser = 1 + (game.forfeit.seat ^ game.stolen)
        record.stop(f"{game.forfeit.cause}: {game.forfeit.detail}", loser)
    return record
