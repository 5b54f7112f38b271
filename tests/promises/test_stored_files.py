"""What users stored with the release opens whole."""

import json
import pickle
import shutil
import subprocess
import sys

import pytest

from bot import Board, Engine, IllegalError, Limit, Result
from bot.agents import create_agent
from bot.cli import main
from bot.rules import Rules
from bot.tools.books.decide import solver_signature
from engine_ext import new_kernel
from engine_ext.networks import read_network
from tests.promises import LATEST, RELEASE, released_part

# We are second on 4x4, and the opponent has played column 2.
TRANSCRIPT = (
    "settings your_botid 1\nsettings field_width 4\nsettings field_height 4\n"
    f"update game field {'.,' * 13}0,.,.\naction move 10000\n"
)


@pytest.fixture
def fourcast(tmp_path, monkeypatch, capsys):
    """Runs a command beside copies of the release's files, and returns what it printed."""
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    shutil.copytree(LATEST, tmp_path / "latest")
    monkeypatch.chdir(tmp_path)

    def run(line):
        status, printed = main(line.split()), capsys.readouterr()
        assert status == 0, printed
        return printed

    return run


def verified(fourcast, book):
    report = fourcast(f"book verify --book {book} --samples 5 --workers 1 --table-mb 1").out
    assert report.splitlines()[-1].startswith("verified")
    return report


def test_the_match_book_and_its_checkpoint_are_from_an_older_solver():
    header = json.loads((RELEASE / "book-checkpoint.txt").read_text().partition("\n")[0])
    assert not header["solver"].startswith(solver_signature(Rules(4, 4)))


def test_a_match_book_is_explained_and_verified(fourcast):
    shown = fourcast("book show 2 --book 4x4.book").out
    assert "678 entries" in shown and "book move: column 2" in shown
    assert "678 entries" in verified(fourcast, "4x4.book")


def test_a_match_book_plays():
    command = [sys.executable, "-m", "bot", "--verbose", "--book", RELEASE / "4x4.book"]
    match = subprocess.run(command, input=TRANSCRIPT, capture_output=True, text=True, check=True)
    assert match.stdout == "place_disc 1\n"
    assert "book" in match.stderr and "4x4.book" not in match.stderr


@pytest.mark.parametrize("table", ["4x4.values", "latest/4x4.values"])
def test_a_value_table_is_explained_and_verified(fourcast, table):
    shown = fourcast(f"book show 22 --book {table}").out
    assert "337 entries" in shown and shown.count("draw") == 5
    assert "337 entries" in verified(fourcast, table)


@pytest.mark.usefixtures("nothing_proven")
def test_a_book_of_estimates_is_dumped_and_built_again(fourcast, tmp_path):
    dump = fourcast("book dump --book latest/9x7.estimates").out
    (tmp_path / "dump.csv").write_text(dump)
    fourcast("book build --lines dump.csv --output again --workers 1")
    assert fourcast("book dump --book again").out == dump and dump.count("\n") > 10


def test_a_network_judges_as_it_did():
    player = new_kernel((9, 7, 4), 1, network=read_network(9, 7, str(LATEST / "9x7.network")))
    boards = [Board(moves, 9, 7) for moves in ([], [1, 3], [3, 3, 4, 2, 5, 6, 3])]
    assert [player.judge(board.mover, board.occupied)[0] for board in boards] == [68, 4, -40]


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("standings.json", "arena --report event.jsonl --json"),
        ("survey.json", "review event.jsonl --game all --json --time 60000"),
    ],
)
def test_a_report_has_the_same_keys_and_figures(fourcast, monkeypatch, name, command):
    monkeypatch.chdir("latest")
    released = json.loads((LATEST / name).read_text())
    assert released_part(json.loads(fourcast(command).out), released) == released


@pytest.mark.parametrize("kind", ["book", "values"])
def test_a_checkpoint_resumes(fourcast, kind):
    header, *jobs = (RELEASE / f"{kind}-checkpoint.txt").read_text().splitlines()
    command = json.loads(header)["command"].removeprefix("fourcast ")
    notes = fourcast(f"{command} --checkpoint {kind}-checkpoint.txt --output new --workers 1").err
    assert f"{len(jobs)} jobs are done" in notes and "damaged" not in notes
    assert "4x4" in verified(fourcast, "new")


def test_an_arena_file_is_reported_reviewed_and_extended(fourcast, tmp_path):
    lines = (RELEASE / "event.jsonl").read_text().splitlines()
    assert "4 games" in fourcast("arena --report event.jsonl").out
    review = json.loads(fourcast("review event.jsonl --game 3 --json --time 20").out)
    assert review["move_string"] == json.loads(lines[3])["moves"]
    report = fourcast("arena easy alphabeta:depth=2 --games 6 --workers 1 --out event.jsonl").out
    extended = (tmp_path / "event.jsonl").read_text().splitlines()
    assert "6 games" in report and extended[1:5] == lines[1:]


def test_an_arena_file_with_dealt_discs_is_extended_on_its_own_kind_of_opening(fourcast, tmp_path):
    lines = (LATEST / "steals.jsonl").read_text().splitlines()
    shutil.copy(LATEST / "steals.jsonl", tmp_path)
    fourcast("arena easy random --platform codingame --games 8 --workers 1 --out steals.jsonl")
    header, *games = (tmp_path / "steals.jsonl").read_text().splitlines()
    assert games[:6] == lines[1:] and len(json.loads(games[7])["opening"]) == 1
    assert released_part(json.loads(header), json.loads(lines[0])) == json.loads(lines[0])


def test_a_review_has_the_same_keys_and_findings(fourcast):
    released = json.loads((RELEASE / "review.json").read_text())
    today = json.loads(fourcast(f"review {released['move_string']} --json --time 60000").out)
    assert released_part(today, released) == released
    before = Board.from_string(released["move_string"][: released["deciding_move"] - 1])
    engine = Engine()
    for column in today["line"]:
        scores = engine.score_columns(before)
        assert scores[column].score == max(result.score for result in scores.values())
        before = before.play(column)


def test_a_site_profile_plays_on_todays_page(browser, site, without_animation):
    from bot.tools.driver.game import play_game
    from bot.tools.driver.page import Page
    from bot.tools.driver.profile import load_profile

    page = Page(browser, load_profile(str(RELEASE / "site.toml")), 30)
    page.open(site, 2)
    agent = create_agent("alphabeta:depth=8", seed=1)
    assert play_game(page, agent, 2, Limit(seconds=5), lambda *_: None).board.is_over


def test_pickled_values():
    board, limit, result, error = pickle.loads((RELEASE / "values.pickle").read_bytes())
    assert board == Board([3, 3, 4, 4], 9, 7) and board.play(2).discs == 5
    assert limit == Limit(seconds=1.5, nodes=1000, soft_seconds=0.5) and type(limit) is Limit
    assert result == Result(2, 18, 18, 18, "exact", "proof", 7, 0.5) and result.outcome == 1
    assert type(error) is IllegalError and str(error) == "column 4 is full"
