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
