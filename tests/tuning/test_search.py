"""The tuner of the search's constants."""

import shutil
from itertools import repeat

import pytest

from bot.tuning.search import __main__ as command
from bot.tuning.search import spsa
from bot.tuning.search.constants import RANGES, read_values, write_values
from tests.match.support import ROOT


def test_values_are_read_from_the_sources_and_written_back(tmp_path):
    for source in {each.source for each in RANGES.values()}:
        (tmp_path / source).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / source, tmp_path / source)
    present = read_values(tmp_path)
    assert all(each.least <= present[name] <= each.most for name, each in RANGES.items())
    write_values(tmp_path, {"OWN_WEIGHT": 7, "RECALL_SHARE": 11})
    assert read_values(tmp_path) == present | {"OWN_WEIGHT": 7, "RECALL_SHARE": 11}


def test_a_constant_moves_to_where_it_wins(monkeypatch):
    monkeypatch.setattr(spsa, "level_openings", lambda *_: repeat(()))

    def score(one, other, _):
        return float(abs(one["OWN_WEIGHT"] - 250) < abs(other["OWN_WEIGHT"] - 250))

    start, rounds = read_values(ROOT) | {"OWN_WEIGHT": 50}, []
    for number in range(30):
        rounds.append(spsa.play_round(score, (1, number, spsa.point_after(start, rounds))))
    assert spsa.point_after(start, rounds)["OWN_WEIGHT"] == pytest.approx(250, abs=30)


@pytest.mark.exhaustive
def test_a_run_resumes_and_a_poor_start_fails_the_gate(tmp_path, capsys):
    journal = tmp_path / "journal"
    options = [str(journal), "--nodes=500", "--gate-pairs=10", "--start", "prior_sharpness=50"]
    command.main([*options, "--pairs=10"])
    first = journal.read_text()
    command.main([*options, "--pairs=20"])
    assert journal.read_text().startswith(first) and journal.read_text().count("\n") == 3
    assert capsys.readouterr().out.count("do not pass the gate") == 2
