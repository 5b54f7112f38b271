from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing

import pytest

from bot.board import Board
from bot.books.crew import Crew
from bot.books.positions import key_of, levels
from bot.books.recipe import ValueRecipe
from bot.books.shared_table import SharedTable, finished
from bot.books.value_build import build_values
from bot.books.value_verify import verify_values
from bot.engine import Engine
from bot.errors import UnsupportedError
from openings import ValueTable
from tests.books.conftest import SMALL_VALUES
from tests.books.tamper import altered


def faults_of(data, samples=0):
    return verify_values(ValueTable(data, "test"), Crew(), samples, table_mb=16).faults


def test_the_levels_have_the_published_sizes():
    unfolded = [{*level, *map(Board.mirror, level)} for level in levels(7, 6, 5)]
    assert list(map(len, unfolded)) == [1, 7, 49, 238, 1120, 4263]


def test_every_score_is_the_solvers(values):
    engine = Engine(table_mb=16, book=False)
    for board in (board for level in levels(*SMALL_VALUES) for board in level):
        image = board.mirror()
        assert values.score(image.mover, image.occupied) == engine.solve(board).score


def test_a_deeper_position_has_no_score(values):
    board = Board.from_string("123451", 5, 4)
    assert values.score(board.mover, board.occupied) is None


def test_wins_at_once_are_backed_up_and_finished_games_left_out():
    table = ValueTable(build_values(ValueRecipe(4, 4, 7), Crew(), table_mb=4), "deep")
    board = Board.from_string("121212", 4, 4)
    assert table.score(board.mover, board.occupied) == 5
    assert table.score(board.play(0).mover, board.play(0).occupied) is None
    assert table.score(0, 0) == 0


def test_threads_and_table_size_do_not_change_the_bytes(value_bytes):
    assert build_values(SMALL_VALUES, Crew(workers=3), table_mb=1) == value_bytes


def test_verify_passes_a_good_table(value_bytes):
    assert faults_of(value_bytes, samples=50) == []


def test_verify_finds_a_score_that_is_not_the_best_of_its_children(values):
    (fault,) = faults_of(altered(values, {key_of(Board((), 5, 4)): (1,)}))
    assert fault.endswith("holds 1, but its best move scores 0")


def test_verify_finds_a_wrong_score_among_the_deepest(values):
    data = altered(values, {key_of(Board.from_string("12345", 5, 4)): (7,)})
    assert any("holds 7, but a search finds" in text for text in faults_of(data, samples=10**6))


def test_verify_finds_a_missing_position(values):
    (fault,) = faults_of(altered(values, {key_of(Board((2,), 5, 4)): None}))
    assert fault == "...../...../...../..X..: missing"


def test_too_many_positions_are_refused_before_any_is_listed():
    with pytest.raises(UnsupportedError, match="lower --max-plies"):
        levels(7, 6, 42)


def test_closing_the_table_ends_its_searches():
    with ThreadPoolExecutor(1) as pool, closing(SharedTable(7, 6, 1)) as table:
        with table.kernel() as kernel:
            search = pool.submit(kernel.prove, 0, 0, 1)
            table.close()
        with pytest.raises(CancelledError):
            finished(search.result(timeout=60))
        with pytest.raises(CancelledError), table.kernel():
            pass
