"""Who plays whom in an event, and in what order."""

from __future__ import annotations

import itertools
import random
from dataclasses import dataclass
from functools import cached_property

from bot.arena.conditions import Conditions
from bot.errors import UnsupportedError

AGENT = "agent"
MAX_ENTRANTS = 32
MAX_GAMES = 100_000


@dataclass(frozen=True)
class Entrant:
    """`spec` is an agent's NAME[:key=value,...] if `kind` is AGENT, else a shell command that
    speaks the protocol `kind`."""

    name: str
    kind: str
    spec: str


@dataclass(frozen=True)
class Event:
    """Everything that decides an event's games, except how many there are.

    A round is one opening, which every pairing plays twice with the seats swapped.
    """

    entrants: tuple[Entrant, ...]
    conditions: Conditions
    gauntlet: bool = False
    seed: int = 0
    openings: str = ""  # says where they came from, so that a resumed event can be checked

    def __post_init__(self) -> None:
        if not 2 <= len(self.entrants) <= MAX_ENTRANTS:
            raise UnsupportedError(
                f"an event takes 2 to {MAX_ENTRANTS} players, not {len(self.entrants)}"
            )
        for name in self.names:
            if self.names.count(name) > 1:
                raise UnsupportedError(f"two players are named {name!r}")

    @cached_property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    @cached_property
    def pairings(self) -> list[tuple[int, int]]:
        everyone = range(len(self.entrants))
        if self.gauntlet:
            return [(0, other) for other in everyone[1:]]
        return list(itertools.combinations(everyone, 2))

    def pairing_of(self, number: int) -> tuple[int, int]:
        return self.pairings[(number - 1) // 2 % len(self.pairings)]

    def seating(self, number: int) -> tuple[Entrant, Entrant]:
        one, other = (self.entrants[index] for index in self.pairing_of(number))
        return (one, other) if number % 2 else (other, one)

    def agent_seed(self, number: int, seat: int) -> int:
        """A seed that does not depend on which worker plays the game, or when."""
        return random.Random(f"{self.seed}/{number}/{seat}").getrandbits(31)
