"""The evaluation for any board: a weighted sum of the open lines and the threats.

Side 0 is the first player. Zugzwang tends to leave it the cells of rows 0, 2, 4 and so on, and to
leave side 1 the others: those are a side's *good* rows.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine_ext.fallback.evaluate import Evaluation
from engine_ext.fallback.grid import count_bits
from engine_ext.fallback.linear_weights import WEIGHTS

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from engine_ext.fallback.evaluate import Line
    from engine_ext.fallback.grid import Grid

_FIRST_WEIGHT_ROWS = (6, 0, 3, 3)  # For each of the grid's directions.
_THREAT_ROW = 9
_TURN_ROW = 10


class Linear(Evaluation):
    def __init__(self, grid: Grid, weights: Sequence[Sequence[int]] = WEIGHTS) -> None:
        super().__init__(grid)
        self._weights = weights
        self._good_rows = grid.rows(0), grid.rows(1)

    def finisher(self) -> Callable[[int], int]:
        return self._grid.lane_bits.__rrshift__

    def _row(self, owner: int, index: int) -> Sequence[int]:
        return self._weights[index][3 * owner : 3 * owner + 3]

    def _weigh_line(self, line: Line, owner: int, discs: int) -> int:
        cells, direction, row = line
        index = _FIRST_WEIGHT_ROWS[direction] + min(count_bits(discs), 3) - 1
        worth, per_good_gap, per_row = self._row(owner, index)
        worth += per_good_gap * count_bits((cells ^ discs) & self._good_rows[owner])
        worth += per_row * (row - 3 if direction == 2 else row)  # 2 runs downwards.
        return -worth if owner else worth

    def _weigh_threats(self, side: int, threats: list[int]) -> int:
        lowest = self._lowest(threats[0] | threats[1]) & self._grid.full
        winner = self.zugzwang_winner(*threats)
        total = 0
        for owner, owned in enumerate(threats):
            per_good, per_other, for_zugzwang = self._row(owner, _THREAT_ROW)
            for_stack, per_buried, for_turn = self._row(owner, _TURN_ROW)
            live = owned & lowest
            good = count_bits(live & self._good_rows[owner])
            worth = per_good * good + per_other * (count_bits(live) - good)
            worth += for_zugzwang * (winner == owner) + per_buried * count_bits(owned ^ live)
            worth += for_stack * bool((live & ~threats[1 - owner]) << 1 & owned)
            worth += for_turn * (owner == side)
            total += -worth if owner else worth
        return total
