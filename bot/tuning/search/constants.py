"""Which constants are tuned, and their values in the core's sources."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from bot.tools.files import replace_file

Values = Mapping[str, int]


class Range(NamedTuple):
    """`step` is a change that is expected to cost a little strength, if the value is right."""

    source: str
    least: int
    most: int
    step: int


_GRAPH, _CORRECTIONS = "engine_ext/core/guess/graph.pxd", "engine_ext/core/guess/corrections.pxd"
_CHOICE = "engine_ext/core/choice.pxd"
RANGES = {
    "EXPLORATION": Range(_GRAPH, 10, 300, 20),
    "ROOT_EXPLORATION": Range(_GRAPH, 10, 600, 50),
    "EXPLORATION_GROWTH": Range(_GRAPH, 20, 60, 5),
    "BREADTH": Range(_GRAPH, 20, 400, 40),
    "CERTAINTY": Range(_GRAPH, 0, 100, 25),
    "PRIOR_SHARPNESS": Range(_GRAPH, 50, 300, 25),
    "LEAD_SHARPNESS": Range(_GRAPH, 60, 400, 40),
    "OWN_WEIGHT": Range(_GRAPH, 10, 900, 60),
    "BEST_WEIGHT": Range(_GRAPH, 0, 1200, 150),
    "STRIDE": Range(_GRAPH, 5, 150, 25),
    "DOUBT": Range(_GRAPH, 0, 250, 40),
    "THREATS_CORRECTION": Range(_CORRECTIONS, 0, 500, 70),
    "COLUMN_CORRECTION": Range(_CORRECTIONS, 0, 60, 8),
    "LEAST_REACH": Range(_CHOICE, 0, 30, 3),
    "RECALL_SHARE": Range(_CHOICE, 0, 20, 3),
    "FIRST_GUESS_END": Range(_CHOICE, 50, 700, 150),
    "NEXT_GUESS_SHARE": Range(_CHOICE, 1, 100, 10),
    "PROOFS_END": Range(_CHOICE, 700, 980, 80),
}


def definition_of(name: str) -> re.Pattern[str]:
    """A line of an enum, in Cython or in its translation: the text before the value, and that."""
    return re.compile(rf"(?m)^([ \t]+{name} = )(-?\d+)\b,?")


def read_values(root: Path) -> dict[str, int]:
    return {
        name: int(definition_of(name).findall((root / each.source).read_text("utf-8"))[0][1])
        for name, each in RANGES.items()
    }


def write_values(root: Path, values: Values) -> None:
    for name, value in values.items():
        path = root / RANGES[name].source
        text = definition_of(name).sub(rf"\g<1>{value}", path.read_text("utf-8"))
        replace_file(path, text.encode())
