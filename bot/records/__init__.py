"""Readers for recorded games, told apart by content."""

from __future__ import annotations

from bot.arena.gamefile import is_arena_text
from bot.errors import MalformedError, UnsupportedError
from bot.records import arena, dump, kaggle, moves, riddles
from bot.records.document import parse_first_value
from bot.records.record import Record, pick_game
from bot.textfile import decode, excerpt

__all__ = ["MAX_BYTES", "Record", "decode_record", "read_record"]

MAX_BYTES = 50_000_000
_FORMATS = (
    "a move string, a riddles.io or TheAIGames dump, a riddles.io result or viewer file, "
    "a Kaggle replay or an arena file"
)


def decode_record(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise UnsupportedError(f"the record is larger than the limit of {MAX_BYTES // 10**6} MB")
    return decode(data)


def read_record(text: str, game: int = 1, size: tuple[int, int] | None = None) -> Record:
    """Read the `game`th game in `text`. `size` is for records that do not give their own."""
    opening = text.lstrip()[:200]
    if not opening:
        raise MalformedError("the record is empty")
    if is_arena_text(text):
        return arena.read(text, game)
    if dump.is_dump(text):
        return dump.read(text, game, size)
    if opening[0] in "{[":
        return _read_json(text, game, size)
    if moves.is_move_list(text):
        return moves.read(text, game, size)
    raise MalformedError(f"{excerpt(opening.splitlines()[0])} is not the start of {_FORMATS}")


def _read_json(text: str, game: int, size: tuple[int, int] | None) -> Record:
    document, more_follows = parse_first_value(text)
    if not isinstance(document, dict):
        raise MalformedError(f"this JSON is not {_FORMATS}")
    if more_follows:
        raise UnsupportedError("more text follows the JSON document: give one game a file")
    if kaggle.is_replay(document):
        return pick_game([kaggle.read(document, text)], game)
    if riddles.is_match(document):
        return pick_game([riddles.read(document, text, size)], game)
    raise MalformedError(f"this JSON is not {_FORMATS}")
