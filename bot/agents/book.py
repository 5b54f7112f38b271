"""The opening books as an agent reads them: proven moves, estimated ones, and the steal."""

from __future__ import annotations

from typing import TYPE_CHECKING

import openings
from bot.errors import BookError
from bot.protocols.messages import STEAL
from bot.result import CalibratedResult, result_of, score_range

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeAlias

    from bot.board import Board
    from bot.result import Result

    Book: TypeAlias = openings.MatchBook | openings.EstimateBook


class BookReader:
    """Reads the book at `path`, or else the shipped ones. One that fails is not tried again."""

    def __init__(self, path: str | None, warn: Callable[[str], object]) -> None:
        self._path = path
        self._warn = warn
        self._books: dict[tuple[int, int], Book | None] = {}

    def check(self) -> None:
        """Raise BookError now if the book at `path` is missing or damaged."""
        try:
            openings.load_book(str(self._path))
        except openings.BookFileError as error:
            raise BookError(str(error)) from None

    def look_up(self, board: Board, history: Sequence[int] | None) -> Result | None:
        book, found = self._book_for(board), None
        try:
            if isinstance(book, openings.EstimateBook):
                advice = book.lookup(board.mover, board.occupied)
                found = None if advice is None else _estimated(board, *advice)
            elif book is not None:
                entry = book.lookup(board.mover, board.occupied, history)
                found = None if entry is None else result_of(*entry, source="book")
        except openings.BookFileError as error:
            self._give_up(board, error)
        return found if found is not None and found.column in board.legal_moves else None

    def opening_action(self, board: Board, may_steal: bool) -> int | None:
        """The opponent takes the better side of a first disc, so ours is the most even one."""
        book = self._book_for(board)
        values = book.first_discs if isinstance(book, openings.EstimateBook) else {}
        if not board.discs:
            return min(sorted(values), key=lambda column: abs(values[column]), default=None)
        return STEAL if may_steal and values.get(board.heights.index(1), 0) > 0 else None

    def _book_for(self, board: Board) -> Book | None:
        size = board.width, board.height
        if size not in self._books:
            try:
                self._books[size] = self._load(*size)
            except openings.BookFileError as error:
                self._give_up(board, error)
        return self._books[size]

    def _load(self, width: int, height: int) -> Book | None:
        if self._path is None:
            return openings.default_book(width, height) or openings.default_estimates(width, height)
        book = openings.load_book(self._path)
        book.check_size(width, height)
        return book

    def _give_up(self, board: Board, error: Exception) -> None:
        self._books[board.width, board.height] = None
        self._warn(f"{error}; playing on by search")


def _estimated(board: Board, column: int, value: int) -> Result:
    return CalibratedResult(*result_of(column, *score_range(board), value))._replace(source="book")
