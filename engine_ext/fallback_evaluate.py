"""What a position is worth to the pure-Python lookahead.

The worth is the sum of the lines still open to each side, plus the balance of threats. Both parts
are remembered as they are met, so that a move usually costs four dict lookups.

Side 0 is the first player. Zugzwang tends to leave it the cells of rows 0, 2, 4 and so on, and to
leave side 1 the others: those are a side's *good* rows.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine_ext.fallback_grid import count_bits
from engine_ext.fallback_weights import WEIGHTS

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from engine_ext.fallback_grid import Grid

    Lines = list[tuple[int, int, int]]  # Of each: its cells, direction, and first cell's row.

# The effect of a move is `new threats << GAIN_BITS | gain + GAIN_BIAS`, so that the effects along
# its four directions can simply be added.
GAIN_BITS = 20
GAIN_BIAS = 1 << GAIN_BITS - 1

_FIRST_WEIGHT_ROWS = (6, 0, 3, 3)  # For each of the grid's directions.
_THREAT_ROW = 9
_TURN_ROW = 10
_MEMO_ENTRIES = 2730  # Small enough to resize or clear within a tenth of a millisecond.

if TYPE_CHECKING:
    _IntDict = dict[int, int]
else:
    _IntDict = dict


class Memo(_IntDict):
    """A function's results, computed on first use."""

    def __init__(self, function: Callable[[int], int]) -> None:
        self._function = function

    def __missing__(self, key: int) -> int:
        if len(self) >= _MEMO_ENTRIES:
            self.clear()
        value = self[key] = self._function(key)
        return value


