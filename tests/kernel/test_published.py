"""Other people's results: Pons's scores, and Tromp's and Steininger's small boards."""

import pytest

from bot import Board, Engine
from tests.reference import pons_set

exhaustive = pytest.mark.exhaustive
QUICK_COUNTS = {
    "end-easy": 1000,
    "middle-easy": 1000,
    "middle-medium": 300,
    "begin-easy": 300,
    "begin-medium": 40,
    "begin-hard": 4,
}


def wrong_scores(engine, cases):
    return [text for text, score in cases if engine.solve(Board.from_string(text)).score != score]


@pytest.mark.parametrize("name", QUICK_COUNTS)
def test_the_first_of_each_of_pons_sets(name):
    assert wrong_scores(Engine(8, book=False), pons_set(name)[: QUICK_COUNTS[name]]) == []


@exhaustive
@pytest.mark.parametrize("name", QUICK_COUNTS)
def test_all_of_pons_scores_with_no_book(name):
    cases = pons_set(name)
    assert len(cases) == 1000
    assert wrong_scores(Engine(1024, book=False), cases) == []


QUICK_BOARDS = {(4, 4): 0, (5, 4): 0, (7, 4): 0, (4, 5): 0, (5, 5): 0, (6, 5): 0, (4, 6): 0}
QUICK_BOARDS |= {(5, 6): 0, (6, 4): -1}
SLOW_BOARDS = {(7, 5): 0, (8, 4): -1, (6, 6): -1, (7, 6): 1, (8, 5): 1, (6, 7): 1}


@pytest.mark.parametrize(
    ("size", "outcome"),
    [*QUICK_BOARDS.items(), *(pytest.param(*x, marks=exhaustive) for x in SLOW_BOARDS.items())],
    ids=str,
)
def test_who_wins_each_board(size, outcome):
    engine = Engine(16 if size in QUICK_BOARDS else 1024, book=False)
    assert engine.solve(Board((), *size), weak=True).outcome == outcome
