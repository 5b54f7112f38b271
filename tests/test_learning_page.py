import re

import numpy as np
import pytest

from tests.match.support import ROOT


def test_the_three_examples_run(tmp_path, monkeypatch):
    pytest.importorskip("pettingzoo.classic.connect_four_v3")
    pytest.importorskip("matplotlib").use("agg")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(
        r"^```python\n(.*?)^```", (ROOT / "docs/learning.md").read_text(), re.M | re.S
    )
    assert len(blocks) == 3
    names = {}
    for block in blocks:
        exec(block, names)
    labels = np.load("labels.npz")
    assert labels["values"][0] == 1 and labels["best_moves"][0].tolist() == [0, 0, 0, 1, 0, 0, 0]
    assert 0 < names["errors"].mean() < 1 and (tmp_path / "errors.png").stat().st_size
    assert names["rewards"] == {"player_0": 1, "player_1": -1}
