"""A single file has room for no book, but for what each first disc is worth."""

from __future__ import annotations

FIRST_DISCS: dict[int, int] = {}


class BookFileError(Exception):
    pass


def default_book(width: int, height: int) -> None:
    return None


def default_values(width: int, height: int) -> None:
    return None


class EstimateBook:
    first_discs = FIRST_DISCS

    def lookup(self, mover: int, occupied: int) -> None:
        return None


def default_estimates(width: int, height: int) -> EstimateBook:
    return EstimateBook()


def load_book(path: str) -> None:
    raise BookFileError("this file cannot read books")
