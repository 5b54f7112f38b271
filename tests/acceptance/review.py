"""Time `fourcast review`, start-up included, on seeded replays: one by one, and as a folder."""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bot.agents import create_agent
from bot.board import Board
from tests.tools.records import samples

AGENTS = ("alphabeta:depth=4", "alphabeta:depth=8", "mcts:playouts=2000")
RANDOM_OPENING_MOVES = 2


def generate_game(seed):
    chance = random.Random(seed)
    players = [create_agent(chance.choice(AGENTS), seed) for _ in range(2)]
    moves = [chance.randrange(7) for _ in range(RANDOM_OPENING_MOVES)]
    while not (board := Board(moves)).is_over:
        moves.append(players[board.turn - 1].choose(board).column)
    return moves


def timed_review(*arguments):
    started = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-m", "bot", "review", *arguments, "--json"])
    return time.perf_counter() - started, json.loads(output)


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the review.")
    parser.add_argument("--games", type=int, default=20)
    args, options = parser.parse_known_args()
    times, exact, best_moves = [], 0, 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(args.games):
            path = Path(folder, f"{seed}.json")
            path.write_text(json.dumps(samples.replay(generate_game(seed))))
            seconds, review = timed_review(path, *options)
            times.append(seconds)
            exact += review["exact"]
            best_moves += sum(player["grades"]["best"] for player in review["players"])
            print(f"{seconds:6.2f} s  {review['move_string']}", flush=True)
        together, survey = timed_review(folder, *options)
    assert best_moves == sum(player["best_moves"] for player in survey["players"])
    print(
        f"{args.games} games: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s, "
        f"{sum(seconds < 2 for seconds in times)} under 2 s, {exact} exact throughout"
    )
    print(
        f"One by one {sum(times):.1f} s, as a folder {together:.1f} s: "
        f"{sum(times) / together:.1f} times as fast"
    )


if __name__ == "__main__":
    main()
