"""The value table: the exact score of every unfinished position of a few discs."""

from __future__ import annotations

import struct

from openings.container import VALUE_TABLE, BookFile


def position_key(mover: int, occupied: int, width: int, height: int) -> int:
    """Return a number shared only by a position and its mirror image.

    In base 3 it lists each column from the bottom, 1 for the mover's disc and 2 for the other's,
    with a 0 between columns. Eight discs on seven columns fit three bytes.
    """
    forward = backward = 0
    backward_scale = 1
    for column in range(width):
        cell = 1 << column * (height + 1)
        digits, scale = 0, 3
        while occupied & cell:
            digits = 3 * digits + (1 if mover & cell else 2)
            scale *= 3
            cell <<= 1
        forward = forward * scale + digits
        backward += digits * backward_scale
        backward_scale *= scale
    return min(forward, backward)


class ValueTable(BookFile):
    """Scores for the side to move, for positions of up to `max_discs` discs."""

    KIND = VALUE_TABLE
    VALUE = struct.Struct("b")

    def score(self, mover: int, occupied: int) -> int | None:
        """Return the exact score, or None if the game is over or has too many discs."""
        if bin(occupied).count("1") > self.max_discs:
            return None
        found = self._find(position_key(mover, occupied, self.width, self.height))
        return None if found is None else found[0]
