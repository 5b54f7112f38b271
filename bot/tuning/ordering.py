"""Train the solver's move-ordering network on generated positions.

    FOURCAST_BUILD=lessons python setup.py build_ext --inplace
    python -m bot.tuning.ordering --size 7x6

It starts from no network. Each round searches with the last one, and trains on all lessons so far.
One size gives that board's weights; several give those that every other board uses.
"""

from __future__ import annotations

import argparse
import importlib
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

import engine_ext
from bot.board import Board
from bot.cli.options import add_force_option, board_size, positive_int
from bot.errors import FourcastError, ResourceError, UnsupportedError
from bot.tools.files import Kind, OutputFile
from bot.tools.positions import quiet_columns, wander
from bot.tuning.descent import descend, torch
from engine_ext.bounds import BEYOND_ANY_SCORE, tighter_bounds
from engine_ext.interfaces import Kernel
from engine_ext.networks import ordering_path, shipped_network

LESSONS = 3_600_000
Size = tuple[int, int]
# The recorder's Attempts, one a move, with those of a lesson side by side.
Lessons = NDArray[np.void]

ROUND_SHARES = (0.04, 0.16, 0.8)
MOVES_A_LESSON = 4  # roughly
EMPTY_CELLS = (26, 38)
# Many positions teach more than a few deep ones.
NODES_A_POSITION = 60_000
# A board with a playing network and weights of its own learns mostly from lines like a proof's.
PROOF_LIKE_SHARE = 0.85
RANDOM_DISCS = 3
NODES_A_MOVE = 100
STRAY_SHARE = 0.3
EPOCHS = 3
OWN_SHARE = 0.5  # how fast each network's own weights learn, beside those that they share
IMPORTANCE = 0.35  # the power of a proof's size that weighs its lesson
ENTROPY = 0.12
BATCH = 256
RATE = 0.005
SCALE = 64  # a weight is a signed byte, in 64ths


def recorder_for(size: Size) -> ModuleType:
    families = engine_ext.families((*size, 4))
    if "wide" not in families:
        raise UnsupportedError(f"no native kernel holds {size[0]}x{size[1]}")
    family = "packed" if "packed" in families else "wide"
    try:
        return importlib.import_module(f"engine_ext.training.lessons_{family}")
    except ImportError:
        message = "build it first: FOURCAST_BUILD=lessons python setup.py build_ext --inplace"
        raise ResourceError(message) from None


def _as_in_a_proof(player: Kernel, chance: random.Random) -> Callable[[Board], Sequence[int]]:
    """The side that is ahead plays its best move. The other often does: those lines cost most."""

    def columns(board: Board) -> Sequence[int]:
        quiet = quiet_columns(board)
        if len(quiet) < 2 or board.discs < RANDOM_DISCS:
            return quiet
        player.set_limits(None, NODES_A_MOVE)
        best, value, _ = player.estimate(board.mover, board.occupied, quiet)
        return quiet if value < 0 and chance.random() < STRAY_SHARE else [best]

    return columns


def collect(
    size: Size, weights: bytes | None, lessons: int, chance: random.Random, alone: bool
) -> Lessons:
    """Solve positions until there are about this many lessons, and return all their moves."""
    module = recorder_for(size)
    rows = ("rows", "u2", 1 + module.DIMENSIONS["features"])  # the row of outputs comes first
    attempt = np.dtype([("cost", "f4"), ("moves", "u2"), rows], align=True)
    wanted = MOVES_A_LESSON * lessons
    memory = bytearray((wanted + size[0]) * attempt.itemsize)
    recorder = module.Recorder(*size, weights, memory, chance.getrandbits(64))
    player = engine_ext.new_kernel((*size, 4)) if alone and shipped_network((*size, 4)) else None
    for _ in range(100 + wanted):  # a small board runs out of lessons
        discs = max(size[0] * size[1] - chance.randint(*EMPTY_CELLS), chance.randint(2, 6))
        in_a_proof = player is not None and chance.random() < PROOF_LIKE_SHARE
        columns = _as_in_a_proof(player, chance) if player and in_a_proof else quiet_columns
        board = wander(chance, Board((), *size), discs, columns)[1]
        if not board.is_over:
            recorder.set_limits(None, NODES_A_POSITION)
            widest = -BEYOND_ANY_SCORE, BEYOND_ANY_SCORE
            list(tighter_bounds(recorder, board.mover, board.occupied, *widest, weak=in_a_proof))
        if recorder.written >= wanted:
            break
    return np.frombuffer(memory, attempt, recorder.written)


