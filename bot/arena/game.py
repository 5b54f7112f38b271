"""The record of one refereed game."""

from __future__ import annotations

from dataclasses import dataclass

from bot.arena.rules import STEAL

CAUSES = ("timeout", "crash", "illegal", "flood")


class Fault(Exception):
    """A player failed to give a usable reply. `cause` is one of CAUSES."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(detail)
        self.cause = cause
        self.detail = detail


@dataclass(frozen=True)
class Turn:
    """One request. `action` is a column, STEAL, or None if the request failed."""

    seat: int
    action: int | None
    ms: float
    allowed_ms: int
    rejected: str | None = None  # the reply, where there was one and it did not count


@dataclass(frozen=True)
class Forfeit:
    seat: int
    cause: str
    detail: str
    stderr: str = ""


@dataclass(frozen=True)
class Game:
    """`players` and `winner` go by seat; seat 0 moves first. A draw has no winner."""

    players: tuple[str, str]
    opening: tuple[int, ...]
    turns: tuple[Turn, ...]
    winner: int | None
    forfeit: Forfeit | None = None
    number: int = 1  # in its event; games 1 and 2 are a pair, then 3 and 4

    @property
    def actions(self) -> tuple[int, ...]:
        """The opening, then every column or steal that was played."""
        return self.opening + tuple(turn.action for turn in self.turns if turn.action is not None)

    @property
    def moves(self) -> tuple[int, ...]:
        """The column of each disc, from the empty board."""
        return tuple(action for action in self.actions if action != STEAL)

    @property
    def stolen(self) -> bool:
        """Whether seat 1 stole, and so owns discs 1, 3, 5 and so on."""
        return STEAL in self.actions

    @property
    def move_times_ms(self) -> tuple[float | None, ...]:
        """The time for each of `moves`, retries included; None for those of the opening."""
        times: list[float | None] = [None] * len(self.opening)
        spent = 0.0
        for turn in self.turns:
            spent += turn.ms
            if turn.action is not None:
                if turn.action != STEAL:
                    times.append(spent)
                spent = 0.0
        return tuple(times)

    def times_ms(self, seat: int) -> list[float]:
        """The time for each request to a seat. A command's first includes its start-up."""
        return [turn.ms for turn in self.turns if turn.seat == seat]

    def points(self, seat: int) -> float:
        return 0.5 if self.winner is None else float(self.winner == seat)