class Evaluation:
    """Judges positions on one grid. A *pair* is `mover's bits | opponent's bits << lane_bits`."""

    def __init__(self, grid: Grid, weights: Sequence[Sequence[int]] = WEIGHTS) -> None:
        self._grid = grid
        self._weights = [[row[:3] for row in weights], [row[3:] for row in weights]]
        self._good_rows = grid.rows(0), grid.rows(1)
        self._odd_remainder_rows = grid.rows(grid.height % 2)
        self._lines = [
            (sum(1 << bit + offset * step for offset in range(4)), direction, bit % grid.stride)
            for direction, step in enumerate(grid.directions)
            for starts in [grid.fours(grid.full, step)]
            for bit in range(grid.lane_bits)
            if starts >> bit & 1
        ]
        # By the side to move: from a pair of threat masks to their worth.
        self.threat_worths = [Memo(self._threat_judge(side)) for side in (0, 1)]
        # By the side to move: from a move to what `effects_of` returned for it.
        self.effects: list[dict[int, tuple[Any, ...]]] = [{}, {}]

    def worth(self, mover: int, occupied: int) -> int:
        """The whole worth of a position to the side to move, from scratch."""
        grid, other, side = self._grid, mover ^ occupied, count_bits(occupied) & 1
        threats = grid.threats(mover, occupied) | grid.threats(other, occupied) << grid.lane_bits
        return self.line_worth(side, mover, other) + self.threat_worths[side][threats]

    def line_worth(self, side: int, mover: int, other: int) -> int:
        """The worth to `side`, who has the discs `mover`, of all the lines."""
        return self._worth_along(self._lines, side, mover, other)

    def line_gain(self, side: int, mover: int, other: int, move: int) -> int:
        """What `move` adds to `line_worth`."""
        return self._gain(
            [line for line in self._lines if line[0] & move], side, mover, other, move
        )

    def forget(self, occupied: int) -> None:
        """Drop the effects of moves to these cells, so that memory stays low in a long game."""
        for effects in self.effects:
            for move in [move for move in effects if move & occupied]:
                del effects[move]

    def effects_of(self, side: int, move: int) -> tuple[Any, ...]:
        """For each direction a mask and a memo: `memo[pair of discs & mask]` is the effect."""
        parts: list[int | Memo] = []
        through = [line for line in self._lines if line[0] & move]
        for direction in range(4):
            lines = [line for line in through if line[1] == direction]
            near = 0
            for cells, _, _ in lines:
                near |= cells
            parts += near | near << self._grid.lane_bits, Memo(self._effect(side, move, lines))
        effects = self.effects[side][move] = tuple(parts)
        return effects

    def _effect(self, side: int, move: int, lines: Lines) -> Callable[[int], int]:
        def effect(pair: int) -> int:
            mover, other = pair & self._grid.full, pair >> self._grid.lane_bits
            threats = 0
            for cells, _, _ in lines:
                gaps = cells & ~(mover | move)
                if not gaps & (gaps - 1 | other):
                    threats |= gaps
            gain = self._gain(lines, side, mover, other, move)
            return (threats << GAIN_BITS) + gain + GAIN_BIAS // 4

        return effect

    def _gain(self, lines: Lines, side: int, mover: int, other: int, move: int) -> int:
        before = self._worth_along(lines, side, mover, other)
        return self._worth_along(lines, side, mover | move, other) - before

    def _worth_along(self, lines: Lines, side: int, mover: int, other: int) -> int:
        total = 0
        for cells, direction, row in lines:
            ours, theirs = cells & mover, cells & other
            if bool(ours) != bool(theirs):
                owner, discs = side if ours else 1 - side, ours | theirs
                weight_row = _FIRST_WEIGHT_ROWS[direction] + min(count_bits(discs), 3) - 1
                worth, per_good_gap, per_row = self._weights[owner][weight_row]
                worth += per_good_gap * count_bits((cells ^ discs) & self._good_rows[owner])
                worth += per_row * (row - 3 if direction == 2 else row)  # 2 runs downwards.
                total += worth if ours else -worth
        return total

    def _threat_judge(self, side: int) -> Callable[[int], int]:
        def judge(pair: int) -> int:
            threats = [pair & self._grid.full, pair >> self._grid.lane_bits]
            if side:
                threats.reverse()
            lowest = self._lowest(threats[0] | threats[1]) & self._grid.full
            winner = self.zugzwang_winner(*threats)
            total = self._weights[side][_TURN_ROW][2]
            for owner, owned in enumerate(threats):
                per_good, per_other, for_zugzwang = self._weights[owner][_THREAT_ROW]
                for_stack, per_buried, _ = self._weights[owner][_TURN_ROW]
                live = owned & lowest
                good = count_bits(live & self._good_rows[owner])
                worth = per_good * good + per_other * (count_bits(live) - good)
                worth += for_zugzwang * (winner == owner) + per_buried * count_bits(owned ^ live)
                worth += for_stack * bool((live & ~threats[1 - owner]) << 1 & owned)
                total += worth if owner == side else -worth
            return total

        return judge

    def _lowest(self, cells: int) -> int:
        """The lowest of `cells` in each column, or the column's spare bit if it has none."""
        cells |= self._grid.bottom << self._grid.height
        return cells & ~(cells - self._grid.bottom)

    def zugzwang_winner(self, first: int, second: int) -> int | None:
        """The side that these threats favour once the harmless moves run out, if either."""
        grid, threats = self._grid, [first, second]
        while threats[0] or threats[1]:
            lowest = self._lowest(threats[0] | threats[1])
            live = lowest & grid.full
            alone = [live & ~threats[1], live & ~threats[0]]
            stacked = [bool(alone[side] << 1 & threats[side]) for side in (0, 1)]
            # Every cell is harmless, up to the one just below a column's lowest threat.
            stuck = (count_bits(lowest - grid.bottom) - count_bits(live)) & 1
            if any(stacked):
                return stuck if stacked[stuck] else 1 - stuck
            if not alone[stuck]:
                return 1 - stuck
            # Give up a threat, if possible one that frees an odd number of moves.
            spent = alone[stuck] & self._odd_remainder_rows or alone[stuck]
            spent &= -spent
            threats[stuck] ^= spent
            threats[1 - stuck] &= ~(spent << 1)
        return None
