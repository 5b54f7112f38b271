"""`fourcast review` on many games."""

import csv
import io
import json
from pathlib import Path

import pytest

from bot.cli import main
from tests.tools.records import samples

SIZE = (4, 4)
# The second player fails to block at move 6.
FIRST_WINS = [0, 1, 0, 1, 0, 2, 0]
UNFINISHED = [0, 1]


def save(path, moves, names):
    Path(path).write_text(json.dumps(samples.viewer(moves, names, size=SIZE)))


@pytest.fixture
def review(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("games/older").mkdir(parents=True)
    save("games/a.json", FIRST_WINS, ("ann", "bob"))
    save("games/older/b.json", UNFINISHED, ("=cat()", "ann"))
    # A dump of the loser's ends before the winning move.
    Path("games/c.txt").write_text(samples.dump(FIRST_WINS, 2, size=SIZE, names="bob,ann") * 2)
    Path("games/.hidden").write_text("not a game")

    def run(*arguments, status=0):
        options = ["--size", "4x4", "--time", "600000", "--workers", "1"]
        assert main(["review", *options, *arguments]) == status
        return capsys.readouterr()

    return run


def test_a_folder_gives_results_accuracy_stages_and_the_worst_moves(review):
    data = json.loads(review("games", "games/a.json", "--json").out)
    assert (data["format"], data["version"], data["games"]) == ("fourcast-survey", 1, 4)
    ann, bob, _ = data["players"]
    assert [ann[key] for key in ("name", "won", "lost", "unfinished")] == ["ann", 1, 2, 1]
    assert bob["mistakes"]["opening"] == {"win": 0, "draw": 1, "likely": 0}
    assert [(m["file"], m["game"], m["number"], m["player"]) for m in data["worst_moves"]] == [
        ("games/a.json", 1, 6, "bob"),
        ("games/c.txt", 1, 6, "ann"),
        ("games/c.txt", 2, 6, "ann"),
    ]
    alone = json.loads(review("games/a.json", "--json").out)["players"]
    assert [side["accuracy"] for side in data["sides"][:2]] == [p["accuracy"] for p in alone]

    text = review("games").out
    assert text.startswith("4 games from 3 files\n") and "Draws given away" in text
    assert text.splitlines()[-1].split()[:4] == ["games/c.txt", "2", "6", "ann"]


def test_workers_change_nothing(review):
    assert review("games", "--json", "--workers", "2").out == review("games", "--json").out


def test_one_player_in_any_letter_case(review):
    data = json.loads(review("games", "--player", "BOB", "--json").out)
    assert (data["games"], data["passed_over"]) == (3, 1)
    assert {row["player"] for row in data["sides"] + data["worst_moves"]} == {"bob"}


@pytest.mark.parametrize(("game", "expected"), [("all", [1, 2]), ("2", [2])])
def test_the_games_of_one_file(review, game, expected):
    data = json.loads(review("games/c.txt", "--game", game, "--player", "ann", "--json").out)
    assert [side["game"] for side in data["sides"]] == expected


def test_csv_has_a_row_for_each_side_and_names_stay_text(review):
    rows = list(csv.DictReader(io.StringIO(review("games", "--csv").out)))
    assert len(rows) == 8 and rows[1]["opening_draw"] == "1"
    assert (rows[-2]["player"], rows[-1]["opponent"]) == ("'=cat()", "'=cat()")


def test_what_was_assumed_is_said_once(review):
    Path("scored.csv").write_text("1212,1\n1213,-1\n")
    assert review("scored.csv", "--game", "all").err.count("scored.csv: took what follows") == 1


def test_a_bad_file_is_named_and_the_rest_go_on(review):
    Path("games/b.json").write_text('{"steps": ')
    out, err = review("games", "missing.json", "--json", status=1)
    assert "fourcast review: games/b.json: " in err and "missing.json: No such file" in err
    data = json.loads(out)
    assert data["games"] == 4 and len(data["failures"]) == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["games", "--player", "dan"], "the players are =cat(), ann, bob"),
        (["games", "--html", "page.html"], "--html shows one game"),
        (["1", "2", "1"], "in quotes"),
        (["empty"], "no file in empty"),
    ],
)
def test_refusals(review, arguments, cause):
    Path("empty").mkdir()
    out, err = review(*arguments, status=1)
    assert not out and cause in err
