"""What a position is worth to the pure-Python lookahead."""

from __future__ import annotations

from engine_ext.fallback_grid import Grid, count_bits


def cell_worths(grid: Grid) -> dict[int, int]:
    """For each cell's bit, the number of fours that pass through it."""
    worths = {}
    for bit in range(grid.width * grid.stride):
        worths[1 << bit] = 0
    for step in grid.directions:
        starts = grid.fours(grid.full, step)
        for bit in range(grid.width * grid.stride):
            if starts >> bit & 1:
                for offset in range(4):
                    worths[1 << bit + offset * step] += 1
    return worths


def threat_worth(grid: Grid, mine: int, theirs: int, good_rows: int) -> int:
    """The balance of threats for the side that is left the cells of `good_rows` by zugzwang."""
    return 8 * (count_bits(mine) - count_bits(theirs)) + 20 * (
        count_bits(mine & good_rows) - count_bits(theirs & ~good_rows)
    )