def regrets(costs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The log of each move's cost over the cheapest's, and how much each lesson matters."""
    cheapest = costs.where(costs > 0, torch.inf).amin(1, keepdim=True)
    # A move that fails is paid for on top of the one that succeeds, and of more wrong guesses.
    totals = costs.where(costs > 0, cheapest - costs)
    regret = ((totals + 3) / (cheapest + 3)).log().clamp(max=1.9) + 0.5 * (costs < 0)
    return regret.where(costs != 0, 2.2), ((cheapest[:, 0] + 3) / 20) ** IMPORTANCE


def fit(attempts: Lessons, shape: tuple[int, int, int], chance: random.Random) -> bytes:
    """Lower the expected regret under a softmax of the ratings. Returns the kernel's weights."""
    torch.manual_seed(chance.getrandbits(32))
    common = (0.05 * torch.randn(shape[1:])).requires_grad_()
    own = torch.zeros(shape, requires_grad=True)
    outputs = np.unique(attempts["rows"][:, 0] % shape[1]).astype(int)
    with torch.no_grad():
        common[outputs] += torch.tensor([0.3, -0.3]).repeat(shape[2] // 2)
    batches: list[Lessons] = []
    for _ in range(EPOCHS):
        for moves in np.unique(attempts["moves"]):
            lessons = attempts[attempts["moves"] == moves].reshape(-1, moves)
            lessons = lessons[torch.randperm(len(lessons)).numpy()]
            batches += np.array_split(lessons, -(-len(lessons) // BATCH))
    chance.shuffle(batches)

    def weights() -> torch.Tensor:
        return common.add(own, alpha=OWN_SHARE).flatten(0, 1)

    def loss() -> torch.Tensor:
        batch, table = batches.pop(), weights()
        rows = torch.from_numpy(batch["rows"].astype(np.int64))
        # Of the ways to look rows up, this has the quickest gradient.
        found = table.gather(0, rows.view(-1, 1).expand(-1, shape[2])).view(*rows.shape, -1)
        ratings = (found[:, :, 1:].sum(2).relu() * found[:, :, 0]).sum(2).log_softmax(1)
        costs = torch.from_numpy(batch["cost"].copy())
        regret, importance = regrets(costs)
        # Some cross-entropy too, whose gradient never dies out.
        deserved = (-1.5 * regret).where(costs > 0, -torch.inf).softmax(1)
        losses = (1 - ENTROPY) * ratings.exp() * regret - ENTROPY * deserved * ratings
        return (importance * losses.sum(1)).sum() / BATCH

    descend([common, own], loss, len(batches), RATE, decay=0.02)
    return (SCALE * weights()).detach().round().clamp(-127, 127).to(torch.int8).numpy().tobytes()


def train(sizes: list[Size], lessons: int, seed: int) -> bytes:
    chance = random.Random(f"ordering {seed}")
    dimensions = recorder_for(sizes[0]).DIMENSIONS
    shape = dimensions["networks"], dimensions["rows"], dimensions["neurons"]
    weights, found = None, []
    for number, share in enumerate(ROUND_SHARES, 1):
        each = max(int(share * lessons / len(sizes)), 1)
        found += [collect(size, weights, each, chance, len(sizes) == 1) for size in sizes]
        if not any(map(len, found)):
            raise UnsupportedError("this board is too small for move order to matter")
        weights = fit(np.concatenate(found), shape, chance)
        print(f"round {number}: trained on {sum(map(len, found)):,} moves", flush=True)
    assert weights is not None
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("output", type=Path, nargs="?", help="default: where the kernel looks")
    parser.add_argument("--size", type=board_size, nargs="+", default=[(7, 6)], metavar="WxH")
    parser.add_argument("--lessons", type=positive_int, default=LESSONS)
    parser.add_argument("--seed", type=positive_int, default=1)
    add_force_option(parser)
    args = parser.parse_args()
    name = "{}x{}".format(*args.size[0]) if len(args.size) == 1 else "any"
    output = args.output or Path(ordering_path(name))
    # The file has no header, so it is known by its length, and its lessons are not known at all.
    length = Path(ordering_path("any")).stat().st_size
    kind = Kind("a file of ordering weights", lambda path: path.stat().st_size == length)
    dearer = f"it may have had more than {args.lessons:,} lessons" * (args.lessons < LESSONS)
    try:
        file = OutputFile(output, kind, force=args.force, dearer=lambda _: dearer)
        file.write(train(args.size, args.lessons, args.seed))
    except FourcastError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
