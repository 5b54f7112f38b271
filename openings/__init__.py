"""The generated books and their lookup. Positions are bitboards; nothing here knows the bot."""

from __future__ import annotations

import os
from mmap import mmap
from typing import Any, TypeVar

from openings.container import BookFile, BookFileError, kind_of, read_file
from openings.estimates import EstimateBook
from openings.match_book import Entry, MatchBook
from openings.values import ValueTable

__all__ = [
    "BookFileError",
    "Entry",
    "EstimateBook",
    "MatchBook",
    "ValueTable",
    "default_book",
    "default_estimates",
    "default_values",
    "load_any",
    "load_book",
    "shipped_path",
]

_File = TypeVar("_File", bound=BookFile)

_DIRECTORY = os.path.dirname(os.path.abspath(__file__))
_shipped: dict[str, Any] = {}


def shipped_path(width: int, height: int, suffix: str) -> str:
    """Return where the "book", "values" or "estimates" for a board size would be shipped."""
    return os.path.join(_DIRECTORY, f"{width}x{height}.{suffix}")


def load_book(path: str) -> MatchBook | EstimateBook:
    """Read and check a book of moves, proven or estimated."""
    return _book_in(read_file(path), path)


def load_any(path: str) -> MatchBook | ValueTable | EstimateBook:
    """Read and check a file of whichever kind it says it is."""
    data = read_file(path)
    return ValueTable(data, path) if kind_of(data) == ValueTable.KIND else _book_in(data, path)


def _book_in(data: bytes | mmap, path: str) -> MatchBook | EstimateBook:
    return (EstimateBook if kind_of(data) == EstimateBook.KIND else MatchBook)(data, path)


def _load_shipped(kind: type[_File], width: int, height: int) -> _File | None:
    path = shipped_path(width, height, kind.SUFFIX)
    if path not in _shipped and os.path.exists(path):
        book = kind(read_file(path), path)
        book.check_size(width, height)
        _shipped[path] = book
    return _shipped.get(path)


def default_book(width: int, height: int) -> MatchBook | None:
    """Return the shipped match book for a board size, or None if there is none."""
    return _load_shipped(MatchBook, width, height)


def default_values(width: int, height: int) -> ValueTable | None:
    """Return the shipped value table for a board size, or None if there is none."""
    return _load_shipped(ValueTable, width, height)


def default_estimates(width: int, height: int) -> EstimateBook | None:
    """Return the shipped book of estimates for a board size, or None if there is none."""
    return _load_shipped(EstimateBook, width, height)
