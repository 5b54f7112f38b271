"""What a referee can say, in terms common to all platforms."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from typing import TypeAlias

# A cell is 0 (empty), 1 (first player), 2 (second player) or this.
UNKNOWN_CELL = -1


class Setting(NamedTuple):
    """The value of `width`, `height`, `timebank`, `time_per_move` or `your_botid`."""

    name: str
    value: int


class Field(NamedTuple):
    """The cells, top row first. Even a faulty field may show which columns are open."""

    cells: tuple[int, ...]
    width: int | None = None  # None where the text does not mark the rows
    fault: str | None = None  # why the cells cannot be taken as a position


class Request(NamedTuple):
    """A move is due."""

    time_ms: int | None  # None where it could not be read
    banked: bool = True  # whether time_ms is a bank, or is for this turn alone
    steal_rule: bool = False  # whether the second player of this game may take the first disc
    may_steal: bool = False  # whether we may take it now


class Fault(NamedTuple):
    """Something in the line could not be read."""

    cause: str


if TYPE_CHECKING:
    Message: TypeAlias = Setting | Field | Request | Fault


class Wire:
    """One side of a conversation with a referee."""

    def read(self, line: str) -> list[Message]:
        """The messages that this line completes. Never raises: bad text gives a Fault."""
        raise NotImplementedError

    def reply(self, column: int) -> str:
        """The line that plays `column`."""
        raise NotImplementedError


def read_integer(text: str) -> int | None:
    """A plain decimal integer of sane length, or None. `int` alone also takes "1_0"."""
    digits = text[1:] if text[:1] in ("+", "-") else text
    if 0 < len(digits) <= 30 and not digits.strip("0123456789"):
        return int(text)
    return None
