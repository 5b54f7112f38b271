from collections.abc import Iterable, Sequence

CONFIDENCE: float  # a search's values over the network's own

def count_weights(width: int, height: int) -> int: ...
def group_terms(terms: bytes, by_row: bool) -> tuple[bytearray, bytearray]:
    """`Player.terms` as the rows of each column, or the columns of each row, in 32-bit numbers.

    It gives all the groups' members in turn, and where each of 65,536 groups starts.
    """

class Player:
    """A `Lookahead` whose values are hundredths of the log odds that the side to move wins.

    From 10,000 the search sees a forced win, which is still no proof. What one search learns
    serves the next, so answers under a node limit repeat only from the last `clear`.
    """

    def __init__(self, width: int, height: int, weights: bytes, table_mb: int = 32) -> None: ...
    @property
    def nodes(self) -> int: ...
    def set_limits(self, seconds: float | None, nodes: int | None) -> None: ...
    def stop(self) -> None: ...
    def clear(self) -> None: ...
    def set_book(self, lines: bytes) -> None:
        """Let `choose` play from the lines of an `EstimateBook`."""

    def estimate(
        self, mover: int, occupied: int, columns: Sequence[int], max_depth: int = 255
    ) -> tuple[int, int, int]: ...
    def choose(
        self, mover: int, occupied: int, steal_rule: bool = False
    ) -> tuple[int, int, int, int]:
        """A whole move: the column (-2 to steal), its value, and proven bounds on the score.

        The column is proven to reach the lower bound.
        """

    def outcome(self, mover: int, occupied: int) -> int | None:
        """1, 0 or -1 by the exact solver, or None if the limits ran out."""

    def judge(self, mover: int, occupied: int) -> tuple[int, dict[int, float]]:
        """The network alone: a value, and each safe column's rating as a log of its chance."""

    def terms(self, positions: Iterable[tuple[int, int]]) -> bytes:
        """For training: 32 bits a term, with its row of weights in the low 16.

        The high 16 number its column, counting on from one position to the next.
        """
