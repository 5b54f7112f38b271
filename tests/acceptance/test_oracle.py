"""The judge of the acceptance runs must be able to find an error."""

import pytest

from tests.reference import DATA

pytest.importorskip("bitbully")
from tests.acceptance import oracle  # noqa: E402

PONS = DATA / "pons"


def test_it_sees_a_missed_win_a_missed_block_and_a_hopeless_position():
    both_threaten = (0, 1, 0, 1, 0, 1)
    assert not oracle.gives_away(both_threaten, 0)
    assert oracle.gives_away(both_threaten, 6)
    assert not oracle.gives_away((3, 3, 4, 4, 2), 6)


@pytest.mark.skipif(not PONS.is_dir(), reason="../shared/data/pons is not there")
@pytest.mark.parametrize("name", ["end-easy", "middle-easy", "begin-medium"])
def test_it_agrees_with_ponss_scores(name):
    for line in (PONS / f"{name}.txt").read_text().splitlines()[:20]:
        moves, score = line.split()
        columns = tuple(int(move) - 1 for move in moves)
        assert oracle.outcome(columns) == (int(score) > 0) - (int(score) < 0)
