"""One question put to a kernel: its budget, and what has been proven about each column."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.engine.allowance import PROOF_SHARE, least
from bot.result import CalibratedResult, outcome_of, result_of, score_range
from engine_ext.proof.bounds import tighter_bounds

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from bot.board import Board
    from bot.engine.allowance import Allowance
    from bot.result import Result
    from engine_ext.interfaces import Kernel, Lookahead, Player, Search


class Inquiry:
    """The state of one call to an Engine. `look_up` gives a stored exact score, or None.

    `player` is the lookahead again, if it can also play a whole move.
    """

    def __init__(
        self,
        kernel: Kernel,
        lookahead: Lookahead,
        look_up: Callable[[Board], int | None],
        allowance: Allowance,
        player: Player | None = None,
    ) -> None:
        self._kernel = kernel
        self._lookahead = lookahead
        self._player = player
        self._look_up = look_up
        self._allowance = allowance
        self._nodes_before = kernel.nodes + lookahead.nodes
        self._bounds: dict[Board, tuple[int, int]] = {}
        self.stopped = False
        self._searched = False
        self._looked_up = False

    def stop(self) -> None:
        self.stopped = True
        self._kernel.stop()
        self._lookahead.stop()

    @property
    def nodes(self) -> int:
        return self._kernel.nodes + self._lookahead.nodes - self._nodes_before

    @property
    def allowance(self) -> Allowance:
        self._allowance.nodes = self.nodes
        return self._allowance

    def _allow(self, search: Search, seconds: float | None, nodes: float | None) -> None:
        search.set_limits(seconds, None if nodes is None else int(nodes))
        if self.stopped:
            search.stop()

    def allow_proofs(
        self, share: float = 1, soft: bool = False, part: float = 1, most_nodes: int | None = None
    ) -> None:
        """Let the kernel use a part of what is left until `share` of the whole limit is spent."""
        seconds, nodes, _ = self.allowance.part(part, share, soft)
        self._allow(self._kernel, seconds, least(nodes, most_nodes))

    def proof_share(self, board: Board) -> float:
        return self._allowance.proof_share(board, self._kernel.compiled)

    def bounds(self, board: Board) -> tuple[int, int]:
        """What is proven so far, for the side to move."""
        if board not in self._bounds:
            worst, best = score_range(board)
            if board.is_over:
                score: int | None = worst - 1 if board.winner else 0
            elif board.winning_moves:
                score = best
            elif not board.safe_moves:
                score = worst
            else:
                score = self._look_up(board)
                self._looked_up |= score is not None
            self._bounds[board] = (min(worst + 1, 0), best - 1) if score is None else (score, score)
        return self._bounds[board]

    def move_bounds(self, board: Board, column: int) -> tuple[int, int]:
        """What is proven about a move, for the side that plays it."""
        lower, upper = self.bounds(board.play(column))
        return -upper, -lower

    def learn(self, board: Board, lower: int, upper: int) -> None:
        """Add bounds that were proven some other way."""
        known_lower, known_upper = self.bounds(board)
        self._bounds[board] = max(lower, known_lower), min(upper, known_upper)

    def tighten(self, board: Board, weak: bool) -> tuple[int, int]:
        lower, upper = self.bounds(board)
        self._searched |= lower < upper
        for bounds in tighter_bounds(self._kernel, board.mover, board.occupied, lower, upper, weak):
            self._bounds[board] = bounds  # at once, for `progress`
        return self._bounds[board]

    def ask(self, board: Board, target: int) -> bool | None:
        """Whether a position scores at least `target`, or None if the limit ran out."""
        lower, upper = self.bounds(board)
        if lower < target <= upper:
            self._searched = True
            bound = self._kernel.prove(board.mover, board.occupied, target)
            if bound is None:
                return None
            lower, upper = (bound, upper) if bound >= target else (lower, bound)
            self._bounds[board] = lower, upper
        return lower >= target

    def reaches(self, board: Board, column: int, target: int) -> bool | None:
        """The same of a move."""
        refuted = self.ask(board.play(column), 1 - target)
        return None if refuted is None else not refuted

    def progress(self, board: Board) -> Result:
        """What is proven so far. It changes nothing, so any thread may ask."""
        lower, upper = self._bounds.get(board, score_range(board))
        found = [self._bounds.get(board.play(column)) for column in board.legal_moves]
        replies = [bounds for bounds in found if bounds is not None]
        lower = max([lower, *(-bounds[1] for bounds in replies)])
        if len(replies) == len(found):
            upper = min(upper, max(-bounds[0] for bounds in replies))
        return result_of(None, lower, upper, nodes=self.nodes, seconds=self._allowance.elapsed)

    def order(self, board: Board, target: int) -> list[int]:
        """The legal columns, the likeliest to reach `target` first."""
        return self._kernel.order(board.mover, board.occupied, target)

    def solve(self, board: Board, weak: bool) -> Result:
        self.allow_proofs(PROOF_SHARE)
        lower, upper = self.tighten(board, weak=True)
        if outcome_of(lower, upper) is None:
            return self.result(None, lower, upper, self.estimate(board, board.legal_moves)[1])
        self.allow_proofs(soft=True)
        return self.result(None, *self.tighten(board, weak))

    def estimate(
        self, board: Board, columns: Sequence[int], share: float = 1, part: float = 1
    ) -> tuple[int, int]:
        """The best of some columns, and its value."""
        self._allow(self._lookahead, *self.allowance.part(part, share)[:2])
        column, value, _ = self._lookahead.estimate(board.mover, board.occupied, list(columns))
        return column, value

    @property
    def has_player(self) -> bool:
        return self._player is not None

    def play(self, board: Board) -> tuple[int, int]:
        """Give the player the whole limit, learn what it proves, return its column and value."""
        assert self._player is not None
        self._searched = True
        self._allow(self._player, *self.allowance.part(1)[:2])
        column, value, lower, upper = self._player.choose(board.mover, board.occupied)
        self.learn(board, lower, upper)
        for move in board.legal_moves:
            child = board.play(move)
            self.learn(child, -upper, -lower if move == column else self.bounds(child)[1])
            if outcome_of(lower, upper) is not None and not child.is_over:
                # Its table is its own, and the kernel's serves later calls.
                self._kernel.seed(child.mover, child.occupied, *self.bounds(child))
        return column, value

    def result(self, column: int | None, lower: int, upper: int, estimate: int = 0) -> Result:
        source = "book" if self._looked_up and not self._searched else "proof"
        seconds = self._allowance.elapsed
        found = result_of(column, lower, upper, estimate, source, self.nodes, seconds)
        return CalibratedResult(*found) if self._player and found.kind == "estimate" else found
