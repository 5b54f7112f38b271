"""A Kaggle ConnectX replay."""

from __future__ import annotations

from typing import Any

from bot.board import Board
from bot.errors import MalformedError, UnsupportedError
from bot.records.document import Places, as_duration, check_length, dig, dig_list
from bot.records.record import Record, board_from_cells

_FORFEITS = {
    "TIMEOUT": "the agent ran out of time",
    "INVALID": "the agent made an illegal move",
    "ERROR": "the agent crashed",
}


def is_replay(document: dict[str, Any]) -> bool:
    return "steps" in document


def read(document: dict[str, Any], text: str) -> Record:
    if document.get("name", "connectx") != "connectx":
        raise UnsupportedError(f"this Kaggle replay is of {document['name']!a:.30}, not ConnectX")
    width, height, in_a_row = (
        _setting(document, *setting) for setting in (("columns", 7), ("rows", 6), ("inarow", 4))
    )
    if in_a_row != 4:
        raise UnsupportedError(f"this game is {in_a_row} in a row; only 4 can be reviewed")
    steps = dig_list(document, "steps")
    check_length(steps, "steps")
    record = Record("Kaggle replay", Board((), width, height))
    record.name_players(dig_list(document, "info", "TeamNames"))
    # The boards are the authority: the idle seat's action reads 0, and so does a missing one.
    places = Places("step", len(steps), text, r'"board"\s*:\s*\[')
    for index, step in enumerate(steps):
        played = len(record.moves)
        with record.reading(places.name(index)):
            cells = dig_list(step, 0, "observation", "board")
            record.reach(board_from_cells(cells, width, height))
        if record.problem:
            return record
        if index and len(record.moves) == played + 1:
            _read_time(record, document, steps[index - 1], step)
    for seat in (0, 1):
        remark = _FORFEITS.get(str(dig(steps[-1], seat, "status")))
        if remark and not record.board.is_over:
            record.stop(remark, seat + 1)
    return record


def _setting(document: dict[str, Any], name: str, usual: int) -> int:
    value = dig(document, "configuration", name)
    if value is not None and type(value) is not int:
        raise MalformedError(f"the replay's `{name}` must be a whole number, not {value!a:.30}")
    return usual if value is None else value


def _read_time(record: Record, document: dict[str, Any], before: Any, after: Any) -> None:
    """A replay shows the time only of a move that ran over and drew on the overage bank."""
    index = len(record.moves) - 1
    allowed = as_duration(dig(document, "configuration", "actTimeout"))
    had, left = (
        as_duration(dig(step, index % 2, "observation", "remainingOverageTime"))
        for step in (before, after)
    )
    if allowed is not None and had is not None and left is not None and left < had:
        record.times_ms[index] = round((allowed + had - left) * 1000)
