"""Play one C upload against an older one, in pairs of games on CodinGame's clock.

    python -m tests.acceptance.upload_gain NEW.c OLD.c games.jsonl --games 600 --workers 2

It plays that many from level openings, and that many from the empty board with the steal. There
both uploads would repeat a few games, so in the opening a move that the installed player finds
close to the best is, half of the time, exchanged for another such. Only the new upload is held to
its clock. The journal keeps each pair: stop at any time, and the same command goes on.
Exits with 1 after a forfeit, or if the new upload takes under 60% from either start.
"""

import argparse
import hashlib
import sys
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

import msgspec

from bot.board import Board
from bot.cli.options import positive_int
from bot.errors import FourcastError
from bot.tools.arena.conditions import PLATFORMS
from bot.tools.arena.level import level_openings
from bot.tools.arena.rating import Sprt, pair_estimate
from bot.tools.arena.referee import play_fairly, play_game
from bot.tools.arena.uploads import CodinGameCPlayer
from bot.tools.jobs import progress, run_jobs
from bot.tuning.journal import Journal
from engine_ext import new_kernel
from tests.acceptance.book_gain import CLOSE, OPENING_TURNS

CONDITIONS = PLATFORMS["codingame"]
STARTS = {"level": "from level openings", "empty": "from the empty board"}
TARGET = 0.6
GATE_ELOS = 0, 20
RATING_NODES = 5000  # for each move that might be exchanged
TOSSED = 0.5  # of the opening's moves; book moves too, or two books repeat one game


class Result(msgspec.Struct):
    """One game, as the new upload saw it."""

    points: float
    actions: tuple[int, ...]
    forfeit: str
    slowest_later_ms: float


class Pair(msgspec.Struct):
    start: str
    number: int
    games: list[Result]


class Upload(CodinGameCPlayer):
    """`others` are the columns for which its next move may be exchanged."""

    others = ()

    def move(self, request):
        column = super().move(request)
        if column in self.others:
            return next((other for other in self.others if other != column), column)
        return column


def close_columns(judge, board):
    values = {}
    for column in board.safe_moves:
        judge.set_limits(None, RATING_NODES)
        values[column] = judge.estimate(board.mover, board.occupied, [column])[1]
    return [column for column in values if max(values.values()) - values[column] <= CLOSE]


def play(files, opening, seed, seat, watch):
    new, old = (Upload(file, name) for file, name in zip(files, ("new", "old"), strict=True))
    old.timed = False  # so that no point comes from its clock
    players = (old, new) if seat else (new, old)
    judge, rng = new_kernel(CONDITIONS.rules, 4), Random(seed)

    def toss(position):
        """Between moves, and so on nobody's clock."""
        others = []
        if 2 <= len(position.actions) < OPENING_TURNS and rng.random() < TOSSED:
            others = close_columns(judge, Board(position.moves, *CONDITIONS.rules))
        players[position.seat].others = rng.sample(others, len(others))
        return False

    return play_game(*players, CONDITIONS, opening, until=None if opening else toss, watch=watch)


def play_pair(files, job):
    start, number, opening = job
    results = []
    for seat in 0, 1:
        game = play_fairly(partial(play, files, opening, number, seat))
        forfeit = game.forfeit and f"{game.players[game.forfeit.seat]}: {game.forfeit.detail}"
        slowest = max(game.times_ms(seat)[1:], default=0)
        results.append(Result(game.points(seat), game.actions, forfeit or "", slowest))
    return Pair(start, number, results)


def report(title, pairs):
    """Print the figures of one start, and return whether they meet the target."""
    games = [game for pair in pairs for game in pair.games]
    points = [game.points for game in games]
    scores = [sum(game.points for game in pair.games) / 2 for pair in pairs]
    share, sprt = pair_estimate(scores), Sprt(*GATE_ELOS)
    for score in scores:
        if sprt.accepted is None:
            sprt.add(score)
    gate = {1: "passed", 0: "failed", None: "undecided"}[sprt.accepted]
    forfeits = [game.forfeit for game in games if game.forfeit]
    print(
        f"{title}: {share.score:.1%} ({share.low:.1%} to {share.high:.1%}); won {points.count(1)}, "
        f"drawn {points.count(0.5)}, lost {points.count(0)}; "
        f"{len({game.actions for game in games})} distinct games, "
        f"{len({game.actions[:OPENING_TURNS] for game in games})} distinct openings; "
        f"slowest later reply {max(game.slowest_later_ms for game in games):.0f} ms",
        f"SPRT of {GATE_ELOS[1]} Elo against {GATE_ELOS[0]}: {gate} after {sprt.pairs} pairs",
        *(f"forfeit by {forfeit}" for forfeit in forfeits),
        sep="\n",
    )
    return share.score >= TARGET and not forfeits


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in "new", "old", "journal":
        parser.add_argument(name, type=Path)
    parser.add_argument("--games", type=positive_int, default=600, help="from each start")
    parser.add_argument("--start", choices=STARTS, help="only this one")
    parser.add_argument("--workers", type=positive_int, default=1, help="each needs a whole core")
    args = parser.parse_args()
    files, count = (args.new, args.old), (args.games + 1) // 2
    digests = [hashlib.sha256(file.read_bytes()).hexdigest()[:12] for file in files]
    journal = Journal(args.journal, "match of upload {} against {}".format(*digests), Pair)
    done = {(pair.start, pair.number) for pair in journal.entries}
    starts = [args.start] if args.start else list(STARTS)
    jobs = [
        (start, number, opening if start == "level" else ())
        for number, opening in enumerate(islice(level_openings(CONDITIONS.rules), count))
        for start in starts
        if (start, number) not in done
    ]
    try:
        with progress(len(jobs), "playing", "pairs") as bar:
            for _, pair in run_jobs(partial(play_pair, files), jobs, args.workers):
                journal.add(pair)
                bar.update()
    except KeyboardInterrupt:
        print("stopped; the same command goes on from here")
    by_start = {
        STARTS[start]: [pair for pair in journal.entries if pair.start == start] for start in starts
    }
    met = [bool(pairs) and report(title, pairs) for title, pairs in by_start.items()]
    return not all(met)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (FourcastError, OSError) as error:
        sys.exit(f"error: {error}")
