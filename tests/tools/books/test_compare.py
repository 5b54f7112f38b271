"""`book compare`."""

import re
from pathlib import Path

import pytest

import openings
from bot.rules import Rules
from bot.tools.books import duel
from bot.tools.books.duel import Terms, play
from openings.match_book import line_key
from tests.tools.books.tamper import altered


def listed(out):
    return [re.split(r"\s{2,}", row.strip()) for row in out.split("\n\n")[0].splitlines()[1:]]


def test_a_book_is_the_same_as_itself(succeed):
    out = succeed("compare shipped shipped --size 9x7")
    entries = openings.default_estimates(9, 7).entries
    assert (
        out
        == f"{entries:,} positions the same, 0 move changed, 0 value changed, 0 added, 0 dropped\n"
    )


def test_each_kind_of_change_is_listed_the_likeliest_first(succeed):
    book = openings.load_book("small.book")
    reply = book.entry([0]).column
    third = book.entry([0, reply, 0]).column
    changes = {
        line_key([2], 5): (0, *book.entry([2])[1:]),
        line_key([0, reply, 0], 5): (third, 1, 9),
        line_key([0, reply, 0, third, 0], 5): None,
    }
    Path("new.book").write_bytes(altered(book, changes))
    out = succeed("compare small.book new.book")
    rows = listed(out)
    assert rows[0][1:4] == ["3", "move changed", f"{book.entry([2]).column + 1}, draw (score 0)"]
    by_line = {row[1]: row[2] for row in rows}
    assert by_line[f"1{reply + 1}1"] == "value changed"
    assert by_line[f"1{reply + 1}1{third + 1}1"] == "dropped"
    shares = [float(row[0].rstrip("%")) for row in rows]
    assert shares == sorted(shares, reverse=True) and 5 < shares[0] < 50
    assert re.search(r"1 dropped\nbelow those, \d+ positions only in the old", out)
    assert "1 added" in succeed("compare new.book small.book")


@pytest.mark.usefixtures("nothing_proven")
def test_another_first_move_and_steal_are_named(succeed):
    succeed("build --size 9x7 --positions 8 --node-budget 500 --output old.estimates")
    first = openings.load_book("old.estimates").first_discs
    assert first[0] < 0 < first[4] and min(first, key=lambda column: abs(first[column])) != 4
    Path("mine.csv").write_text("line,move,value\n[],1,300\n[],2,300\n[],3,300\n[],5,0\n")
    succeed("build --lines mine.csv --book old.estimates --positions 1 --output new.estimates")
    out = succeed("compare old.estimates new.estimates")
    assert re.search(r"the first move changed from \d to 5", out)
    assert "column 1 is now stolen" in out and "column 5 is no longer stolen" in out


def test_books_for_different_boards_are_refused(run):
    status, _, err = run(f"compare small.book {openings.shipped_path(7, 6, 'book')}")
    assert status == 1 and "made for a 7x6 board, not 5x4" in err


@pytest.mark.parametrize("rival", ["", "--against perfect:table_mb=1,traps=off"])
def test_games_show_a_worse_book_and_no_difference_between_equal_ones(succeed, monkeypatch, rival):
    monkeypatch.setattr(duel, "_PLAYER", "perfect:table_mb=1,traps=off")
    book = openings.load_book("small.book")
    Path("worse.book").write_bytes(altered(book, {line_key([], 5): (0, 0, 0)}))

    def difference(new):
        out = succeed(f"compare small.book {new} --games 24 --nodes 100000 {rival}")
        return [float(each) for each in re.findall(r"[-+]\d+\.\d", out.splitlines()[-1])]

    middle, low, high = difference("small.book")
    assert low < middle == 0 < high
    middle, low, high = difference("worse.book")
    assert low < middle < high < 0


def test_a_game_under_the_steal_rule_opens_as_the_upload_does():
    book = openings.default_estimates(9, 7)
    even = min(sorted(book.first_discs), key=lambda column: abs(book.first_discs[column]))
    game = play(book.name, None, Terms(Rules(9, 7), steal=True, nodes=2000, rival="random"), 0)
    assert (game.moves[0], game.points) == (even, 1)
