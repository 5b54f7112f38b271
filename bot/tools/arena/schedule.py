"""Play an event's missing games, several at a time, and save each as it ends."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from bot.errors import UnsupportedError
from bot.tools.arena.conditions import Conditions
from bot.tools.arena.entrants import make_player
from bot.tools.arena.event import MAX_GAMES, Entrant, Event, Pairing
from bot.tools.arena.game import Game
from bot.tools.arena.journal import Journal
from bot.tools.arena.openings import Start
from bot.tools.arena.rating import Sprt
from bot.tools.arena.referee import play_fairly, play_game
from bot.tools.arena.standings import advance_sprt
from bot.tools.arena.timing import StallWatch
from bot.tools.jobs import progress, run_jobs


class Slot(NamedTuple):
    number: int
    pairing: Pairing
    round: int


class _Fixture(NamedTuple):
    slot: Slot
    entrants: tuple[Entrant, Entrant]
    seeds: tuple[int, int]
    conditions: Conditions
    start: Start


def missing_games(journal: Journal, rounds: int, sprt: Sprt | None) -> list[Slot]:
    """The games still to play. A new pair takes the lowest free numbers, so none ever changes."""
    event, games = journal.event, journal.games
    if sprt and advance_sprt(sprt, games):
        return []
    pairs = {
        (game.round, event.pairing_of(game.players)): (number + 1) // 2
        for number, game in games.items()
    }
    free_pairs = itertools.filterfalse(set(pairs.values()).__contains__, itertools.count(1))
    slots = []
    for round, pairing in itertools.product(range(1, rounds + 1), event.pairings):
        pair = pairs.get((round, pairing)) or next(free_pairs)
        if 2 * pair > MAX_GAMES:
            raise UnsupportedError(
                f"with the games that it holds, the event would pass {MAX_GAMES}"
            )
        slots += [Slot(n, pairing, round) for n in (2 * pair - 1, 2 * pair) if n not in games]
    return slots


def play_event(
    journal: Journal,
    starts: Iterator[Start],
    rounds: int,
    sprt: Sprt | None,
    workers: int,
    scheduler: str | None,
) -> None:
    """Bring the journal up to `rounds` rounds, or as far as the SPRT needs."""
    slots = missing_games(journal, rounds, sprt)
    if not slots:
        return
    fixtures = _fixtures(journal.event, slots, starts)
    forfeits = sum(game.forfeit is not None for game in journal.games.values())
    done = len(journal.games)
    with (
        progress(done + len(slots), "arena", "games", done) as bar,
        closing(run_jobs(_play, fixtures, min(workers, len(slots)), scheduler)) as finished,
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


def _fixtures(event: Event, slots: list[Slot], starts: Iterator[Start]) -> Iterator[_Fixture]:
    drawn: list[Start] = []
    for slot in slots:
        index = event.opening_index(slot.pairing, slot.round)
        drawn += itertools.islice(starts, max(index + 1 - len(drawn), 0))
        seeds = event.agent_seed(slot.number, 0), event.agent_seed(slot.number, 1)
        entrants = event.seating(slot.pairing, slot.number)
        yield _Fixture(slot, entrants, seeds, event.conditions, drawn[index])


def _play(fixture: _Fixture) -> Game:
    def play(watch: StallWatch) -> Game:
        first, second = map(make_player, fixture.entrants, fixture.seeds)
        opening, dealt = fixture.start
        return play_game(first, second, fixture.conditions, opening, dealt=dealt, watch=watch)

    return replace(play_fairly(play), number=fixture.slot.number, round=fixture.slot.round)
