"""A replay from Kaggle's Game Arena, whose Connect Four is OpenSpiel's."""

from __future__ import annotations

from typing import Any

from msgspec import Struct

from bot.tools.records.document import as_duration, check_length, checked, dig, dig_list
from bot.tools.records.kaggle import FORFEITS, empty_board
from bot.tools.records.record import Record, Size


class _Parameters(Struct):
    columns: int | None = None
    rows: int | None = None
    x_in_row: int | None = None


class _Info(Struct, rename="camel"):
    action_history: list[int]
    initial_actions: list[int] = []


def is_replay(document: dict[str, Any]) -> bool:
    return document.get("name") == "open_spiel_connect_four"


def read(document: dict[str, Any], text: str, size: Size) -> Record:
    rules = checked(dig(document, "configuration", "openSpielGameParameters") or {}, _Parameters)
    info = checked(document.get("info"), _Info)
    check_length(dig_list(document, "steps"), "steps")
    start = empty_board(rules.columns, rules.rows, rules.x_in_row, None)
    record = Record("Kaggle OpenSpiel replay", start, given=len(info.initial_actions))
    record.name_players(dig_list(document, "info", "TeamNames"))
    for index, column in enumerate(info.action_history):
        with record.reading(f"move {index + 1}"):
            record.play(column)
        if record.problem:
            return record
        if index >= record.given:
            seconds = as_duration(dig(document, "info", "moveDurations", index - record.given))
            if seconds is not None:
                record.times_ms[index] = round(seconds * 1000)
    if not record.board.is_over:
        _finish(record, dig_list(document, "steps")[-1], dig_list(document, "rewards"))
    return record


def _finish(record: Record, last_step: Any, rewards: list[Any]) -> None:
    """Only the side to move can fail. An illegal move shows in nothing but the rewards."""
    seat = record.board.turn - 1
    reward = dig(rewards, seat)
    remark = FORFEITS.get(str(dig(last_step, seat, "status")))
    if remark or (isinstance(reward, (int, float)) and reward < 0):
        record.stop(remark or FORFEITS["INVALID"], seat + 1)
