"""The generated books and their lookup. Positions are bitboards; nothing here knows the bot."""

from __future__ import annotations

import os

from openings.container import BookFileError, read_file
from openings.match_book import Entry, MatchBook
from openings.values import ValueTable

__all__ = [
    "BookFileError",
    "Entry",
    "MatchBook",
    "ValueTable",
    "default_book",
    "default_values",
    "load_book",
    "shipped_path",
]

_DIRECTORY = os.path.dirname(os.path.abspath(__file__))
_books: dict[str, MatchBook] = {}
_tables: dict[str, ValueTable] = {}


def shipped_path(width: int, height: int, suffix: str) -> str:
    """Return where the "book" or the "values" for a board size would be shipped."""
    return os.path.join(_DIRECTORY, f"{width}x{height}.{suffix}")


def load_book(path: str) -> MatchBook:
    """Read and check a match book."""
    return MatchBook(read_file(path), path)


def default_book(width: int, height: int) -> MatchBook | None:
    """Return the shipped match book for a board size, or None if there is none."""
    path = shipped_path(width, height, "book")
    if path not in _books and os.path.exists(path):
        book = load_book(path)
        book.check_size(width, height)
        _books[path] = book
    return _books.get(path)


def default_values(width: int, height: int) -> ValueTable | None:
    """Return the shipped value table for a board size, or None if there is none."""
    path = shipped_path(width, height, "values")
    if path not in _tables and os.path.exists(path):
        table = ValueTable(read_file(path), path)
        table.check_size(width, height)
        _tables[path] = table
    return _tables.get(path)
