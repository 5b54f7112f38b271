"""Play an event's missing games, several at a time, and save each as it ends."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace

from bot.arena.entrants import make_player
from bot.arena.event import Event
from bot.arena.game import Game
from bot.arena.journal import Journal
from bot.arena.openings import Opening
from bot.arena.rating import Sprt
from bot.arena.referee import play_game
from bot.arena.standings import advance_sprt
from bot.jobs import progress, run_jobs


@dataclass(frozen=True)
class _Fixture:
    event: Event
    number: int
    opening: Opening


def missing_games(games: Mapping[int, Game], total: int, sprt: Sprt | None) -> list[int]:
    """The numbers of the games still to play."""
    if sprt and advance_sprt(sprt, games):
        return []
    return [number for number in range(1, total + 1) if number not in games]


def play_event(
    journal: Journal,
    openings: Iterable[Opening],
    total: int,
    sprt: Sprt | None,
    workers: int,
    scheduler: str | None,
) -> None:
    """Bring the journal up to `total` games, or as far as the SPRT needs. One opening a round."""
    event = journal.event
    numbers = missing_games(journal.games, total, sprt)
    if not numbers:
        return
    by_game = (opening for opening in openings for _ in range(2 * len(event.pairings)))
    fixtures = (
        _Fixture(event, number, opening)
        for number, opening in zip(range(1, numbers[-1] + 1), by_game, strict=False)
        if number not in journal.games
    )
    forfeits = sum(game.forfeit is not None for game in journal.games.values())
    with (
        progress(total, "arena", "games", total - len(numbers)) as bar,
        closing(run_jobs(_play, fixtures, min(workers, len(numbers)), scheduler)) as finished,
    ):
        for _, game in finished:
            journal.append(game)
            decided = sprt is not None and advance_sprt(sprt, journal.games)
            forfeits += game.forfeit is not None
            notes = [f"{forfeits} forfeited"] if forfeits else []
            notes += [f"LLR {sprt.llr:+.2f} of {sprt.bound:.2f}"] if sprt else []
            bar.set_postfix_str(", ".join(notes), refresh=False)
            bar.update()
            if decided:
                return


def _play(fixture: _Fixture) -> Game:
    event, number = fixture.event, fixture.number
    first, second = (
        make_player(entrant, event.agent_seed(number, seat))
        for seat, entrant in enumerate(event.seating(number))
    )
    return replace(play_game(first, second, event.conditions, fixture.opening), number=number)
