"""One contract for the native searches and the pure-Python ones."""

import threading

import pytest

import engine_ext
from bot.board import Board
from engine_ext import fallback
from tests.engine_ext.fallback.positions import positions, true_score

WIN = 10_000
SIZES = [(4, 4), (5, 4), (4, 5), (5, 5), (7, 6), (6, 7), (9, 7)]


@pytest.fixture(params=["python", "native"])
def module_for(request):
    def module(source, size):
        if request.param == "python":
            return fallback
        return engine_ext.load_native(source, *size) or pytest.skip("no native build is in use")

    return module


@pytest.fixture
def kernel_for(module_for):
    return lambda size=(7, 6), mb=1, threads=1: module_for("kernel", size).Kernel(
        *size, mb, threads
    )


@pytest.fixture
def lookahead_for(module_for):
    return lambda size=(7, 6): module_for("lookahead", size).Lookahead(*size)


def bits(board):
    return board.mover, board.occupied


def check_bounds(kernel, boards):
    for board in boards:
        score = true_score(board)
        for target in (1, 0, score + 1, score, score - 2, score + 3, -100, 100):
            bound = kernel.prove(*bits(board), target)
            assert target <= bound <= score or score <= bound < target, (board, target)


@pytest.mark.parametrize("size", SIZES)
def test_bounds_are_true_and_decide_the_target(kernel_for, size):
    for empty_cells in (1, 2, 3, 8, 9):
        check_bounds(kernel_for(size), positions(size, empty_cells, 8))


@pytest.mark.exhaustive
@pytest.mark.parametrize("size", SIZES)
def test_bounds_are_true_on_many_positions(kernel_for, size):
    for empty_cells in (11, 12):
        check_bounds(kernel_for(size), positions(size, empty_cells, 150, seed=1))


@pytest.mark.parametrize(("size", "outcome"), [((4, 4), 0), ((5, 4), 0), ((6, 4), -1)])
def test_published_results(kernel_for, size, outcome):
    kernel = kernel_for(size, 8)
    assert kernel.prove(0, 0, outcome + 1) <= outcome
    assert outcome < 0 or kernel.prove(0, 0, outcome) >= outcome


def test_a_node_limit_covers_all_later_calls(kernel_for):
    kernel = kernel_for()
    kernel.set_limits(None, 500)
    assert kernel.prove(0, 0, 1) is None
    assert kernel.prove(0, 0, 0) is None
    assert 0 < kernel.nodes <= 500


def test_a_search_cut_short_leaves_only_true_bounds(kernel_for):
    kernel, boards = kernel_for(), positions((7, 6), 10, 10)
    for board in boards:
        for nodes in range(1, 6):
            kernel.set_limits(None, nodes)
            kernel.prove(*bits(board), true_score(board))
    kernel.set_limits(None, None)
    check_bounds(kernel, boards)


@pytest.mark.parametrize("seconds", [-1, 0, 0.01])
def test_a_deadline_ends_a_hopeless_proof(kernel_for, seconds):
    kernel = kernel_for((9, 7))
    kernel.set_limits(seconds, None)
    assert kernel.prove(0, 0, 1) is None


def test_another_thread_stops_a_search_until_new_limits(kernel_for, lookahead_for):
    kernel, lookahead = kernel_for((9, 7)), lookahead_for((9, 7))
    threading.Timer(0.01, kernel.stop).start()
    assert kernel.prove(0, 0, 1) is None
    threading.Timer(0.01, lookahead.stop).start()
    assert lookahead.estimate(0, 0, [3, 4])[0] in (3, 4)
    kernel.set_limits(None, None)
    check_bounds(kernel, positions((9, 7), 8, 3))


def test_a_fork_shares_seeds_but_not_limits_until_cleared(kernel_for):
    kernel, board = kernel_for(), Board([3, 3])
    twin = kernel.fork()
    twin.set_limits(None, 100)
    kernel.seed(*bits(board), 1, 1)
    assert (twin.prove(*bits(board), 1), twin.prove(*bits(board), 2)) == (1, 1)
    kernel.clear()
    assert twin.prove(*bits(board), 1) is None
    assert (kernel.nodes, twin.name) == (0, kernel.name)


@pytest.mark.parametrize("size", SIZES)
def test_the_order_has_every_open_column_and_the_vital_ones_first(kernel_for, size):
    kernel = kernel_for(size)
    for board in positions(size, size[0] * size[1] // 2, 20):
        order = kernel.order(*bits(board), 1)
        assert sorted(order) == sorted(board.legal_moves)
        assert order[0] in (board.winning_moves or board.safe_moves or order)


BAD_POSITIONS = [
    (-1, -1),
    (0, 1 << 6),  # above the top row
    (0, 1 << 70),
    (0, 2),  # floating
    (128, 1),
    (1, 1),  # the mover has more discs
    bits(Board([0, 1, 0, 1, 0, 1, 0])),
]


@pytest.mark.parametrize("position", BAD_POSITIONS)
def test_a_bad_position_is_refused(kernel_for, lookahead_for, position):
    kernel = kernel_for()
    calls = [(kernel.prove, 0), (kernel.order, 0), (lookahead_for().estimate, [3])]
    for call, argument in calls:
        with pytest.raises(ValueError):
            call(*position, argument)


def test_bad_arguments_are_refused(module_for, kernel_for, lookahead_for):
    full_column = bits(Board([0] * 6))
    calls = [
        lambda: module_for("kernel", (7, 6)).Kernel(3, 6, 1, 1),
        lambda: module_for("kernel", (7, 6)).Kernel(21, 20, 1, 1),
        lambda: kernel_for(mb=0),
        lambda: kernel_for(threads=0),
        lambda: kernel_for().seed(0, 0, 1, 0),
        lambda: kernel_for().set_limits(float("nan"), None),
        lambda: lookahead_for().estimate(0, 0, [3], 0),
        *(lambda c=c: lookahead_for().estimate(*full_column, c) for c in ([], [0], [7], [1, 1])),
    ]
    for call in calls:
        with pytest.raises(ValueError):
            call()


@pytest.mark.parametrize("nodes", [0, 50])
@pytest.mark.parametrize("size", SIZES)
def test_an_estimate_always_wins_or_blocks(lookahead_for, size, nodes):
    lookahead = lookahead_for(size)
    for board in positions(size, size[0] * size[1] // 2, 20):
        lookahead.set_limits(None, nodes)
        column, _, _ = lookahead.estimate(*bits(board), board.legal_moves)
        assert column in (board.winning_moves or board.safe_moves or board.legal_moves)


@pytest.mark.parametrize("size", SIZES)
def test_a_forced_result_that_an_estimate_claims_is_true(lookahead_for, size):
    lookahead, claims = lookahead_for(size), 0
    for board in positions(size, 8, 8) + positions(size, 9, 8):
        column, value, _ = lookahead.estimate(*bits(board), board.legal_moves)
        if value >= WIN:
            assert column in board.winning_moves or true_score(board.play(column)) < 0
        if value <= -WIN:
            assert true_score(board) < 0
        claims += abs(value) >= WIN
    assert claims


def test_an_estimate_sees_an_open_two_coming(lookahead_for):
    board = Board([2, 2, 3])
    assert lookahead_for().estimate(*bits(board), board.legal_moves, 6)[0] in (1, 4)


def test_an_estimate_keeps_to_its_columns_and_depth_and_repeats(lookahead_for):
    lookahead = lookahead_for()
    answer = lookahead.estimate(0, 0, [0, 1], 5)
    assert answer[0] in (0, 1)
    assert answer[2] == 5
    assert lookahead.estimate(0, 0, [0, 1], 5) == answer
