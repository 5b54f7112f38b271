import pytest

import openings
from bot.agents import create_agent
from bot.agents.allowance import Allowance
from bot.board import Board
from bot.books.crew import Crew
from bot.books.match_build import build_match_book
from bot.books.recipe import MatchRecipe
from bot.engine import Engine
from bot.limits import Limit
from tests.agents.positions import quiet_boards


@pytest.fixture(scope="module")
def book_bytes():
    return build_match_book(MatchRecipe(5, 4, max_plies=3, traps=False), Crew())


@pytest.fixture
def book_path(tmp_path, book_bytes):
    (tmp_path / "small.book").write_bytes(book_bytes)
    return tmp_path / "small.book"


@pytest.fixture(scope="module")
def scored_boards():
    engine = Engine(4, book=False)
    return [(board, engine.score_columns(board)) for board in quiet_boards(40, 20, 1)]


def best(results):
    return max(results.values(), key=lambda result: result.score)


def test_without_traps_it_wins_fastest_and_resists_longest(scored_boards):
    agent = create_agent("perfect:traps=off,table_mb=4")
    for board, results in scored_boards:
        chosen = agent.choose(board)
        assert chosen.score == results[chosen.column].score == best(results).score


def test_with_traps_it_keeps_every_result_and_still_wins_fastest(scored_boards):
    agent = create_agent("perfect:trap_nodes=30000,table_mb=4")
    for board, results in scored_boards:
        chosen = agent.choose(board)
        assert chosen.outcome == results[chosen.column].outcome == best(results).outcome
        assert chosen.lower <= best(results).score <= chosen.upper
        if chosen.outcome == 1:
            assert results[chosen.column].score == best(results).score


def test_with_no_soft_time_it_does_nothing_but_secure_the_result(scored_boards):
    agent, engine = create_agent("perfect:table_mb=4"), Engine(4)
    for board, results in scored_boards:
        chosen = agent.choose(board, Limit(600, None, 0))
        assert results[chosen.column].outcome == best(results).outcome
        assert chosen.nodes <= engine.choose(board, weak=True).nodes + 100


def test_it_plays_on_the_python_kernel(monkeypatch):
    monkeypatch.setenv("FOURCAST_KERNEL", "python")
    agent = create_agent("perfect")
    for board in quiet_boards(5, 32, 2):
        assert agent.kernel_name(board) == "python"
        assert agent.choose(board).kind == "exact"


def test_from_names_the_first_disc_that_is_played_perfectly():
    agent = create_agent("perfect:from=21,depth=2,eval=cells,traps=off", 1)
    novice = create_agent("alphabeta:depth=2,eval=cells", 1)
    for board in quiet_boards(3, 19, 3):
        assert agent.choose(board)[:6] == novice.choose(board)[:6]
    assert agent.choose(quiet_boards(1, 20, 3)[0]).source == "proof"


@pytest.mark.parametrize("history", [[0], None])
def test_the_book_answers_and_seeds_the_table(book_path, history, monkeypatch):
    seeded = []
    monkeypatch.setattr(Engine, "seed", lambda self, *arguments: seeded.append(arguments))
    board, entry = Board([0], 5, 4), openings.load_book(str(book_path)).entry([0])
    result = create_agent("perfect", book=str(book_path)).choose(board, None, history)
    assert (result.column, result.source, result.nodes) == (entry.column, "book", 0)
    assert seeded == [(board, entry.lower, entry.upper)]


@pytest.mark.parametrize("fault", ["missing", "truncated", "wrong size"])
def test_a_bad_book_warns_once_and_play_goes_on(book_path, book_bytes, fault):
    if fault == "missing":
        book_path.unlink()
    elif fault == "truncated":
        book_path.write_bytes(book_bytes[:-5])
    warnings = []
    agent = create_agent("perfect:traps=off", book=str(book_path), warn=warnings.append)
    size = (4, 4) if fault == "wrong size" else (5, 4)
    assert [agent.choose(Board([c], *size)).source for c in (0, 1)] == ["proof", "proof"]
    assert len(warnings) == 1
    assert "small.book" in warnings[0]


def test_a_damaged_value_table_warns_once_and_play_goes_on(tmp_path, monkeypatch, capsys):
    (tmp_path / "4x4.values").write_bytes(bytes(100))
    monkeypatch.setattr(openings, "_DIRECTORY", str(tmp_path))
    agent = create_agent("perfect:traps=off")
    assert [agent.choose(Board([c], 4, 4)).source for c in (0, 1)] == ["proof", "proof"]
    assert capsys.readouterr().err.count("4x4.values") == 1


def test_optional_work_ends_by_the_soft_limit_and_before_the_hard_one():
    assert 0 < Allowance(Limit(3000, None, 500)).optional_limit().seconds <= 500
    assert 0 < Allowance(Limit(3000)).optional_limit().seconds <= 2700
    allowance = Allowance(Limit(nodes=1000))
    allowance.nodes = 200
    assert allowance.optional_limit(0.5) == Limit(nodes=400)
    assert allowance.optional_limit(1, 300) == Limit(nodes=300)
