"""How each .pyx file is compiled: once for every kind of board and instruction set.

setup.py and the bundler both follow this. A match never imports it.
"""

from __future__ import annotations

import os
from functools import partial
from typing import NamedTuple

DIRECTIVES = {"language_level": 3, "cdivision": True, "infer_types": False, "auto_pickle": False}

_HERE = os.path.dirname(os.path.abspath(__file__))
_FAMILY_FLAGS = {"narrow": [], "packed": ["-DFC_PACKED"], "wide": ["-DFC_WIDE"]}
_VARIANT_FLAGS = {
    "baseline": [],
    "popcnt": ["-mpopcnt"],
    "avx2": ["-mpopcnt", "-mavx2", "-mbmi", "-mbmi2"],
}
# Boards whose shape is worth compiling in. Each costs a few seconds of every build.
_SIZED = ("7x7", "8x6", "8x7", "8x8", "9x5", "9x6", "9x7", "10x6")
# No function that takes a vector is exported, so how one is passed does not matter.
_OPTIONS = ("-O3", "-g0", "-ffp-contract=off", "-Wno-psabi")
_TRAINING_FLAGS = ("-DFC_TRAINING", "-march=native")


class Build(NamedTuple):
    """One extension. `family` is a kind of board or a size, and `variant` an instruction set."""

    source: str  # such as "engine_ext/hosts/extension.pyx"
    family: str = ""
    variant: str = ""
    connect: int = 4  # the length of a winning line, or 0 for any
    extra_flags: tuple[str, ...] = ()

    @property
    def module(self) -> str:
        stem = self.source[: -len(".pyx")].replace("/", ".")
        line = {4: "", 0: "any"}.get(self.connect, str(self.connect))
        return "_".join(filter(None, (stem, self.family, line, self.variant)))

    @property
    def name(self) -> str:
        return self.module.rpartition(".")[2]

    @property
    def size(self) -> tuple[int, int] | None:
        """The only board that it holds, if its shape is compiled in."""
        width, _, height = ("7x6" if self.family == "standard" else self.family).partition("x")
        return (int(width), int(height)) if height else None

    @property
    def core_flags(self) -> list[str]:
        """What decides the core's code, whichever host wraps it."""
        shape = _FAMILY_FLAGS.get(self.family, [])
        if self.size:
            shape = [f"-DFC_WIDTH={self.size[0]}", f"-DFC_HEIGHT={self.size[1]}"]
        line = [f"-DFC_CONNECT={self.connect}"] * (self.connect != 4)
        return [*shape, *line, *_VARIANT_FLAGS.get(self.variant, []), *self.extra_flags]

    @property
    def flags(self) -> list[str]:
        stem = os.path.basename(self.source)[: -len(".pyx")]
        python = ["-DPy_LIMITED_API=0x03090000", f"-DPyInit_{stem}=PyInit_{self.name}"]
        includes = [f"-I{folder}" for folder in _folders()]
        return [*self.core_flags, *python, *includes, *_OPTIONS]


def builds(x86: bool = True) -> list[Build]:
    """Every build for x86-64, or for any other processor."""
    variants = list(_VARIANT_FLAGS) if x86 else ["baseline"]
    kernel, best = partial(Build, "engine_ext/hosts/extension.pyx"), variants[-1]
    portable = [variant for variant in variants if variant != "popcnt"]
    sparring = partial(Build, "engine_ext/sparring/lookahead.pyx")
    lessons = partial(Build, "engine_ext/training/lessons.pyx", extra_flags=_TRAINING_FLAGS)
    return [
        Build("engine_ext/hosts/cpu.pyx"),
        *(kernel("standard", variant) for variant in variants),
        *(kernel(family, variant) for family in _FAMILY_FLAGS for variant in portable),
        *(kernel(size, best) for size in _SIZED),
        *(kernel(family, best, 5) for family in _FAMILY_FLAGS),
        *(kernel(family, variant, 0) for family in ("packed", "wide") for variant in portable),
        sparring("narrow"),
        sparring("wide"),
        sparring("wide", connect=0),
        Build("engine_ext/training/terms.pyx", extra_flags=("-DFC_PACKED",)),
        lessons("packed"),
        lessons("wide"),
    ]


def _folders() -> list[str]:
    """Each package under engine_ext."""
    return sorted(folder for folder, _, files in os.walk(_HERE) if "__init__.py" in files)
