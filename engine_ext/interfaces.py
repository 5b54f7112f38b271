"""What the native searches and the Python ones both offer. Only type checkers import this.

A position is two bitboards: the discs of the side to move, and all discs. One that is finished
or impossible raises ValueError. Scores are for the side to move: a win that leaves k cells empty
scores k // 2 + 1.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from collections.abc import Sequence


class Search(Protocol):
    """Runs one call at a time, within limits."""

    @property
    def nodes(self) -> int:
        """A running total."""

    def set_limits(self, seconds: float | None, nodes: int | None) -> None:
        """Limit all later calls together, counting from now, and forget an earlier stop."""

    def stop(self) -> None:
        """Use up the limits at once, from any thread."""


class Kernel(Search, Protocol):
    """The exact solver. Its table holds nothing but proofs."""

    @property
    def name(self) -> str:
        """The build, for people to read."""

    @property
    def compiled(self) -> bool:
        """False for the Python solver, which is far slower and holds the GIL."""

    def fork(self) -> Kernel:
        """Another kernel with its own limits and node count, which shares this one's table."""

    def prove(self, mover: int, occupied: int, target: int) -> int | None:
        """A bound v: the score is at least v if v >= target, and else at most v.

        None if the limits ran out first. What the table holds is returned even then.
        """

    def order(self, mover: int, occupied: int, target: int) -> list[int]:
        """The legal columns, the likeliest to reach `target` first."""

    def seed(self, mover: int, occupied: int, lower: int, upper: int) -> None:
        """Record bounds on a score that were proven elsewhere."""

    def clear(self) -> None:
        """Empty the table. No fork may be searching."""


class CompiledKernel(Kernel, Protocol):
    """A kernel that is `compiled` also answers for all columns at once, on the calling thread."""

    def score_moves(
        self, mover: int, occupied: int, weak: bool, nodes: int
    ) -> tuple[list[tuple[int, int, int]], int] | None:
        """Each legal (column, lower, upper) and the nodes spent, or None if `nodes` are too few.

        They take the place of the limits, and should be few: it keeps the GIL.
        """

    def find_impossible(self, grids: bytes) -> int | None:
        """The index of the first grid that Board would refuse. A cell is a byte: 0, 1 or 2."""

    def score_grids(
        self, grids: bytes, ceilings: bytes, scores: bytearray, weak: bool, nodes: int
    ) -> None:
        """Fill in the 16-bit scores that are UNPROVEN, within the limits and `nodes` for each.

        A grid's ceiling is a signed byte that none of its scores is above. A column that cannot
        be played gets NO_MOVE. With `weak`, a score is 1, 0 or -1.
        """


class Lookahead(Search, Protocol):
    """Chooses a move where no proof is within reach."""

    def estimate(
        self, mover: int, occupied: int, columns: Sequence[int], max_depth: int = 255
    ) -> tuple[int, int, int]:
        """The best of `columns`, its value for the mover, and the depth that was completed.

        It answers even if the limits leave it nothing.
        """


class Player(Lookahead, Protocol):
    """A lookahead with a solver of its own, whose values are in hundredths of the log odds."""

    def choose(self, mover: int, occupied: int) -> tuple[int, int, int, int]:
        """A whole move: its column and value, and proven bounds, whose lower one it reaches."""

    def clear(self) -> None:
        """Forget what earlier searches learnt."""
