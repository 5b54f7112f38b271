import copy
import itertools
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot import Board, IllegalError, MalformedError, UnsupportedError
from bot.board import move_string
from tests import brute_force

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
sizes = st.sampled_from([(7, 6), (4, 4), (9, 7), (5, 8), (12, 11)])


def game(size, choices):
    """Play the same game on a Board and by brute force, and yield each stage."""
    board, columns, moves = Board((), *size), ("",) * size[0], []
    for choice in choices:
        yield board, columns, moves
        if board.is_over:
            return
        moves = [*moves, board.legal_moves[choice % len(board.legal_moves)]]
        board, columns = board.play(moves[-1]), brute_force.play(columns, moves[-1])


games = st.builds(game, sizes, st.lists(st.integers(0, 99), min_size=20, max_size=60))


@seeded
@given(games)
def test_the_rules_are_those_of_the_brute_force(stages):
    for board, columns, _ in stages:
        assert (board.mover, board.occupied) == brute_force.bitboards(columns, board.height)
        assert board.heights == tuple(map(len, columns))
        if board.winner:
            assert board.legal_moves == board.safe_moves == board.winning_moves == ()
            owners = {columns[column][row] for column, row in board.winning_cells}
            assert owners == {"xo"[board.winner - 1]} and len(board.winning_cells) >= 4
            continue
        assert list(board.legal_moves) == brute_force.open_columns(columns, board.height)
        for column in board.legal_moves:
            after, wins = board.play(column), brute_force.wins(columns, column)
            assert (column in board.winning_moves) == wins == (after.winner == board.turn)
            assert (column in board.safe_moves) == (not after.winning_moves)


@seeded
@given(games)
def test_every_way_to_name_a_position_gives_an_equal_one(stages):
    *_, (board, _, moves) = stages
    size = board.width, board.height
    twins = [
        Board(moves, *size),
        Board.from_string(move_string(moves, board.width), *size),
        Board.from_grid(board.grid()),
        Board([board.width - 1 - column for column in moves], *size).mirror(),
        pickle.loads(pickle.dumps(board)),
        copy.deepcopy(board),
        eval(repr(board)),
    ]
    assert set(twins) == {board}


def test_the_published_position_counts():
    level, counts = {Board()}, [1]
    for _ in range(8):
        level = {board.play(column) for board in level for column in board.legal_moves}
        counts.append(len(level))
    assert counts == [1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275]
    unfinished = [board for board in level if not board.is_over]
    assert len({frozenset((board, board.mirror())) for board in unfinished}) == 91_295


def test_a_board_cannot_be_changed():
    board = Board([3])
    board.play(3)
    assert board == Board([3]) != Board([3], 7, 7)
    with pytest.raises(AttributeError):
        board.occupied = 0


def test_numpy_integers_become_python_ones():
    numpy = pytest.importorskip("numpy")
    board = Board.from_bitboards(numpy.uint64(0), numpy.uint64(1))
    assert (board, type(board.occupied)) == (Board([0]), int)


def test_move_strings_count_from_one():
    assert Board.from_string("\ufeff4 4,5 3\r\n") == Board([3, 3, 4, 2])
    assert Board.from_string("10, 12 1", 12) == Board([9, 11, 0], 12)


def grid(*rows):
    return [[".xo".index(cell) for cell in row] for row in ["......."] * (6 - len(rows)) + [*rows]]


@pytest.mark.parametrize(
    ("make", "error", "cause"),
    [
        (lambda: Board([7]), IllegalError, "no column 7"),
        (lambda: Board([-1]), IllegalError, "no column -1"),
        (lambda: Board([1.0]), MalformedError, "not a column"),
        (lambda: Board("44"), MalformedError, "from_string"),
        (lambda: Board(4453), MalformedError, "list of columns"),
        (lambda: Board.from_string(4453), MalformedError, "text"),
        (lambda: Board.from_bitboards(0, 1.0), MalformedError, "whole numbers"),
        (lambda: Board(itertools.repeat(0)), IllegalError, "move 7: column 0 is full"),
        (lambda: Board([0, 1] * 4 + [2]), IllegalError, "move 8: the game was already won"),
        (lambda: Board([0] * 7), IllegalError, "move 7: column 0 is full"),
        (lambda: Board.from_string("1" * 7), IllegalError, "move 7: column 1 is full"),
        (lambda: Board.from_string("40"), IllegalError, "no column 0"),
        (lambda: Board.from_string("4x"), MalformedError, "move 2"),
        (lambda: Board.from_string("12121213"), IllegalError, "move 8: the game was already won"),
        (lambda: Board((), 3, 6), UnsupportedError, "too small"),
        (lambda: Board((), 21, 20), UnsupportedError, "too large"),
        (lambda: Board.from_grid([]), MalformedError, "rows"),
        (lambda: Board.from_grid([0] * 42), MalformedError, "list of rows"),
        (lambda: Board.from_grid([[3] * 7] * 6), MalformedError, "unknown cell 3"),
        (lambda: Board.from_grid(grid("x......", ".......")), IllegalError, "floating"),
        (lambda: Board.from_grid(grid("xx.....")), IllegalError, "2 for the first player and 0"),
        (lambda: Board.from_grid(grid("oooo...", "xxxx...")), IllegalError, "both sides"),
        (lambda: Board.from_grid(grid("ooo....", "xxxx..o")), IllegalError, "after a win"),
        (lambda: Board.from_grid(grid("ooxo...", "xxxx..o")), IllegalError, "after a win"),
        (lambda: Board.from_bitboards(0, 1 << 6), IllegalError, "outside"),
    ],
)
def test_a_bad_position_is_refused_with_its_cause(make, error, cause):
    with pytest.raises(error, match=cause):
        make()
