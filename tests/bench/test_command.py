import pytest

from bot.cli import main

# Any change to what the search visits changes this. Rebuild the match book when it does.
SIGNATURE = 3444161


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
    return {line[:10].strip(): line[10:].split() for line in output.splitlines()[2:]}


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
