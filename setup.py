"""Build one abi3 extension for each board family and CPU, all from the same Cython sources.

FOURCAST_BUILD=name,name builds only those. FOURCAST_SANITIZE=1 adds AddressSanitizer and UBSan.
"""

import os
import platform
import shutil
from array import array
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

STANDARD = ["-DFC_WIDTH=7", "-DFC_HEIGHT=6"]
WIDE = ["-DFC_WIDE"]
POPCNT = ["-mpopcnt"]
AVX2 = ["-mpopcnt", "-mavx2", "-mbmi", "-mbmi2"]

# A name starts with the name of its .pyx file.
PORTABLE_BUILDS = {
    "cpu": [],
    "kernel_standard_baseline": STANDARD,
    "kernel_narrow_baseline": [],
    "kernel_wide_baseline": WIDE,
    "lookahead_narrow": [],
    "lookahead_wide": WIDE,
}
X86_BUILDS = {
    "kernel_standard_popcnt": STANDARD + POPCNT,
    "kernel_standard_avx2": STANDARD + AVX2,
    "kernel_narrow_avx2": AVX2,
    "kernel_wide_avx2": WIDE + AVX2,
}
# For `python -m bot.tuning.ordering`, on the machine that runs it.
ON_REQUEST_BUILDS = {"tutor": [*STANDARD, "-march=native", "-fno-math-errno"]}
SANITIZE = bool(os.environ.get("FOURCAST_SANITIZE"))
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
CHECKED = ["-O1", "-fno-wrapv", *SANITIZERS]


def translate(source: str) -> Path:
    """Turn one .pyx file into the C file that all of its variants share."""
    (module,) = cythonize(
        [Extension(f"engine_ext.{source}", [f"engine_ext/{source}.pyx"])],
        build_dir="build/cython",
        compiler_directives={
            "language_level": 3,
            "cdivision": True,
            "infer_types": False,
            "auto_pickle": False,
        },
    )
    return Path(module.sources[0])


def write_weights_header() -> Path:
    """Compile the move-ordering network in, so that a kernel is one file."""
    weights = array("b", Path("engine_ext/ordering.bin").read_bytes())
    numbers = ",".join(map(str, weights))
    text = f"static const int8_t ORDERING_WEIGHTS[] __attribute__((aligned(64))) = {{{numbers}}};\n"
    header = Path("build/cython/ordering_weights.h")
    if not header.exists() or header.read_text() != text:
        header.parent.mkdir(parents=True, exist_ok=True)
        header.write_text(text)
    return header


def extension(name: str, flags: list[str], weights: Path) -> Extension:
    source = name.partition("_")[0]
    shared = translate(source)
    # Object files are named after their sources, so each variant needs a copy of its own.
    copy = shared.with_name(f"{name}.c")
    if copy != shared:
        shutil.copy2(shared, copy)
    return Extension(
        f"engine_ext.{name}",
        [str(copy)],
        include_dirs=["engine_ext", str(weights.parent)],
        depends=sorted(map(str, [weights, *Path("engine_ext").glob("*.h")])),
        define_macros=[("Py_LIMITED_API", "0x03090000"), (f"PyInit_{source}", f"PyInit_{name}")],
        py_limited_api=True,
        extra_compile_args=flags + (CHECKED if SANITIZE else ["-O3", "-g0"]),
        extra_link_args=SANITIZERS if SANITIZE else [],
    )


def extensions() -> list[Extension]:
    builds = dict(PORTABLE_BUILDS)
    if platform.machine().lower() in ("x86_64", "amd64"):
        builds.update(X86_BUILDS)
    chosen = os.environ.get("FOURCAST_BUILD")
    if chosen:
        builds.update(ON_REQUEST_BUILDS)
        builds = {name: builds[name] for name in chosen.split(",") if name in builds}
    weights = write_weights_header()
    return [extension(name, flags, weights) for name, flags in builds.items()]


class ParallelBuild(build_ext):
    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or os.cpu_count()


setup(
    ext_modules=extensions(),
    cmdclass={"build_ext": ParallelBuild},
    options={"bdist_wheel": {"py_limited_api": "cp310"}},
)
