"""`fourcast arena`: play an event, or report on one."""

from __future__ import annotations

import argparse
import hashlib
import itertools
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from bot.arena import plot
from bot.arena.event import MAX_GAMES, Event
from bot.arena.game import Game
from bot.arena.gamefile import event_line, read_arena
from bot.arena.journal import open_journal
from bot.arena.layout import counted
from bot.arena.openings import Opening, endless_openings, read_openings
from bot.arena.rating import Sprt
from bot.arena.report import format_report
from bot.arena.schedule import missing_games, play_event
from bot.arena.standings import Standings, advance_sprt
from bot.arena.transcript import export_transcripts
from bot.cli.options import non_negative_int, positive_int
from bot.cli.refereeing import add_referee_options, entrants_from
from bot.errors import UnsupportedError

DEFAULT_GAMES = 100
DEFAULT_SPRT_GAMES = 20_000
DEFAULT_OPENING_PLIES = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_referee_options(parser)
    parser.add_argument(
        "--games",
        type=positive_int,
        metavar="N",
        help=f"for each pairing (default: {DEFAULT_GAMES}, or {DEFAULT_SPRT_GAMES} with --sprt)",
    )
    parser.add_argument(
        "--gauntlet", action="store_true", help="the first player meets each of the others only"
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--opening-plies",
        type=non_negative_int,
        metavar="N",
        help=f"discs in each random opening (default: {DEFAULT_OPENING_PLIES}, then more as "
        "those run out)",
    )
    source.add_argument("--openings", metavar="FILE", help="one move string a line, used in turn")
    parser.add_argument(
        "--sprt",
        type=float,
        nargs=2,
        metavar=("ELO0", "ELO1"),
        help="stop once it is clear which of these is the first player's lead",
    )
    parser.add_argument(
        "--sprt-error", type=float, default=0.05, metavar="P", help="either way (default: 0.05)"
    )
    file = parser.add_mutually_exclusive_group()
    file.add_argument("-o", "--out", metavar="FILE", help="the arena file to write or resume")
    file.add_argument("--report", metavar="FILE", help="report on an arena file; play nothing")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw a .png, .svg or .pdf")
    parser.add_argument("--transcripts", type=Path, metavar="DIR", help="export every game there")


def run(args: argparse.Namespace) -> int:
    if args.plot:
        games_file = args.report or args.out
        if games_file and os.path.realpath(games_file) == os.path.realpath(args.plot):
            raise UnsupportedError(f"the plot would overwrite the games in {games_file}")
        plot.check_plot_path(args.plot)
    if args.report is None:
        event, games = _play(args)
    elif args.players:
        raise UnsupportedError("--report takes no players; to play on, name the file with --out")
    else:
        found = read_arena(args.report)
        event, games = found.event, {game.number: game for game in found.games}
        if found.torn:
            _note(f"{args.report}: passed over a half-written last line")
    if sprt := _new_sprt(args, event):
        advance_sprt(sprt, games)
    standings = Standings(event, games)
    print(format_report(standings, sprt))
    if args.transcripts:
        export_transcripts(event, standings.games, args.transcripts)
    if args.plot:
        plot.draw(standings, args.plot)
    return 0


def _play(args: argparse.Namespace) -> tuple[Event, Mapping[int, Game]]:
    event, openings, total = _plan(args)
    sprt = _new_sprt(args, event)
    path = args.out or _default_path(args, event, total)
    with open_journal(path, event) as journal:
        if journal.games:
            _note(f"{path} already holds {counted(len(journal.games), 'game')} of this event")
        else:
            _note(f"Saving the games to {path}")
        try:
            play_event(journal, openings, total, sprt, args.workers, args.scheduler)
        except KeyboardInterrupt:
            _note(f"Stopped after {counted(len(journal.games), 'game')}; the same command resumes")
            print(format_report(Standings(event, journal.games), sprt))
            raise
    return event, journal.games


def _plan(args: argparse.Namespace) -> tuple[Event, Iterator[Opening], int]:
    """The event, its openings and its number of games."""
    entrants, conditions = entrants_from(args)
    size = conditions.width, conditions.height
    # Deterministic bots would replay a repeated opening, and the SPRT would count it as evidence.
    lengthen = args.opening_plies is None
    plies = DEFAULT_OPENING_PLIES if lengthen else args.opening_plies
    listed = read_openings(args.openings, *size) if args.openings is not None else None
    source = f"file:{_digest(repr(listed))}" if listed else f"random:{plies}{'+' * lengthen}"
    event = Event(entrants, conditions, args.gauntlet, args.seed, source)

    games = args.games or (DEFAULT_SPRT_GAMES if args.sprt else DEFAULT_GAMES)
    if games % 2:
        raise UnsupportedError(f"games come in pairs, so --games must be even, not {games}")
    total = games * len(event.pairings)
    if total > MAX_GAMES:
        raise UnsupportedError(f"that makes {total} games; an event has at most {MAX_GAMES}")
    if listed:
        return event, itertools.cycle(listed), total
    return event, endless_openings(plies, *size, args.seed, lengthen), total


def _new_sprt(args: argparse.Namespace, event: Event) -> Sprt | None:
    if args.sprt is None:
        return None
    if len(event.entrants) != 2:
        raise UnsupportedError("--sprt compares exactly two players")
    return Sprt(args.sprt[0], args.sprt[1], args.sprt_error)


def _default_path(args: argparse.Namespace, event: Event, total: int) -> str:
    """The same command finds its unfinished file, but never a finished one.

    The bot behind a command has usually changed since then, and its old results would mislead.
    """
    stem = "arena-" + _digest(f"{event_line(event)}{total}{args.sprt}{args.sprt_error}")[:8]
    for run_number in itertools.count(1):
        path = f"{stem}-{run_number}.jsonl"
        if not os.path.exists(path):
            break
        with open_journal(path, event) as journal:
            if missing_games(journal.games, total, _new_sprt(args, event)):
                break
    return path


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _note(message: str) -> None:
    print(message, file=sys.stderr)
