"""riddles.io's JSON: the referee's result file, and the match viewer's file."""

from __future__ import annotations

from typing import Any

from bot.board import Board
from bot.errors import MalformedError
from bot.protocols.riddles import read_field
from bot.records import dump
from bot.records.document import (
    Places,
    as_duration,
    check_length,
    dig,
    dig_list,
    parse_first_value,
)
from bot.records.record import USUAL_SIZE, Record
from bot.textfile import MAX_LINE_LENGTH


def is_match(document: dict[str, Any]) -> bool:
    return any(key in document for key in ("matchData", "states")) or (
        "game" in document and "players" in document
    )


def read(document: dict[str, Any], text: str, size: tuple[int, int] | None) -> Record:
    is_result = "game" in document
    match = document.get("game", document.get("matchData", document))
    if isinstance(match, str):
        try:
            match = parse_first_value(match)[0]
        except MalformedError:
            raise MalformedError("the `game` inside this result file is not sound JSON") from None
    states = dig_list(match, "states")
    check_length(states, "states")
    size = _size(document, match, size or USUAL_SIZE)
    record = Record(f"riddles.io {'result' if is_result else 'viewer'} file", Board((), *size))
    record.name_players(dig_list(match, "settings", "players", "names"))
    record.name_players([dig(player, "name") for player in dig_list(document, "playerData")])
    # The fields are the authority: a state's `column` may be a dummy or a refused move.
    places = Places("state", len(states), text, r'"field\\?"\s*:\s*\\?"')
    for index, state in enumerate(states):
        with record.reading(places.name(index)):
            field = dig(state, "field")
            if not isinstance(field, str):
                raise MalformedError("the state has no field")
            board = dump.board_from_field(read_field(field[:MAX_LINE_LENGTH]), size)
            if index == 0 and board.discs != 1:
                record.start = board
            record.reach(board)
        if record.problem:
            break
    else:
        _finish(record, dig(match, "winner"), dig(states[-1], "illegalMove"))
    _read_times(record, document)
    return record


def _size(document: dict[str, Any], match: Any, usual: tuple[int, int]) -> tuple[int, int]:
    log = dig(document, "players", 0, "log")
    settings = dump.read_settings(log) if isinstance(log, str) else {}
    width, height = (
        settings.get(side) or dig(match, "settings", "field", side) for side in ("width", "height")
    )
    return (width, height) if type(width) is type(height) is int else usual


def _finish(record: Record, winner: Any, illegal_move: Any) -> None:
    if record.board.is_over:
        return
    # 0 is a real winner. No winner is spelled null, "null" or "none".
    loser = {"0": 2, "1": 1}.get(str(winner))
    if isinstance(illegal_move, str) and illegal_move:
        record.stop(f'the referee said "{illegal_move}", counting columns from 0', loser)
    elif loser:
        record.stop("the referee gave the game to the other side", loser)


def _read_times(record: Record, document: dict[str, Any]) -> None:
    for index in range(len(record.moves)):
        seat = (record.start.discs + index) % 2
        ms = as_duration(dig(document, "players", seat, "responseTimes", index // 2))
        if ms is not None:
            record.times_ms[index] = ms
