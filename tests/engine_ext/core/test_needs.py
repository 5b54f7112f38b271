"""A proof serves the positions that meet its needs, and only those."""

import random

import pytest

from bot.board import Board
from bot.errors import IllegalError
from bot.tools.positions import quiet_columns, wander
from tests.engine_ext.core.builds import kernels


def recoloured(moves, size, chance):
    """Games with two moves swapped, so that the heights are the same and some colours differ."""
    for _ in range(60):
        swapped, (first, second) = list(moves), chance.sample(range(len(moves)), 2)
        swapped[first], swapped[second] = moves[second], moves[first]
        try:
            board = Board(swapped, *size)
        except IllegalError:
            continue
        if not board.is_over and board.safe_moves and not board.winning_moves:
            yield board


def bound_within(kernel, board, target, nodes):
    kernel.set_limits(None, nodes)
    return kernel.prove(board.mover, board.occupied, target)


@pytest.mark.parametrize("size", [(7, 6), (9, 7), (8, 8), (10, 7)])
def test_what_a_proof_says_of_other_colourings_is_what_their_own_proofs_say(size):
    chance, served = random.Random(f"needs {size}"), 0
    for kernel, cold in zip(kernels(*size), kernels(*size), strict=True):
        for _ in range(25):
            moves, board = wander(chance, Board((), *size), size[0] * size[1] - 24, quiet_columns)
            if board.is_over:
                continue
            target = chance.choice((0, 1, 0, 1, -4, 5))
            bound_within(kernel, board, target, None)
            for other in set(recoloured(moves, size, chance)) - {board}:
                bound = bound_within(kernel, other, target, 0)
                if bound is not None:
                    cold.clear()
                    asked = bound + (bound < target)  # so that the whole bound is checked
                    assert (bound_within(cold, other, asked, None) >= asked) == (bound >= target)
                    served += 1
    assert served > 20


def test_a_long_proof_serves_the_mirror_image():
    board = Board.from_string("44531")
    for kernel in kernels(7, 6, table_mb=16):
        bound = bound_within(kernel, board, 1, None)
        assert bound_within(kernel, board.mirror(), 1, 0) == bound is not None
