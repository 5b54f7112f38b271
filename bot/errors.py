"""Every error that Fourcast raises on purpose."""

from __future__ import annotations

from contextlib import contextmanager
from numbers import Integral
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator


class FourcastError(Exception):
    """The base of them all. Its message names the cause."""


class MalformedError(FourcastError, ValueError):
    """Text or data that cannot be read."""


class IllegalError(FourcastError, ValueError):
    """A move or a position that is against the rules."""


class UnsupportedError(FourcastError, ValueError):
    """A size or an option out of range."""


class ResourceError(FourcastError):
    """Memory, an optional package or a program is not to be had."""


class BookError(FourcastError):
    """A book or value table that is damaged or does not fit."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place`, if there is one, before the message of an error in the block."""
    try:
        yield
    except FourcastError as error:
        raise type(error)(f"{place}: {error}" if place else error) from None


def is_whole(value: object) -> bool:
    """Whether an argument may stand for an int, as NumPy's integers do."""
    return isinstance(value, Integral)
