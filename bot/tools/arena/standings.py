"""What an event's games add up to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.tools.arena.event import Event
from bot.tools.arena.game import Game
from bot.tools.arena.rating import Sprt, fit_ratings

WIN, DRAW, LOSS = 1.0, 0.5, 0.0


@dataclass
class Record:
    """One player's games. Each of `seats` counts WIN, DRAW and LOSS."""

    name: str
    seats: tuple[Counter[float], Counter[float]] = field(
        default_factory=lambda: (Counter(), Counter())
    )
    times_ms: list[float] = field(default_factory=list)
    forfeits: Counter[str] = field(default_factory=Counter)
    points_against: dict[str, float] = field(default_factory=dict)
    games_against: Counter[str] = field(default_factory=Counter)
    rating: tuple[float, float] | None = None  # Elo and the half-width of its interval

    @property
    def games(self) -> int:
        return sum(seat.total() for seat in self.seats)

    @property
    def points(self) -> float:
        return sum(self.points_against.values())

    @property
    def score(self) -> float:
        return self.points / max(self.games, 1)


@dataclass
class Meeting:
    """One pairing's games, from the view of its first player."""

    names: tuple[str, str]
    results: Counter[float] = field(default_factory=Counter)
    pair_scores: list[float] = field(default_factory=list)


class Standings:
    def __init__(self, event: Event, games: Mapping[int, Game]) -> None:
        self.event = event
        self.games = [games[number] for number in sorted(games)]
        self.distinct_games = len({game.actions for game in self.games})
        self.distinct_openings = len({game.set_discs for game in self.games})
        self.replays = sum(game.replays for game in self.games)
        records = [Record(name) for name in event.names]
        meetings = {(a, b): Meeting((event.names[a], event.names[b])) for a, b in event.pairings}
        pairs = []
        for game in self.games:
            pairing = event.pairing_of(game.players)
            swapped = 1 - game.number % 2
            meetings[pairing].results[game.points(swapped)] += 1
            for seat in (0, 1):
                _enter(records[pairing[seat ^ swapped]], game, seat)
            if swapped and (score := pair_score(games, game.number // 2)) is not None:
                meetings[pairing].pair_scores.append(score)
                pairs.append((pairing, games[game.number - 1].actions, game.actions))
        self.repeated_pairs = len(pairs) - len(set(pairs))
        self.meetings = list(meetings.values())

        scores = {pairing: meeting.pair_scores for pairing, meeting in meetings.items()}
        paired = {index for pairing in scores if scores[pairing] for index in pairing}
        if 2 < len(records) == len(paired):
            for record, rating in zip(records, fit_ratings(len(records), scores), strict=True):
                record.rating = rating
        self.records = sorted(records, key=_strength, reverse=True)


def pair_score(games: Mapping[int, Game], pair: int) -> float | None:
    """The first player's score in a pair, counted from 1, once both of its games are in."""
    if 2 * pair - 1 not in games or 2 * pair not in games:
        return None
    return (games[2 * pair - 1].points(0) + games[2 * pair].points(1)) / 2


def advance_sprt(sprt: Sprt, games: Mapping[int, Game]) -> bool:
    """Feed the test, and say whether it has decided.

    Pairs go in by number: in order of arrival, quick wins would count before slow draws.
    """
    while sprt.accepted is None and (score := pair_score(games, sprt.pairs + 1)) is not None:
        sprt.add(score)
    return sprt.accepted is not None


def _strength(record: Record) -> float:
    return round(record.rating[0], 6) if record.rating else record.score


def _enter(record: Record, game: Game, seat: int) -> None:
    record.seats[seat][game.points(seat)] += 1
    opponent = game.players[1 - seat]
    record.points_against[opponent] = record.points_against.get(opponent, 0) + game.points(seat)
    record.games_against[opponent] += 1
    record.times_ms += game.times_ms(seat)
    if game.forfeit and game.forfeit.seat == seat:
        record.forfeits[game.forfeit.cause] += 1
