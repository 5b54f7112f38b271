"""Play the riddles.io or CodinGame upload, on the Python fallback, against alpha-beta.

    python -m tests.acceptance.uploads riddles --games 100
    python -m tests.acceptance.uploads codingame --games 100

Each game starts a fresh process, on the platform's own clock. Exits with 1 if a target is missed.
"""

import argparse
import itertools
import random
import shlex
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from bot.agents import create_agent
from bot.arena.conditions import conditions_for
from bot.arena.game import Game
from bot.arena.openings import endless_openings
from bot.arena.players import CommandPlayer, FunctionPlayer
from bot.arena.referee import play_game
from bot.arena.rules import STEAL
from bot.board import move_string
from bot.bundle import TARGETS
from bot.bundle.archives import unpack_zip, write_files
from bot.bundle.riddles import find_python_36
from bot.bundle.trial import ISOLATION
from bot.cli.options import positive_int
from bot.jobs import run_jobs
from tests.acceptance import oracle
from tests.acceptance.match import WatchedBot

# On riddles.io the opponent's first moves are given: every pair of columns, then random triples.
FIRST_REPLIES = list(itertools.product(range(7), repeat=2))
STEAL_RULE_EVERY = 5  # on CodinGame, one pair of games in this many starts under the steal rule


class Played(NamedTuple):
    game: Game
    seat: int
    peak_mb: float


class WatchedUpload(WatchedBot):
    def __init__(self, command, pid_file, protocol):
        super().__init__("", pid_file)
        CommandPlayer.__init__(self, f"echo $$ > {shlex.quote(pid_file)}; exec {command}", protocol)


def play(args, command, number):
    seed = 1000 * args.seed + number
    rng = random.Random(seed)
    if args.target == "riddles":
        depth, seat, opening = 6, 0, ()
        given = FIRST_REPLIES[number] if number < len(FIRST_REPLIES) else ()
        random_discs = 0 if given else 6
    else:
        depth, seat, random_discs, given = 4, number % 2, 0, ()
        opening = next(itertools.islice(endless_openings(2, 9, 7, args.seed), number // 2, None))
        if number // 2 % STEAL_RULE_EVERY == 0:
            opening, random_discs = (), 1
    agent = create_agent(f"alphabeta:depth={depth}", seed)

    def choose(board, limit, history):
        if board.discs // 2 < len(given) and given[board.discs // 2] in board.safe_moves:
            return given[board.discs // 2]
        if board.discs < random_discs and board.safe_moves:
            return rng.choice(board.safe_moves)
        if args.target == "codingame" and seat == 0 and board.discs == 1 and rng.random() < 0.5:
            return STEAL
        return agent.choose(board).column

    theirs = FunctionPlayer(f"alphabeta:depth={depth}", choose)
    theirs.timed = False
    with tempfile.NamedTemporaryFile() as pid_file:
        ours = WatchedUpload(command, pid_file.name, args.target)
        players = (theirs, ours) if seat else (ours, theirs)
        game = play_game(*players, conditions_for(args.target, args.clock), opening)
    if game.forfeit and game.forfeit.seat != seat:
        raise RuntimeError(f"the opponent failed: {game.forfeit}")
    return Played(game, seat, ours.peak_mb)


def unpack(target, folder):
    """Make the upload in `folder`, and return the command that runs it."""
    upload, python = TARGETS[target].build(), sys.executable
    if target == "riddles":
        python = find_python_36() or sys.exit("no Python 3.6 found: set FOURCAST_PYTHON36")
    write_files(unpack_zip(upload) if target == "riddles" else {"main.py": upload}, folder)
    return shlex.join([python, *ISOLATION, str(folder / "main.py")])


def count_errors(moves, seat):
    """How many of a seat's moves in a 7x6 game gave a result away, according to BitBully."""
    return sum(oracle.gives_away(moves[:n], moves[n]) for n in range(seat, len(moves), 2))


def report(target, results):
    """Print the figures, and return whether the targets are met."""
    points = [game.points(seat) for game, seat, _ in results]
    forfeits = [game for game, _, _ in results if game.forfeit]
    times = [game.times_ms(seat) for game, seat, _ in results]
    first = max(each[0] for each in times)
    later = max(ms for each in times for ms in each[1:] or [0])
    for game in forfeits:
        print(f"forfeit after {move_string(game.moves, 9)}: {game.forfeit.detail}")
    print(f"games:              {len(results)}, {len({r.game.moves for r in results})} distinct")
    print(f"won, drawn, lost:   {points.count(1)}, {points.count(0.5)}, {points.count(0)}")
    print(f"score:              {sum(points) / len(points):.1%}")
    print(f"forfeits:           {len(forfeits)}")
    print(f"slowest reply:      {first:.0f} ms first (start-up included), {later:.0f} ms later")
    peak_mb = max(result.peak_mb for result in results)
    print(f"peak memory:        {peak_mb:.0f} MB")
    if target == "codingame":
        print(f"stolen:             {sum(result.game.stolen for result in results)}")
        return sum(points) >= 0.9 * len(points) and first <= 900 and later <= 85 and not forfeits

    errors = [count_errors(game.moves, seat) for game, seat, _ in results]
    moves = sum(map(len, times))
    print(f"results given away: {sum(errors)} in {moves} moves, in {sum(map(bool, errors))} games")
    return points.count(1) >= 0.95 * len(points) and peak_mb <= 200 and not forfeits


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("target", choices=["riddles", "codingame"])
    parser.add_argument("--games", type=positive_int, default=100)
    parser.add_argument("--workers", type=positive_int, default=1, help="each needs a whole core")
    parser.add_argument("--clock", help="in place of the platform's, such as 1+0.02")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        command = unpack(args.target, Path(folder))
        jobs = run_jobs(partial(play, args, command), range(args.games), args.workers)
        results = [result for _, result in tqdm(jobs, total=args.games, disable=None)]
    return 0 if report(args.target, results) else 1


if __name__ == "__main__":
    sys.exit(main())
