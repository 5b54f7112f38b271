"""The book of estimates: its builder, and its two readers."""

from types import SimpleNamespace

import pytest

import openings
from bot.board import Board
from bot.errors import UnsupportedError
from bot.rules import Rules
from bot.tools.books import estimate_build
from bot.tools.books.batches import Workers
from bot.tools.books.checkpoint import Checkpoint
from bot.tools.books.draft import Draft, rows_of
from bot.tools.books.estimate_build import build_estimates, verify_estimates
from bot.tools.books.mirrors import folded
from bot.tools.books.recipe import EstimateRecipe
from engine_ext import new_kernel
from openings import BookFileError, EstimateBook, default_estimates
from openings.container import pack

SMALL = EstimateRecipe(node_budget=400, positions=60)


def build(path, recipe=SMALL, workers=1):
    return build_estimates(recipe, Workers(workers), Checkpoint(path, {}))


def booked(book, board, seen):
    """Every position from `board` on in which the book has our move."""
    advice = book.lookup(board.mover, board.occupied)
    if advice and board not in seen:
        seen[board] = advice
        ours = board.play(advice[0])
        for column in ours.legal_moves:
            booked(book, ours.play(column), seen)


def test_both_readers_give_the_same_advice_for_every_entry():
    book, player, seen = default_estimates(9, 7), new_kernel((9, 7, 4)), {}
    player.set_book(book.lines)
    for first in range(9):
        booked(book, Board([first], 9, 7), seen)
        for second in range(9):
            booked(book, Board([first, second], 9, 7), seen)
    assert len({frozenset((board, board.mirror())) for board in seen}) == book.records - 5
    for board, advice in seen.items():
        if board.safe_moves and not board.winning_moves:
            player.set_limits(None, 0)
            assert player.choose(board.mover, board.occupied)[:2] == advice


def test_the_book_decides_the_first_disc_and_the_steal():
    book, player = default_estimates(9, 7), new_kernel((9, 7, 4))
    player.set_book(book.lines)
    player.set_limits(None, 0)
    values = book.first_discs
    assert values[player.choose(0, 0)[0]] == book.lookup(0, 0)[1] == max(values.values())
    assert abs(values[player.choose(0, 0, steal_rule=True)[0]]) == min(map(abs, values.values()))
    for column in range(9):
        board = Board([column], 9, 7)
        action = player.choose(board.mover, board.occupied, steal_rule=True)[0]
        assert (action == -2) == (values[column] > 0)


def test_workers_and_resuming_change_nothing(tmp_path, monkeypatch):
    whole = build(tmp_path / "whole")
    build(tmp_path / "resumed", SMALL._replace(positions=20))
    assert build(tmp_path / "resumed", workers=2) == whole
    monkeypatch.setattr(estimate_build, "_examine", lambda *_: pytest.fail("searched again"))
    assert build(tmp_path / "whole") == whole


@pytest.mark.parametrize("plies", [0, 2])
def test_max_plies_ends_the_build(plies, tmp_path):
    book = EstimateBook(build(tmp_path / "steps", SMALL._replace(max_plies=plies)), "book")
    assert book.max_discs == plies
    assert sorted(book.first_discs) == list(range(9))


def test_a_board_without_a_network_is_refused_at_once(tmp_path):
    with pytest.raises(UnsupportedError, match="10x7 is too large to prove"):
        build(tmp_path / "steps", EstimateRecipe(Rules(10, 7)))


@pytest.mark.parametrize("records", [[(1, 0, 0)], [(0, 9, 0)], [(n, 0, 0) for n in range(4)]])
def test_impossible_lines_are_damage(records):
    data = pack(b"E", (9, 7, 4), {"max_discs": "9"}, dict(enumerate(map(bytes, records))))
    with pytest.raises(BookFileError, match="damaged"):
        EstimateBook(data, "book")


@pytest.fixture
def proofs(monkeypatch):
    """Made-up bounds, set against what a search would say: the centre loses, and the edge draws."""
    outcomes = {"": 1, "1": 0, "2": -1, "3": -1, "4": -1, "5": 1, "59": -1, "19": 0, "15": 1}
    bounds = {-1: (-20, -1), 0: (0, 0), 1: (1, 20)}
    known = {folded(Board.from_string(moves, 9, 7)): bounds[o] for moves, o in outcomes.items()}
    table = SimpleNamespace(
        bounds=lambda *bits: known.get(folded(Board.from_bitboards(*bits, 9, 7)))
    )
    return lambda: monkeypatch.setattr(openings, "default_bounds", lambda *_: table)


def assert_follows_the_proofs(book):
    assert [book.first_discs[column] for column in range(5)] == [0, 508, 508, 508, -508]
    assert book.lookup(*bits([0])) == (8, 0)
    assert book.lookup(*bits([4])) in ((0, 508), (8, 508))
    assert [row.move.outcome for row in rows_of(book) if row.line in ((0,), (4,))] == [0, 1]
    assert verify_estimates(book).faults == []


def bits(line):
    board = Board(line, 9, 7)
    return board.mover, board.occupied


def test_proven_moves_and_values_are_taken_and_their_lines_are_built_on(tmp_path, proofs):
    proofs()
    book = EstimateBook(build(tmp_path / "steps", SMALL._replace(positions=80)), "book")
    assert_follows_the_proofs(book)
    lines = [row.line for row in rows_of(book)]
    # We open at the edge, and may have it stolen. A winning first disc we steal.
    for start, seat in (((0,), 0), ((0, 8), 1), ((3,), 0)):
        assert any(line[: len(start)] == start and len(line) % 2 == seat for line in lines)


@pytest.mark.usefixtures("nothing_proven")
def test_an_older_book_is_faulted_and_mended_by_later_proofs(tmp_path, proofs):
    old = EstimateBook(build(tmp_path / "steps"), "old")
    proofs()
    assert any(fault.startswith("5: column") for fault in verify_estimates(old).faults)
    data = build_estimates(SMALL, Workers(), Checkpoint(tmp_path / "steps", {}), Draft.of(old))
    assert_follows_the_proofs(EstimateBook(data, "new"))
