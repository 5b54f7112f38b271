"""Every pruning rule and key reduction, in every build, against plain minimax.

All positions go through one table, so a key that two unlike positions share gives a wrong bound.
"""

import random

import pytest

from tests import brute_force
from tests.kernel.builds import kernels

exhaustive = pytest.mark.exhaustive


def check(width, height, known):
    cases = [(brute_force.bitboards(columns, height), score) for columns, score in known.items()]
    for kernel in kernels(width, height):
        # Latest positions first, so that each is searched and not just found in the table.
        for bits, score in cases:
            assert kernel.prove(*bits, score + 1) == score, (kernel.name, bits)
            assert kernel.prove(*bits, score) == score, (kernel.name, bits)
        kernel.clear()
        # Earliest first, and far from the score, where a bound may be loose but must be true.
        for number, (bits, score) in enumerate(cases[::-3]):
            target = number % 9 - 4
            bound = kernel.prove(*bits, target)
            assert target <= bound <= score or score <= bound < target, (kernel.name, bits, target)


@pytest.mark.parametrize(
    "size", [(4, 4), pytest.param((5, 4), marks=exhaustive), pytest.param((4, 5), marks=exhaustive)]
)
def test_every_position_of_a_small_board(size):
    known = {}
    assert brute_force.score(("",) * size[0], size[1], known) == 0
    check(*size, known)


def check_late_positions(size, empty, positions):
    chance, known = random.Random(f"{size} {empty}"), {}
    while len(known) < positions:
        brute_force.score(brute_force.random_position(chance, *size, empty), size[1], known)
    check(*size, known)


def test_late_positions_of_the_standard_board():
    check_late_positions((7, 6), 14, 60_000)


# Odd and even heights, and the shapes that fill a 64-bit or a 128-bit word to the last bit.
OTHER_SIZES = [(6, 4), (5, 5), (6, 7), (8, 7), (8, 8), (9, 7), (16, 7), (25, 4), (4, 31)]


@pytest.mark.parametrize("size", OTHER_SIZES)
def test_late_positions_of_other_boards(size):
    check_late_positions(size, 10, 3_000)


@exhaustive
@pytest.mark.parametrize("size", [(7, 6), (6, 6), (7, 5), (9, 7)])
def test_positions_far_enough_from_the_end_to_use_the_main_table(size):
    check_late_positions(size, 19, 600_000)
