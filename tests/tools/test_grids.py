import random
import threading
import time
import tracemalloc

import numpy as np
import pytest

import openings
from bot import Board, Engine, FourcastError, IllegalError, Limit, MalformedError
from tests.engine_ext.fallback.positions import positions, true_score
from tests.interrupting import interrupted_after

HARD = Board((0, 0, 8, 8), 9, 7)  # beyond the shipped proof


def grids_of(boards):
    return np.array([board.grid() for board in boards])


def rows_of(boards, score):
    return [
        [
            score(board, column) if column in board.legal_moves else None
            for column in range(board.width)
        ]
        for board in boards
    ]


def minimax(board, column):
    if column in board.winning_moves:
        return (board.empty_cells + 1) // 2
    return -true_score(board.play(column))


@pytest.fixture(params=["native", "python"])
def either_kernel(request, monkeypatch):
    if request.param == "python":
        monkeypatch.setenv("FOURCAST_KERNEL", "python")


@pytest.mark.parametrize("size", [(7, 6), (4, 4), (5, 8), (9, 5), (8, 8), (9, 7), (11, 6)])
def test_the_scores_are_those_of_minimax(size, either_kernel):
    boards = [board for empty in (1, 2, 3, 8) for board in positions(size, empty, 3)]
    boards += [board.play(board.legal_moves[0]) for board in boards]
    assert any(board.is_over for board in boards)
    engine, expected = Engine(1, threads=2), rows_of(boards, minimax)
    signs = rows_of(boards, lambda board, column: np.sign(minimax(board, column)))
    assert engine.score_grids(grids_of(boards), weak=True).tolist() == signs
    assert engine.score_grids(grids_of(boards).astype(np.float32)).tolist() == expected
    for board, row in zip(boards, expected, strict=True):
        if not board.is_over:
            found = {c: result.score for c, result in engine.score_columns(board).items()}
            assert [found.get(column) for column in range(size[0])] == row


@pytest.mark.parametrize("weak", [False, True])
def test_the_value_table_and_the_search_agree_with_single_solves(weak):
    deepest = openings.default_values(7, 6).max_discs
    counts = (0, 1, 6, deepest - 1, deepest, 16, 22)
    boards = [board for discs in counts[1:] for board in positions((7, 6), 42 - discs, 2, seed=4)]
    boards += [Board(), Board.from_string("121212"), Board.from_string("1212121")]
    judge = Engine()

    def solved(board, column):
        child = board.play(column)
        score = minimax(board, column) if child.is_over else -judge.solve(child).score
        return np.sign(score) if weak else score

    expected, engine = rows_of(boards, solved), Engine(threads=2)
    assert engine.score_grids(grids_of(boards), weak).tolist() == expected
    for limit in (None, Limit(nodes=10**9)):

        def scored(board, column, limit=limit):
            result = engine.score_columns(board, limit, weak)[column]
            return result.outcome if weak else result.score

        assert rows_of(boards, scored) == expected


def test_it_refuses_exactly_the_grids_that_board_does():
    chance, engine, causes = random.Random(1), Engine(1), set()
    for _ in range(1500):
        board = Board((), 5, 4)
        while not board.is_over and chance.random() < 0.97:
            board = board.play(chance.choice(board.legal_moves))
        grid = np.array(board.grid())
        here, there = ((chance.randrange(4), chance.randrange(5)) for _ in range(2))
        grid[here], grid[there] = grid[there], grid[here] if chance.random() < 0.9 else 1
        try:
            is_over = Board.from_grid(grid).is_over
        except IllegalError as error:
            causes.add(str(error).split(":")[0])
            with pytest.raises(IllegalError, match=f"^position 0: {error}$"):
                engine.score_grids([grid], limit=Limit(nodes=0))
        else:
            assert engine.score_grids([grid]).mask.all() == is_over
    assert len(causes) == 4


@pytest.mark.parametrize("cell", [3, -1, 257, 1.5, float("nan")])
def test_a_bad_cell_is_named_before_any_search(cell, either_kernel):
    grids = np.zeros((9000 if cell == 3 else 5, 7, 9), type(cell))
    grids[-1, -1, 0] = cell
    with pytest.raises(MalformedError, match=f"position {len(grids) - 1}: unknown cell {cell}"):
        Engine(1).score_grids(grids)


@pytest.mark.parametrize(
    ("grids", "cause"),
    [
        (np.zeros((6, 7)), "shape"),
        (np.zeros((1, 6, 7, 2)), "shape"),
        (np.zeros((5, 2, 7)), "too small"),
        ([Board()], "numbers"),
        ([Board().grid(), HARD.grid()], "one size"),
    ],
)
def test_what_is_not_an_array_of_grids_is_refused(grids, cause):
    with pytest.raises(FourcastError, match=cause):
        Engine(1).score_grids(grids)


def test_no_grids_give_no_scores():
    assert Engine(1).score_grids(np.zeros((0, 6, 7), int)).shape == (0, 7)


@pytest.mark.parametrize("threads", [1, 2])
def test_under_a_limit_a_hard_position_starves_no_other(threads, either_kernel):
    easy, done = positions((9, 7), 6, 20), []
    engine = Engine(1, threads)
    limit = Limit(nodes=30_000)
    scores = engine.score_grids(grids_of([HARD, *easy]), limit=limit, progress=done.append)
    assert scores.tolist() == [[None] * 9, *rows_of(easy, minimax)]
    assert (scores.filled()[0] == -1000).all() and (scores.data[0] == -1000).all()
    assert sum(done) == 21


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_and_stop_end_it(threads):
    engine, grids = Engine(1, threads), grids_of([HARD] * 3)
    searching = threading.Event()
    with interrupted_after(lambda: (searching.wait(), time.sleep(0.1))):
        searching.set()
        engine.score_grids(grids)
    results = []
    searcher = threading.Thread(target=lambda: results.append(engine.score_grids(grids)))
    searcher.start()
    while searcher.is_alive():
        engine.stop()
        searcher.join(0.01)
    assert results[0].mask.all()


def test_memory_is_little_more_than_the_result():
    grids = np.broadcast_to(np.array(positions((7, 6), 2, 1)[0].grid()), (100_000, 6, 7))
    engine = Engine(1)
    engine.score_grids(grids[:1])
    tracemalloc.start()
    scores = engine.score_grids(grids)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < scores.data.nbytes + scores.mask.nbytes + 2_000_000
