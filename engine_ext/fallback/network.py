"""The evaluation for CodinGame's board: a small neural network inside one long integer.

Each column has a few units, with the same weights in every column, and more units see the whole
board. A tally holds the inputs of them all side by side, so a move updates them by plain
additions, as in Yu Nasu's NNUE. The worth is the units above zero, added and subtracted in turn.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine_ext.fallback.evaluate import Evaluation
from engine_ext.fallback.grid import count_bits
from engine_ext.fallback.network_weights import COLUMN_UNITS, NETWORK_WEIGHTS

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from engine_ext.fallback.evaluate import Line
    from engine_ext.fallback.grid import Grid

    Term = tuple[int, int]  # A row of the weights, and the column that it is about.

NETWORK_SIZE = 9, 7
_UNIT_BITS = 14  # Three times what a unit or the worth reaches in lopsided games.
# Each side has seven rows of weights for each kind of term. Most go by the row of a cell.
_DISC, _LEVEL, _SLANTED, _UPPER_GAP, _LIVE, _BURIED, _PLACE, _OTHER = 0, 1, 3, 5, 6, 7, 8, 9


class Network(Evaluation):
    def __init__(self, grid: Grid, weights: Sequence[Sequence[int]] = NETWORK_WEIGHTS) -> None:
        super().__init__(grid)
        own_bits = COLUMN_UNITS * _UNIT_BITS
        self._inputs = []
        for row in weights:
            own, shared = _side_by_side(row[:COLUMN_UNITS]), _side_by_side(row[COLUMN_UNITS:])
            shared <<= grid.width * own_bits
            self._inputs.append([shared + (own << x * own_bits) for x in range(grid.width)])
        units = len(weights[0]) + (grid.width - 1) * COLUMN_UNITS
        self._signs = _side_by_side([1 << _UNIT_BITS - 1] * units)
        # With this offset a unit's top bit says that it is not negative.
        self._bases = [self._signs + self._sum(self.turn_terms(side)) for side in (0, 1)]

    def lines(self) -> list[Line]:
        """Each cell also counts as an upright line of its own."""
        grid = self._grid
        bits = [bit for bit in range(grid.lane_bits) if grid.full >> bit & 1]
        return super().lines() + [(1 << bit, 0, bit % grid.stride) for bit in bits]

    def finisher(self) -> Callable[[int], int]:
        # Modulo 2**n + 1 the n-bit digits count as +1 and -1 in turn. Adding `half` centres that.
        shift, signs, half = self._grid.lane_bits, self._signs, 1 << _UNIT_BITS - 1
        modulus, top = 2 * half + 1, _UNIT_BITS - 1

        def finish(tally: int) -> int:
            tally >>= shift
            active = tally & signs
            return ((tally & active - (active >> top)) % modulus + half) % modulus - half

        return finish

    def line_terms(self, line: Line, owner: int, discs: int) -> list[Term]:
        """A disc, or the gaps of an open line that is not yet a threat."""
        cells, direction, _ = line
        held, gaps = count_bits(discs), self._cells(cells ^ discs)
        if count_bits(cells) == 1:
            ((x, y),) = self._cells(cells)
            return [_term(_DISC, owner, y, x), _term(_PLACE, owner, min(x, 8 - x), x)]
        if held > 2:
            return []
        if direction == 0:
            return [_term(_PLACE, owner, 4 + held, gaps[0][0])]
        kinds = [(_LEVEL if direction == 1 else _SLANTED) + held - 1] * len(gaps)
        if held == 2 and direction > 1:
            kinds[gaps[1][1] > gaps[0][1]] = _UPPER_GAP
        return [_term(kinds[at], owner, y, x) for at, (x, y) in enumerate(gaps)]

    def threat_terms(self, threats: list[int]) -> list[Term]:
        lowest, winner = self._lowest(threats[0] | threats[1]), self.zugzwang_winner(*threats)
        terms = [] if winner is None else [_term(_OTHER, winner, 5, 4)]
        for owner, owned in enumerate(threats):
            terms += [_term(_LIVE, owner, y, x) for x, y in self._cells(owned & lowest)]
            terms += [_term(_BURIED, owner, y, x) for x, y in self._cells(owned & ~lowest)]
            stacked = (owned & lowest & ~threats[1 - owner]) << 1 & owned
            terms += [_term(_OTHER, owner, 6, x) for x, _ in self._cells(stacked)]
        return terms

    def turn_terms(self, side: int) -> list[Term]:
        return [_term(_OTHER, side, min(x, 8 - x), x) for x in range(self._grid.width)]

    def _weigh_line(self, line: Line, owner: int, discs: int) -> int:
        return self._sum(self.line_terms(line, owner, discs))

    def _weigh_threats(self, side: int, threats: list[int]) -> int:
        return self._bases[side] + self._sum(self.threat_terms(threats))

    def _sum(self, terms: list[Term]) -> int:
        return sum([self._inputs[row][x] for row, x in terms])

    def _cells(self, bits: int) -> list[tuple[int, int]]:
        cells = []
        while bits:
            cells.append(divmod((bits & -bits).bit_length() - 1, self._grid.stride))
            bits &= bits - 1
        return cells


def _term(kind: int, owner: int, index: int, column: int) -> Term:
    return (2 * kind + owner) * 7 + index, column


def _side_by_side(values: Sequence[int]) -> int:
    return sum(value << at * _UNIT_BITS for at, value in enumerate(values))
