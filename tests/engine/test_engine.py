import multiprocessing
import pickle
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import engine_ext
from bot import Board, Engine, IllegalError, Limit, ResourceError, UnsupportedError
from bot.engine.call import EngineCall
from bot.engine.columns import score_all_columns
from bot.limits import LimitTracker
from bot.result import moves_to_end, verdict
from bot.tools.bench.positions import generate
from tests import brute_force
from tests.engine_ext.fallback.positions import positions, true_score
from tests.interrupting import interrupted_after
from tests.match.support import ROOT

UNSOLVABLE = Board((), 9, 7)
LATE = [board for empty in (1, 2, 5, 10, 11) for board in positions((7, 6), empty, 12)]


@pytest.fixture
def engine():
    return Engine(8, book=False)


def move_score(board, column):
    if column in board.winning_moves:
        return (board.empty_cells + 1) // 2
    return -true_score(board.play(column))


def sign(score):
    return (score > 0) - (score < 0)


def test_exact_answers_are_those_of_minimax(engine):
    for board in LATE:
        scores = {column: move_score(board, column) for column in board.legal_moves}
        best = max(scores.values())
        assert engine.solve(board)[:6] == (None, best, best, best, "exact", "proof")
        assert {c: result.score for c, result in engine.score_columns(board).items()} == scores
        choice = engine.choose(board)
        assert (scores[choice.column], choice.score, choice.kind) == (best, best, "exact")


def test_weak_answers_keep_the_result(engine):
    for board in LATE:
        score = true_score(board)
        solved, choice = engine.solve(board, weak=True), engine.choose(board, weak=True)
        assert solved.outcome == choice.outcome == sign(score)
        assert solved.lower <= score <= solved.upper
        assert sign(move_score(board, choice.column)) == sign(score)


