"""A single file has no opening books."""

from __future__ import annotations


class BookFileError(Exception):
    pass


def default_book(width: int, height: int) -> None:
    return None


def default_values(width: int, height: int) -> None:
    return None


def load_book(path: str) -> None:
    raise BookFileError("this file cannot read books")
