"""What `Engine.prover` lends to a search of the caller's own. Only type checkers import this."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from bot.board import Board


class Prover(Protocol):
    @property
    def nodes(self) -> int:
        """What the answers so far have cost."""

    def reaches(self, board: Board, column: int, target: int) -> bool | None:
        """Whether a move scores at least `target`, or None if the limit ran out."""
