"""Board sizes and their bit masks. Bit `column * (height + 1) + row` is a cell."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from bot.errors import MalformedError, UnsupportedError, is_whole
from bot.textfile import excerpt

if TYPE_CHECKING:
    from collections.abc import Callable

USUAL_SIZE = (7, 6)
MIN_SIDE = 4
MAX_SIDE = 20
KERNEL_BITS = 128

count_bits: Callable[[int], int] = getattr(int, "bit_count", lambda bits: bin(bits).count("1"))


def check_size(width: int, height: int) -> None:
    """Raise UnsupportedError unless Fourcast plays a board of this size."""
    if not (is_whole(width) and is_whole(height)):
        raise UnsupportedError(f"a board's size is two whole numbers, not {width!r}x{height!r}")
    width, height = int(width), int(height)
    if min(width, height) < MIN_SIDE:
        raise UnsupportedError(f"a {width}x{height} board is too small: the least is 4x4")
    if max(width, height) > MAX_SIDE and width * (height + 1) > KERNEL_BITS:
        raise UnsupportedError(f"a {width}x{height} board is too large: the most is 20x20")


def parse_size(text: str) -> tuple[int, int]:
    """`WxH` as the width and height of a board that Fourcast plays."""
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})\s*", text)
    if found is None:
        raise MalformedError(f"a size is WIDTHxHEIGHT, such as 9x7, not {excerpt(text)}")
    width, height = int(found[1]), int(found[2])
    check_size(width, height)
    return width, height


class Geometry:
    """The masks and line-finding of one board size."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.size = width, height
        self.stride = height + 1
        self.columns = [((1 << height) - 1) << (c * self.stride) for c in range(width)]
        self.cells = sum(self.columns)
        self.bottom = sum(1 << (c * self.stride) for c in range(width))
        self.apart = (width + 1) * self.stride  # a shift that lays a second board beside this one
        self.steps = (1, self.stride, self.stride - 1, self.stride + 1)

    def playable(self, occupied: int) -> int:
        return (occupied + self.bottom) & self.cells

    def columns_in(self, cells: int) -> tuple[int, ...]:
        return tuple(column for column, mask in enumerate(self.columns) if cells & mask)

    def fours(self, discs: int) -> int:
        """Every disc that is part of four in a row."""
        found = 0
        for step in self.steps:
            pairs = discs & discs >> step
            starts = pairs & pairs >> 2 * step
            if starts:
                starts |= starts << step
                found |= starts | starts << 2 * step
        return found

    def threats(self, discs: int) -> int:
        """Every cell, empty or not, that would complete a four with `discs`."""
        found = 0
        for step in self.steps:
            before, after = discs << step, discs >> step
            found |= before & discs << 2 * step & (after | discs << 3 * step)
            found |= after & discs >> 2 * step & (before | discs >> 3 * step)
        return found & self.cells

    def mirror(self, cells: int) -> int:
        return sum(
            (cells & mask) >> column * self.stride << (self.width - 1 - column) * self.stride
            for column, mask in enumerate(self.columns)
        )


@lru_cache(maxsize=None, typed=True)
def geometry_of(width: int, height: int) -> Geometry:
    check_size(width, height)
    return Geometry(int(width), int(height))
