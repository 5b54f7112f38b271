"""Every pruning rule, in every build, against plain minimax.

All positions go through one table, so a need that a proof leaves out gives a wrong bound.
"""

import random
from itertools import pairwise

import pytest

from tests import brute_force
from tests.engine_ext.core.builds import kernels

exhaustive = pytest.mark.exhaustive


def check(width, height, known, connect=4):
    cases = [(brute_force.bitboards(columns, height), score) for columns, score in known.items()]
    for kernel in kernels(width, height, connect=connect):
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
OTHER_SIZES = [(6, 4), (5, 5), (6, 7), (8, 7), (16, 7), (25, 4), (4, 31)]
# No spare row, with and without the last bit; and every other board whose shape is compiled in.
OTHER_SIZES += [(8, 8), (16, 4), (4, 16), (9, 7), (10, 6), (7, 7), (8, 6), (9, 5), (9, 6)]


@pytest.mark.parametrize("size", OTHER_SIZES)
def test_late_positions_of_other_boards(size):
    check_late_positions(size, 10, 3_000)


# Few columns, and seeds whose trees are small, keep minimax quick.
@pytest.mark.parametrize(("size", "seed"), [((4, 16), 59), ((4, 31), 22), ((5, 7), 87)])
def test_a_position_far_from_the_end(size, seed):
    known = {}
    brute_force.score(brute_force.random_position(random.Random(seed), *size, 21), size[1], known)
    check(*size, known)


def lines_across_an_edge(width, height):
    """Four cells that would be in a row if each column ran on into the next."""
    for step in (1, height - 1, height + 1):
        for first in range(width * height - 3 * step):
            cells = [divmod(first + step * place, height) for place in range(4)]
            if len({(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(cells)}) > 1:
                yield cells


@pytest.mark.parametrize("size", [(9, 7), (10, 6), (8, 8), (16, 4), (4, 16)])
def test_no_line_runs_across_an_edge(size):
    """Late positions in which one side holds three cells of such a line, and the last is empty."""
    lines, chance, known, tempting = list(lines_across_an_edge(*size)), random.Random(1), {}, set()
    while len(tempting) < 25:
        columns = brute_force.random_position(chance, *size, 6)
        for line in lines:
            if sorted(columns[x][y : y + 1] for x, y in line) in (["", *"xxx"], ["", *"ooo"]):
                tempting.add(columns)
                brute_force.score(columns, size[1], known)
    check(*size, known)


@pytest.mark.parametrize("size", [(8, 8), (16, 4)])
def test_a_game_that_the_sixty_fourth_bit_decides(size):
    (width, height), chance, known = size, random.Random(2), {}

    def won_in_the_corner(columns):
        return len(columns[-1]) == height - 1 and brute_force.wins(columns, width - 1)

    while sum(map(won_in_the_corner, known)) < 5:
        brute_force.score(brute_force.random_position(chance, *size, 6), height, known)
    check(*size, known)


@exhaustive
@pytest.mark.parametrize("size", [(7, 6), (6, 6), (7, 5), (9, 7)])
def test_positions_far_from_the_end(size):
    check_late_positions(size, 20, 600_000)
