"""What every host of the core, and the fallback, offers. Only type checkers import this.

A position is two bitboards: the discs of the side to move, and all discs. One that is finished
or impossible raises ValueError. Scores are for the side to move: a win that leaves k cells empty
scores k // 2 + 1.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence


class Kernel(Protocol):
    """The solver, the guess and the choice between them. It runs one call at a time."""

    @property
    def name(self) -> str:
        """The build, for people to read."""

    @property
    def compiled(self) -> bool:
        """False for the Python fallback, which is far slower and holds the GIL."""

    @property
    def has_network(self) -> bool:
        """Whether its estimates are a network's, in hundredths of the log odds of winning."""

    @property
    def nodes(self) -> int:
        """A running total."""

    def set_limits(self, seconds: float | None, nodes: int | None) -> None:
        """Limit all later calls together, counting from now, and forget an earlier stop."""

    def stop(self) -> None:
        """Use up the limits at once, from any thread."""

    def fork(self) -> Kernel:
        """Another kernel with its own limits and node count, which shares this one's tables."""

    def seed(self, mover: int, occupied: int, lower: int, upper: int) -> None:
        """Record bounds on a score that were proven elsewhere."""

    def clear(self) -> None:
        """Empty the tables. No fork may be searching."""

    def prove(self, mover: int, occupied: int, target: int) -> int | None:
        """A bound v: the score is at least v if v >= target, and else at most v.

        None if the limits ran out first. What the table holds is returned even then.
        """

    def estimate(
        self, mover: int, occupied: int, columns: Sequence[int], max_depth: int = 255
    ) -> tuple[int, int, int]:
        """The best of `columns` by guess, its value for the mover, and the depth completed.

        It answers even if the limits leave it nothing.
        """

    def choose(
        self,
        mover: int,
        occupied: int,
        weak: bool = True,
        soft_seconds: float | None = None,
        known: Iterable[tuple[int, int, int]] = (),
    ) -> tuple[int, int, int, int]:
        """A move: its column and value, a score that it is proven to reach, and one that no move
        is proven to pass.

        Unless `weak`, it goes on to the fastest win or longest defence, until `soft_seconds` from
        now. `known` is (column, lower, upper) as proven elsewhere, with -1 for the position.
        """

    def proven(self) -> tuple[int, int]:
        """The bounds that `choose` has reached on its position. Any thread may ask."""


class ExtensionKernel(Kernel, Protocol):
    """The extension also answers for all columns at once, on the calling thread."""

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

    def order(self, mover: int, occupied: int, target: int) -> list[int]:
        """The safe columns, as the solver's learned ordering ranks them for reaching `target`."""

    def judge(self, mover: int, occupied: int) -> tuple[int, dict[int, float]]:
        """The network's value with no search, and its rating of each safe column, as a logit."""

    def searched_moves(self) -> list[tuple[int, int]]:
        """By column, the tries and the value that the network's last search gave each move."""

    def set_book(self, lines: bytes) -> None:
        """Let `choose` play from the lines of a book of estimates, as the C upload does."""
