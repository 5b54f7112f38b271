"""Iterative deepening with the threat evaluation, in pure Python."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine_ext.fallback_budget import Budgeted, OutOfBudget
from engine_ext.fallback_evaluate import cell_worths, threat_worth
from engine_ext.fallback_grid import Grid, count_bits

if TYPE_CHECKING:
    from collections.abc import Sequence

WIN = 10000


class Lookahead(Budgeted):
    """Chooses a move where no proof is within reach."""

    def __init__(self, width: int, height: int) -> None:
        super().__init__()
        self._grid = Grid(width, height)
        self._worths = cell_worths(self._grid)

    def estimate(
        self, mover: int, occupied: int, columns: Sequence[int], max_depth: int = 255
    ) -> tuple[int, int, int]:
        """The best of `columns`, its value for the mover, and the depth that was completed."""
        grid = self._grid
        grid.check(mover, occupied)
        playable = grid.playable(occupied)
        if not columns or not all(
            0 <= column < grid.width and playable & grid.columns[column] for column in columns
        ):
            raise ValueError("the columns to choose from must be open")
        empty = grid.cells - count_bits(occupied)
        mine = grid.threats(mover, occupied)
        theirs = grid.threats(mover ^ occupied, occupied)
        moves = [(playable & grid.columns[c], c) for c in grid.centre_first if c in columns]
        for move, column in moves:
            if move & mine:
                return column, WIN + empty, 1
        moves.sort(key=lambda pair: (not pair[0] & theirs, bool(pair[0] << 1 & theirs)))
        worths, good_rows = (
            self._worths,
            (grid.rows(grid.height % 2), grid.rows(1 - grid.height % 2)),
        )
        check_at = 0.0

        def search(
            mover: int,
            occupied: int,
            theirs: int,
            empty: int,
            worth: int,
            depth: int,
            alpha: int,
            beta: int,
        ) -> int:
            nonlocal check_at
            if self.nodes >= check_at:
                check_at = self.next_check(self.nodes)
            self.nodes += 1
            playable = grid.playable(occupied)
            mine = grid.threats(mover, occupied)
            if mine & playable:
                return WIN + empty
            if empty <= 1:
                return 0
            forced = playable & theirs
            moves = (forced or playable) & ~(theirs >> 1)
            if not moves or forced & (forced - 1):
                return -WIN - empty + 1
            if depth <= 0 and not forced:
                return worth + threat_worth(grid, mine, theirs, good_rows[empty & 1])
            for column in grid.centre_first:
                move = moves & grid.columns[column]
                if move:
                    made = grid.threats(mover | move, occupied | move)
                    alpha = max(
                        alpha,
                        -search(
                            mover ^ occupied,
                            occupied | move,
                            made,
                            empty - 1,
                            -worth - worths[move],
                            depth - 1,
                            -beta,
                            -alpha,
                        ),
                    )
                    if alpha >= beta:
                        break
            return alpha

        answer = moves[0][1], 0, 0
        try:
            for depth in range(1, min(max_depth, empty) + 1):
                best = -2 * WIN
                for move, column in list(moves):
                    made = grid.threats(mover | move, occupied | move)
                    value = -search(
                        mover ^ occupied,
                        occupied | move,
                        made,
                        empty - 1,
                        -worths[move],
                        depth - 1,
                        -2 * WIN,
                        -best,
                    )
                    if value > best:
                        best = value
                        moves.remove((move, column))
                        moves.insert(0, (move, column))
                answer = moves[0][1], best, depth
                if abs(best) >= WIN:
                    break
        except OutOfBudget:
            pass
        return answer