def test_the_principal_variation_ends_as_the_score_says(engine):
    for board in LATE:
        score, line, end = true_score(board), engine.principal_variation(board), board
        for column in line:
            assert move_score(end, column) == true_score(end)
            end = end.play(column)
        assert end.is_over
        assert moves_to_end(board, score) == ((len(line) + 1) // 2 if score else 0)


def test_whatever_the_node_limit_bounds_are_true_and_a_proven_result_is_kept(engine):
    judge, kinds = Engine(8, book=False), set()
    for problem in generate(12, seed=1, fewest_discs=14, most_discs=18):
        board = Board(problem.moves)
        truth = {column: result.score for column, result in judge.score_columns(board).items()}
        for nodes in (0, 10, 100, 1000, 10_000):
            engine.clear()
            choice = engine.choose(board, Limit(nodes=nodes))
            kinds.add(choice.kind)
            assert choice.column in board.safe_moves
            assert choice.lower <= truth[choice.column] <= max(truth.values()) <= choice.upper
            for column, result in engine.score_columns(board, Limit(nodes=nodes)).items():
                assert result.lower <= truth[column] <= result.upper
                assert (result.kind == "estimate") == (result.outcome is None)
    assert kinds == {"estimate", "bound", "exact"}


def test_with_no_time_it_keeps_a_result_that_the_table_holds(engine):
    judge = Engine(8, book=False)
    for problem in generate(25, seed=3, fewest_discs=16, most_discs=20):
        board = Board(problem.moves)
        truth = {column: result.score for column, result in judge.score_columns(board).items()}
        for column, score in truth.items():
            if sign(score) == sign(max(truth.values())) >= 0:
                engine.clear()
                engine.seed(board.play(column), -score, -score)
                choice = engine.choose(board, Limit(nodes=0), weak=True)
                assert sign(truth[choice.column]) == sign(score)
                assert choice.lower >= sign(score)


@pytest.mark.parametrize(
    ("moves", "rules", "nodes", "least"),
    [
        ("1 1 10 10 7 7 5 5 3 3 2 2 8 8 5 5 1 1 9 9 1", (10, 6, 6), 500_000, 0),
        ("472333344442122377777", (8, 6, 4), 2000, 0),
        ("77825666677622225", (8, 6, 4), 2000, 1),
    ],
)
def test_a_hard_question_does_not_hide_a_trivial_proof(moves, rules, nodes, least):
    board = Board.from_string(moves, *rules)
    assert Engine(1).choose(board, Limit(nodes=nodes), weak=True).lower >= least


def test_a_won_position_is_not_guessed_into_a_proven_draw():
    board = Board.from_string("44")
    known = [(-1, 1, 1), *((column, 0, 0) for column in range(1, 7))]
    kernel = engine_ext.new_kernel(board.rules, 1)
    kernel.set_limits(None, 0)
    assert kernel.choose(board.mover, board.occupied, known=known)[::2] == (0, 1)


def test_a_won_position_is_not_guessed_into_a_move_that_cannot_win(engine):
    board = Board.from_string("44")
    engine.seed(board, 1, 20)
    for column in range(1, 6):
        engine.seed(board.play(column), 0, 20)
    assert engine.choose(board, Limit(nodes=0)).column in (0, 6)


@pytest.mark.parametrize("limit", [Limit(0), Limit(-5), Limit(nodes=0)])
def test_with_no_time_it_still_wins_and_blocks(engine, limit):
    assert engine.choose(Board.from_string("121212"), limit).column == 0
    assert engine.choose(Board.from_string("12121"), limit).column == 0


def test_a_time_limit_ends_a_hopeless_search_with_an_estimate(engine):
    assert engine.solve(UNSOLVABLE, Limit(0.02)).kind == "estimate"
    assert engine.choose(UNSOLVABLE, Limit(0.02)).source == "estimate"
    assert len(engine.score_columns(UNSOLVABLE, Limit(0.02))) == 9
    assert engine.principal_variation(UNSOLVABLE, Limit(0.02)) == []


def test_calls_from_several_threads_on_several_sizes(engine):
    chance = random.Random(2)
    boards = [Board(problem.moves) for problem in generate(30, 2, 14, 20)]
    for _ in range(10):
        columns = brute_force.random_position(chance, 6, 5, 20)
        boards.append(Board.from_bitboards(*brute_force.bitboards(columns, 5), 6, 5))
    expected = {board: Engine(1, book=False).solve(board).score for board in boards}
    chance.shuffle(boards)
    with ThreadPoolExecutor(4) as pool:
        assert [result.score for result in pool.map(engine.solve, boards)] == [
            expected[board] for board in boards
        ]


def test_a_long_search_holds_up_no_other_call_and_can_be_stopped(engine):
    results = []
    searcher = threading.Thread(target=lambda: results.append(engine.solve(UNSOLVABLE)))
    searcher.start()
    assert engine.choose(UNSOLVABLE, Limit(0.02)).kind == "estimate"
    while searcher.is_alive():
        engine.stop()
        searcher.join(0.01)
    assert results[0].kind == "estimate"


def test_clearing_leaves_a_running_call_its_table(engine):
    board = Board.from_string("4453")
    engine.seed(board, 3, 3)
    with engine.prover(board, Limit(nodes=0)) as running:
        engine.clear()
        assert [running.reaches(Board.from_string("445"), 2, t) for t in (-3, -2)] == [True, False]
    assert engine.solve(board, Limit(nodes=0)).kind == "estimate"


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_ends_a_search_and_leaves_the_engine_sound(threads):
    script = (
        "import signal\n"
        "from bot import *\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"engine = Engine(8, {threads}, book=False)\n"
        "try:\n"
        "    print(engine.solve(Board((), 9, 7), Limit(nodes=10)).kind, flush=True)\n"
        "    engine.solve(Board((), 9, 7))\n"
        "except KeyboardInterrupt:\n"
        "    print(engine.solve(Board([3, 3, 4, 4], 9, 7)).score)\n"
    )
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
        try:
            assert process.stdout.readline() == "estimate\n"
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.1)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == "29\n"
        finally:
            process.kill()


def test_a_table_that_cannot_be_had_is_a_clear_error(monkeypatch):
    with pytest.raises(MemoryError, match="cannot allocate a table"):
        engine_ext.new_kernel((7, 6, 4), 1 << 38)

    def refuse(*_):
        raise MemoryError

    monkeypatch.setattr("engine_ext.new_kernel", refuse)
    with pytest.raises(ResourceError, match="cannot allocate a table of 64 MB"):
        Engine().solve(Board())


