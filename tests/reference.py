"""The public reference data beside the checkout."""

from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def pons_set(name):
    """The (move string, score) pairs of one of Pascal Pons's test sets."""
    path = DATA / "pons" / f"{name}.txt"
    if not path.exists():
        pytest.skip("the reference data is not in ../shared/data")
    return [(moves, int(score)) for moves, score in map(str.split, path.read_text().splitlines())]


def board_set(name):
    """The (columns from 0, score) pairs of a file of positions on a larger board."""
    path = DATA / "boards" / f"{name}.txt"
    if not path.exists():
        pytest.skip("the reference data is not in ../shared/data")
    first = 0 if "-" in name else 1
    lines = map(str.split, path.read_text().splitlines())
    return [([int(digit) - first for digit in moves], int(score)) for moves, score in lines]
