"""The referee's side of each protocol: what a bot is told, and which replies count."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod

from bot.arena.conditions import Conditions
from bot.arena.rules import STEAL, Position

_NUMBER = r"(0|-?[1-9][0-9]{0,8})"


class Dialect(ABC):
    attempts = 1  # the bad reply that loses the game
    knows_steal = False

    @abstractmethod
    def greeting(self, conditions: Conditions, seat: int) -> list[str]:
        """The lines that open a game."""

    @abstractmethod
    def request(self, position: Position, allowed_ms: int, retry: bool, steal: bool) -> list[str]:
        """The lines that ask for a move."""

    def echo(self, position: Position) -> list[str]:
        """The lines that follow the bot's own reply."""
        return []

    def parse(self, reply: str) -> int | None:
        """The action that a reply names, or None if it is not in the protocol's form."""
        found = re.fullmatch(f"place_disc {_NUMBER}", reply)
        return int(found[1]) if found else None

    def reply(self, action: int) -> str:
        return f"place_disc {action}"


class Riddles(Dialect):
    def greeting(self, conditions: Conditions, seat: int) -> list[str]:
        return [
            "settings player_names player0,player1",
            f"settings your_bot player{seat}",
            f"settings timebank {conditions.clock.start_ms}",
            f"settings time_per_move {conditions.clock.move_ms}",
            f"settings your_botid {seat}",
            f"settings field_width {conditions.width}",
            f"settings field_height {conditions.height}",
        ]

    def request(self, position: Position, allowed_ms: int, retry: bool, steal: bool) -> list[str]:
        cells = ",".join(",".join(row) for row in position.rows("0", "1", "."))
        return [
            f"update game round {len(position.actions) // 2 + 1}",
            f"update game field {cells}",
            f"action move {allowed_ms}",
        ]


class TheAIGames(Dialect):
    attempts = 3

    def greeting(self, conditions: Conditions, seat: int) -> list[str]:
        return [
            f"settings timebank {conditions.clock.start_ms}",
            f"settings time_per_move {conditions.clock.move_ms}",
            "settings player_names player1,player2",
            f"settings your_bot player{seat + 1}",
            f"settings your_botid {seat + 1}",
            f"settings field_columns {conditions.width}",
            f"settings field_rows {conditions.height}",
        ]

    def request(self, position: Position, allowed_ms: int, retry: bool, steal: bool) -> list[str]:
        action = f"action move {allowed_ms}"
        if retry:
            return [action]
        return [f"update game round {len(position.actions) + 1}", *self.echo(position), action]

    def echo(self, position: Position) -> list[str]:
        cells = ";".join(",".join(row) for row in position.rows("1", "2", "0"))
        return [f"update game field {cells}"]


class CodinGame(Dialect):
    knows_steal = True

    def greeting(self, conditions: Conditions, seat: int) -> list[str]:
        return [f"{seat} {1 - seat}"]

    def request(self, position: Position, allowed_ms: int, retry: bool, steal: bool) -> list[str]:
        valid = position.open_columns + ([STEAL] if steal else [])
        return [
            str(len(position.actions)),
            *("".join(row) for row in position.rows("0", "1", ".")),
            str(len(valid)),
            *map(str, valid),
            str(position.actions[-1] if position.actions else -1),
        ]

    def parse(self, reply: str) -> int | None:
        word = reply.partition(" ")[0]
        if word == "STEAL":
            return STEAL
        return int(word) if re.fullmatch(_NUMBER, word) else None

    def reply(self, action: int) -> str:
        return "STEAL" if action == STEAL else str(action)


DIALECTS: dict[str, Dialect] = {
    "riddles": Riddles(),
    "theaigames": TheAIGames(),
    "codingame": CodinGame(),
}
