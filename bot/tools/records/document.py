"""JSON from strangers: parsed with clear refusals, and read without trusting its shape."""

from __future__ import annotations

import json
import re
from typing import Any, TypeVar

import msgspec

from bot.errors import MalformedError, UnsupportedError

_LONGEST_TIME = 1e12
_MOST_VALUES = 2_000_000

_Schema = TypeVar("_Schema")


def _number(digits: str) -> float:
    """Some tools rewrite 1 as 1.0, which is the same number to JSON."""
    number = float(digits)
    return int(number) if number.is_integer() else number


def parse_first_value(text: str) -> tuple[Any, bool]:
    """The JSON value that starts `text`, and whether anything follows it."""
    # Parsed, a file of nothing but `[],` would take 25 times its size in memory.
    if sum(map(text.count, ",[{")) > _MOST_VALUES:
        raise UnsupportedError(f"the JSON has over {_MOST_VALUES:,} values, too many for one game")
    decoder = json.JSONDecoder(parse_float=_number)
    try:
        value, end = decoder.raw_decode(text, len(text) - len(text.lstrip()))
    except RecursionError:
        raise UnsupportedError("the JSON is nested too deeply to be a game") from None
    except json.JSONDecodeError as error:
        raise MalformedError(f"line {error.lineno}: the JSON is broken: {error.msg}") from None
    except ValueError:
        raise MalformedError("the JSON holds a number that is too long") from None
    return value, bool(text[end:].strip())


def checked(value: Any, schema: type[_Schema]) -> _Schema:
    """The parts of a document that a game cannot be read without. Numbers may be in quotes."""
    try:
        return msgspec.convert(value, schema, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise MalformedError(f"the record is not as its platform writes it: {error}") from None


def dig(value: Any, *path: str | int) -> Any:
    """`value[path[0]][path[1]]...`, or None if there is no such thing."""
    for key in path:
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
        else:
            return None
    return value


def dig_list(value: Any, *path: str | int) -> list[Any]:
    found = dig(value, *path)
    return found if isinstance(found, list) else []


def as_duration(value: Any) -> float | None:
    """`value`, quoted or not, if it can be a length of time."""
    try:
        duration = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return duration if 0 <= duration < _LONGEST_TIME and not isinstance(value, bool) else None


class Places:
    """Names the items of a JSON list in messages, with their lines where `pattern` finds them."""

    def __init__(self, noun: str, count: int, text: str, pattern: str) -> None:
        self._noun = noun
        self._text = text
        starts = [found.start() for found in re.finditer(pattern, text)]
        self._starts = starts if len(starts) == count else None

    def name(self, index: int) -> str:
        if self._starts is None:
            return f"{self._noun} {index}"
        line = self._text.count("\n", 0, self._starts[index]) + 1
        return f"line {line} ({self._noun} {index})"


def check_length(items: list[Any], noun: str) -> None:
    """Refuse more entries than the longest game, retries included, could need."""
    if not items:
        raise MalformedError(f"the record has no {noun}")
    if len(items) > 2000:
        raise UnsupportedError(f"{len(items)} {noun} are too many for one game (at most 2000)")
