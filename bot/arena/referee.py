"""One game between two players, on the wall clock."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Sequence

from bot.arena.conditions import PLATFORMS, Conditions
from bot.arena.game import Fault, Forfeit, Game, Turn
from bot.arena.players import Player, Request
from bot.arena.rules import STEAL, Position
from bot.errors import IllegalError

SAVED_STDERR_CHARACTERS = 1 << 16
SAVED_REPLY_CHARACTERS = 80


def play_game(
    first: Player,
    second: Player,
    conditions: Conditions = PLATFORMS["riddles"],
    opening: Sequence[int] = (),
    *,
    until: Callable[[Position], bool] | None = None,
) -> Game:
    """Play from the columns of `opening`, in which `first` owns the first disc.

    A player's failure is a forfeit, not an exception. `until` sees the position after each move
    that leaves the game open, and breaks the game off, with no winner, by returning True.
    """
    players = (first, second)
    table = _Table(players, conditions, Position(conditions.width, conditions.height, opening))
    position = table.position
    fault = None
    with contextlib.ExitStack() as seated:
        for seat, player in enumerate(players):
            player.start(conditions, seat)
            seated.callback(player.finish)
        while fault is None and not position.is_over:
            fault = table.take_turn()
            if until and fault is None and not position.is_over and until(position):
                break
    winner, forfeit = position.winner, None
    if fault:
        stderr = players[position.seat].stderr[-SAVED_STDERR_CHARACTERS:]
        winner = 1 - position.seat
        forfeit = Forfeit(position.seat, fault.cause, fault.detail, stderr)
    return Game((first.name, second.name), tuple(opening), tuple(table.turns), winner, forfeit)


class _Table:
    """The state of a game in play: the position, both clocks and the turns so far."""

    def __init__(
        self, players: tuple[Player, Player], conditions: Conditions, position: Position
    ) -> None:
        self.position = position
        self.turns: list[Turn] = []
        self._players = players
        self._conditions = conditions
        self._allowed_ms = [conditions.clock.start_ms] * 2
        self._steal = conditions.steal and all(player.knows_steal for player in players)

    def take_turn(self) -> Fault | None:
        """Get one action from the seat to move, or the fault that loses it the game."""
        player = self._players[self.position.seat]
        fault = None
        for attempt in range(player.attempts):
            fault = self._ask(player, retry=attempt > 0)
            if fault and fault.cause != "illegal":
                break
            player.replied(self.position)
            if fault is None:
                break
        return fault

    def _ask(self, player: Player, retry: bool) -> Fault | None:
        seat = self.position.seat
        allowed_ms = self._allowed_ms[seat]
        steal = self._steal and len(self.position.actions) == 1
        request = Request(self._conditions, self.position, allowed_ms, retry, steal)
        action, fault, rejected = None, None, None
        started = time.perf_counter()
        try:
            action = player.move(request)
        except Fault as raised:
            fault = raised
        ms = round((time.perf_counter() - started) * 1000, 2)
        self._allowed_ms[seat] = self._conditions.clock.after(allowed_ms, ms)

        answered = fault is None or fault.cause == "illegal"
        if answered and player.timed and ms > allowed_ms:
            fault = Fault("timeout", f"replied after {ms:.1f} ms of {allowed_ms} ms")
        elif action is not None:
            fault = self._apply(action, steal)
        if fault and fault.cause == "illegal":
            rejected = (player.reply or "")[:SAVED_REPLY_CHARACTERS]
            fault = Fault("illegal", f"replied {rejected!r}, but {fault.detail}")
        self.turns.append(Turn(seat, None if fault else action, ms, allowed_ms, rejected))
        return fault

    def _apply(self, action: int, steal: bool) -> Fault | None:
        if action == STEAL and not steal:
            return Fault("illegal", "no steal is on offer")
        try:
            self.position.play(action)
        except IllegalError as error:
            return Fault("illegal", str(error))
        return None