def test_bad_arguments_are_refused(engine):
    for call in (
        lambda: Engine(0),
        lambda: Engine(threads=0),
        lambda: Engine(threads=65),
        lambda: engine.solve(Board(), Limit("1")),
        lambda: engine.solve(Board(), Limit(float("nan"))),
        lambda: engine.solve(Board(), 0),
        lambda: engine.choose(Board(), 0.1),
        lambda: engine.solve("4453"),
        lambda: engine.kernel_name(None),
        lambda: engine.score_grids([Board().grid()], progress=True),
        lambda: engine.score_grids([LATE[0].grid()], Limit(seconds=1)),
        lambda: engine.seed("4453", 0, 0),
        lambda: engine.seed(Board(), 1, 0),
        lambda: engine.seed(Board(), 0.5, 1),
        lambda: engine.seed(Board(), 22, 100),
    ):
        with pytest.raises(UnsupportedError):
            call()
    with pytest.raises(IllegalError, match="over"):
        engine.choose(Board.from_string("1212121"))


def test_endless_limits_and_loose_bounds_are_taken(engine):
    board = Board.from_string("4455")
    engine.seed(board, -(10**20), 10**20)
    for endless in (float("inf"), 10**400):
        assert engine.solve(board, Limit(endless, endless, endless)).score == 18
        assert engine.choose(UNSOLVABLE, Limit(nodes=-endless)).kind == "estimate"


def test_numpy_numbers_stand_for_python_ones():
    board = Board(np.array([3, 3, 4, 4], np.int8), np.int8(20), np.uint8(20))
    assert (board, type(board.width)) == (Board([3, 3, 4, 4], 20, 20), int)
    engine, board = Engine(np.int16(1), np.int64(2), book=False), Board.from_string("4453")
    engine.seed(board, np.int8(3), np.int8(3))
    assert engine.solve(board, Limit(np.float32(30), np.int8(100), np.int64(30))).score == 3


def test_an_engine_pickles_as_its_settings():
    engine, board = Engine(3, 2, book=False), Board.from_string("4453")
    engine.seed(board, 3, 3)
    twin = pickle.loads(pickle.dumps(engine))
    assert twin.__reduce__() == (Engine, (3, 2, False))
    assert twin.solve(board, Limit(nodes=0)).kind == "estimate"
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert [result.score for result in pool.map(engine.solve, LATE)] == [
            true_score(board) for board in LATE
        ]


def test_hard_columns_do_not_hide_the_quick_ends_of_others(engine):
    board = Board.from_string("22684", 9, 7)
    results = engine.score_columns(board, Limit(nodes=50_000))
    quick = {column for column, result in results.items() if result.kind == "exact"}
    assert quick == set(range(9)) - {2, 4}
    assert {verdict(board, results[column]) for column in quick} == {"loses in 2"}
    assert max(result.nodes for result in results.values()) <= 50_000


def test_every_open_column_gets_a_fair_part_of_the_estimates():
    kernel, spent = engine_ext.new_kernel((8, 7, 4), 1), []

    class Watched(EngineCall):
        def estimate(self, *arguments):
            before = self.nodes
            found = super().estimate(*arguments)
            spent.append(self.nodes - before)
            return found

    call = Watched(kernel, LimitTracker(Limit(nodes=40_000)), None, -1)
    score_all_columns(call, Board((), 8, 7), weak=False)
    assert len(spent) == 8 and 3000 < min(spent) <= max(spent) < 5000


@pytest.mark.parametrize("method", ["solve", "score_columns", "choose"])
def test_progress_shows_what_is_proven_during_a_search_and_after_ctrl_c(engine, method):
    seen = []
    engine.seed(UNSOLVABLE.play(0), -30, -1)
    engine.seed(UNSOLVABLE, 1, 31)

    def watch():
        while not (found := engine.progress()) or found.lower < 1 or not found.nodes:
            time.sleep(0.001)
        seen.append(found)

    assert engine.progress() is None
    with interrupted_after(watch):
        getattr(engine, method)(UNSOLVABLE)
    last = engine.progress()
    assert last.outcome == last.lower == 1 < last.upper <= 31
    assert last.nodes >= seen[0].nodes and last.seconds >= seen[0].seconds > 0
    engine.solve(LATE[0])
    assert engine.progress() is None
