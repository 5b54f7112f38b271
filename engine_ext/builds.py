"""How each .pyx file is compiled: once for every build that its folder asks for.

setup.py and the bundler both follow this. A match never imports it.
"""

from __future__ import annotations

import os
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


class Build(NamedTuple):
    """One extension. `family` is a kind of board or a size, and `variant` an instruction set."""

    source: str  # such as "engine_ext/proof/kernel.pyx"
    family: str = ""
    variant: str = ""
    extra_flags: tuple[str, ...] = ()

    @property
    def module(self) -> str:
        stem = self.source[: -len(".pyx")].replace("/", ".")
        return "_".join(filter(None, (stem, self.family, self.variant)))

    @property
    def name(self) -> str:
        return self.module.rpartition(".")[2]

    @property
    def size(self) -> tuple[int, int] | None:
        """The only board that it holds, if its shape is compiled in."""
        width, _, height = ("7x6" if self.family == "standard" else self.family).partition("x")
        return (int(width), int(height)) if height else None

    @property
    def flags(self) -> list[str]:
        shape = _FAMILY_FLAGS.get(self.family, [])
        if self.size:
            shape = [f"-DFC_WIDTH={self.size[0]}", f"-DFC_HEIGHT={self.size[1]}"]
        stem = os.path.basename(self.source)[: -len(".pyx")]
        python = ["-DPy_LIMITED_API=0x03090000", f"-DPyInit_{stem}=PyInit_{self.name}"]
        includes = [f"-I{folder}" for folder, _, _ in _folders()]
        variant = _VARIANT_FLAGS.get(self.variant, [])
        return [*shape, *variant, *self.extra_flags, *python, *includes, "-O3", "-g0"]


def builds(x86: bool = True) -> list[Build]:
    """Every build for x86-64, or for any other processor."""
    variants = list(_VARIANT_FLAGS) if x86 else ["baseline"]
    general = [(family, v) for family in _FAMILY_FLAGS for v in variants if v != "popcnt"]
    standard = [("standard", variant) for variant in variants]
    sized = [(size, variants[-1]) for size in _SIZED]
    by_folder: dict[str, list[tuple[str, str]]] = {
        "engine_ext": [("", "")],
        "proof": [*standard, *general, *sized],
        "estimate": [("narrow", ""), ("wide", "")],
        "player": [("packed", "baseline"), ("9x7", variants[-1])],
        "training": [("packed", ""), ("wide", "")],
    }
    # The player is also made into one C file, which has no room for threads or learned ordering.
    extra_flags = {"player": ("-DFC_LEAN",), "training": ("-DFC_TRAINING", "-march=native")}
    return [
        Build(f"{package}/{file}", family, variant, extra_flags.get(os.path.basename(package), ()))
        for _, package, files in _folders()
        for file in files
        if file.endswith(".pyx")
        for family, variant in by_folder[os.path.basename(package)]
    ]


def _folders() -> list[tuple[str, str, list[str]]]:
    """Each package under engine_ext: its path, its name as a relative path, and its files."""
    return sorted(
        (folder, os.path.relpath(folder, os.path.dirname(_HERE)), sorted(files))
        for folder, _, files in os.walk(_HERE)
        if "__init__.py" in files
    )
