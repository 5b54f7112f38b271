import re

import numpy as np
import pytest

from bot.cli import main
from bot.engine import Engine

# Any change to what the search visits changes this. Rebuild the match book when it does.
SIGNATURE = 1492252


@pytest.fixture
def bench(capsys, tmp_path):
    def run(*options, text=None):
        if text is not None:
            (tmp_path / "set.txt").write_bytes(text.encode())
            options = (str(tmp_path / "set.txt"), *options)
        status = main(["bench", *options])
        printed = capsys.readouterr()
        return status, printed.out, printed.err

    return run


def rows(output):
    cells = [re.split(r"\s\s+", line.strip()) for line in output.splitlines()[2:]]
    return {name: row for name, *row in cells}


def test_the_signature_is_pinned(bench):
    status, output, _ = bench()
    assert (status, output.splitlines()[0]) == (0, f"signature {SIGNATURE}")


def test_wrong_answers_are_counted_and_fail_the_run(bench):
    status, output, error = bench("--alone", text="\ufeff4455 18\r\n\r\n121212 18\r\n44556 3")
    assert (status, list(rows(output)), rows(output)["fourcast"][2]) == (1, ["fourcast"], "1")
    assert error.startswith("fourcast scores 44556 as ") and error.endswith(", not 3\n")
    assert bench("--alone", "--first", "1", text="4455 18\n44556 3\n")[0] == 0


def test_it_races_bitbully_and_one_thread(bench):
    pytest.importorskip("bitbully")
    status, output, _ = bench("--generate", "3", "--threads", "2")
    assert (status, list(rows(output))) == (0, ["fourcast", "one thread", "BitBully"])
    assert all(float(row[3]) > 0 and row[2] == "0" for row in rows(output).values())


def test_another_board_is_generated_or_read_and_has_no_peer(bench):
    status, output, _ = bench("--generate", "3", "--size", "9x7", "--discs", "40-44")
    assert (status, list(rows(output))) == (0, ["fourcast"])
    assert bench("--size", "9x5", "--zero-based", text="808080 20\n")[0] == 0
    assert bench("--size", "4x4")[1].startswith("signature ")


@pytest.mark.parametrize("discs", [6, 30])
def test_every_column_is_raced_with_books_on(bench, discs):
    pytest.importorskip("bitbully")
    status, output, _ = bench("--columns", "4", "--discs", f"{discs}-{discs + 1}")
    assert (status, list(rows(output))) == (0, [str(discs), str(discs + 1), "all"])
    assert all(len(row) == 5 for row in rows(output).values())
    assert re.search(r"off the clock: [\d.]+ s, and [\d.]+ s for BitBully\n", output)


def test_a_column_in_dispute_fails_the_run(bench, monkeypatch):
    monkeypatch.setattr(Engine, "score_grids", lambda _, grids: np.full((len(grids), 7), 99))
    status, _, error = bench("--columns", "1", "--discs", "1", "--alone")
    assert status == 1
    assert error.startswith("arrays scores the columns of ")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--generate 1 --discs 42", "end before 42 discs"),
        ("--columns 1 --size 9x7", "needs --discs"),
        ("--columns 1 --threads 2", "neither"),
        ("--discs 3", "the signature takes only --size"),
    ],
)
def test_options_that_do_not_fit_are_refused(bench, options, cause):
    status, output, error = bench(*options.split())
    assert (status, output) == (1, "")
    assert cause in error


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no positions"),
        ("4455 18\n4455\n", "line 2: expected MOVES SCORE"),
        ("48 0\n", "line 1: move 2: there is no column 8"),
        ("1212121 0\n", "line 1: the game is over"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(bench, text, cause):
    status, output, error = bench(text=text)
    assert (status, output) == (1, "")
    assert cause in error
