"""Judge the 9x7 player by the solver: how often does it keep the result of a hard position?

    python -m tests.acceptance.judged FILE --positions 300

The positions come from the player's own games, on seeds that training never uses. Each takes over
500,000 nodes to prove, and at least half of its safe moves give the result away. FILE keeps them
for the next run. Exits with 1 if the player keeps under 96%.
"""

import argparse
import json
import sys
from itertools import count
from pathlib import Path
from random import Random

from tqdm import tqdm

from bot.board import Board, move_string
from bot.cli.options import positive_int
from bot.engine import Engine
from bot.limits import Limit
from bot.tools.arena.rating import pair_estimate
from bot.tools.bundle.codingame import USUAL_MS
from engine_ext import FORCED_WIN, new_kernel

HARD_NODES = 500_000
MOST_NODES = 20_000_000  # for all the proofs of one game
GAME_NODES = 10_000
SECONDS = USUAL_MS / 1000
TARGET = 0.96


def strong_game(seed):
    """The moves of a game from four random discs, until the search sees its end."""
    player, moves = new_kernel((9, 7, 4)), Random(f"judged {seed}").choices(range(9), k=4)
    while not (board := Board(moves, 9, 7)).is_over:
        player.set_limits(None, GAME_NODES)
        column, value, _ = player.estimate(board.mover, board.occupied, board.legal_moves)
        if abs(value) >= FORCED_WIN:
            break
        moves.append(column)
    return moves


def keeping_columns(kernel, board, outcome):
    """The columns that keep the result, or None if over half do or the limit ran out."""
    keeping = []
    for column in board.safe_moves:
        child = board.play(column)
        bound = kernel.prove(child.mover, child.occupied, 1 - outcome)
        if bound is not None and -bound >= outcome:
            keeping.append(column)
        if bound is None or 2 * len(keeping) > len(board.safe_moves):
            return None
    return keeping


def hard_positions(seed):
    """Those that one game's budget finds, going back from its end."""
    moves, kernel, cold = strong_game(seed), new_kernel((9, 7, 4), 128), Engine(16, book=False)
    kernel.set_limits(None, MOST_NODES)
    for discs in range(len(moves), 4, -1):
        board = Board(moves[:discs], 9, 7)
        if board.is_over or board.winning_moves or len(board.safe_moves) < 2:
            continue
        bounds = [kernel.prove(board.mover, board.occupied, target) for target in (1, 0)]
        if None in bounds:
            return
        if bounds[1] < 0:
            continue
        cold.clear()
        if cold.solve(board, Limit(nodes=HARD_NODES), weak=True).outcome is None:
            keeping = keeping_columns(kernel, board, int(bounds[0] > 0))
            if keeping:
                yield {"seed": seed, "moves": move_string(moves[:discs], 9), "keeping": keeping}


def collect(path, wanted):
    found = [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []
    seeds = count(found[-1]["seed"] + 1 if found else 0)
    with tqdm(total=wanted, initial=len(found), unit=" positions", mininterval=10) as bar:
        while len(found) < wanted:
            for position in hard_positions(next(seeds)):
                found.append(position)
                with path.open("a") as file:
                    print(json.dumps(position), file=file)
                bar.update()
    return found[:wanted]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--positions", type=positive_int, default=300)
    parser.add_argument("--nodes", type=positive_int, help="for each move, in place of the clock")
    args = parser.parse_args()
    player, kept = new_kernel((9, 7, 4)), []
    for position in collect(args.file, args.positions):
        board = Board.from_string(position["moves"], 9, 7)
        player.clear()
        player.set_limits(None if args.nodes else SECONDS, args.nodes)
        kept.append(player.choose(board.mover, board.occupied)[0] in position["keeping"])
    share = pair_estimate(kept)
    print(
        f"keeps {sum(kept)} of {len(kept)}: {share.score:.1%} ({share.low:.1%} to {share.high:.1%})"
    )
    sys.exit(share.score < TARGET)


if __name__ == "__main__":
    main()
