"""What a text says about a position, and what the reader is told beforehand."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from typing import Literal, TypeAlias

    Scores: TypeAlias = Literal["absent", "unexpected", "optional", "required"]


class Columns(NamedTuple):
    """The shape of a file whose lines hold more than moves."""

    separator: str
    total: int
    moves: int  # which column holds them
    sure: bool
    names: tuple[str, ...] = ()  # from a header


class Context(NamedTuple):
    width: int = 7
    height: int = 6
    zero_based: bool = False
    scores: Scores = "unexpected"  # whether a score follows the moves
    columns: Columns | None = None


class Written(NamedTuple):
    """Moves, as columns from 0, or else a grid as `Board.from_grid` takes it."""

    width: int
    height: int
    moves: tuple[int, ...] = ()
    rows: list[list[int]] | None = None
    name: str | None = None  # of a grid: one word that reads back as it
    stolen: bool = False
    score: int | None = None
    assumed: str | None = None  # what the text left open, and how it was settled
