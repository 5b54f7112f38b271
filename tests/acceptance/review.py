"""Time `fourcast review`, start-up included, on seeded games between middling agents."""

import argparse
import json
import random
import statistics
import subprocess
import sys
import time

from bot.agents import create_agent
from bot.board import Board, move_string

AGENTS = ("alphabeta:depth=4", "alphabeta:depth=8", "mcts:playouts=2000")
RANDOM_OPENING_MOVES = 2


def generate_game(seed):
    chance = random.Random(seed)
    players = [create_agent(chance.choice(AGENTS), seed) for _ in range(2)]
    moves = [chance.randrange(7) for _ in range(RANDOM_OPENING_MOVES)]
    while not (board := Board(moves)).is_over:
        moves.append(players[board.turn - 1].choose(board).column)
    return move_string(moves)


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the review.")
    parser.add_argument("--games", type=int, default=20)
    args, options = parser.parse_known_args()
    times, exact = [], 0
    for seed in range(args.games):
        moves = generate_game(seed)
        started = time.perf_counter()
        output = subprocess.check_output(
            [sys.executable, "-m", "bot", "review", moves, "--json", *options]
        )
        times.append(time.perf_counter() - started)
        exact += json.loads(output)["exact"]
        print(f"{times[-1]:6.2f} s  {moves}", flush=True)
    print(
        f"{args.games} games: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s, "
        f"{sum(seconds < 2 for seconds in times)} under 2 s, {exact} exact throughout"
    )


if __name__ == "__main__":
    main()
