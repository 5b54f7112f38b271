"""Cython's `nogil` code as readable C, for a platform that takes one source file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from bot.tools.bundle.rules import BundleError
from bot.tools.bundle.to_c.headers import Headers, identifiers
from bot.tools.bundle.to_c.tree import Declarations, Node
from bot.tools.bundle.to_c.writer import PRELUDE, Writer


def translate(root: Path, modules: Sequence[str], macros: Mapping[str, str], program: str) -> str:
    """The definitions that the C `program` needs, from the .pxd `modules` and what they cimport.

    `root` holds their package, and `macros` are the build's -D flags, which may also stand in
    for a function.
    """
    headers = Headers(macros, sorted({path.parent for path in root.glob("engine_ext/**/*.h")}))
    headers.read(PRELUDE)
    declarations = Declarations(root, headers)
    for module in modules:
        declarations.load(module)
    for macro in macros:
        declarations.defined.pop(macro.partition("(")[0], None)
    open_nodes: set[Node] = set()
    seen: set[object] = set()

    def needed_by(text: str) -> Iterator[str]:
        """What `text` uses, each after what it uses in turn."""
        for name in identifiers(text):
            node, copied = declarations.defined.get(name), headers.definition(name)
            if node in open_nodes:  # recursion
                open_nodes.remove(node)
                yield Writer(declarations).forward(node)
            elif node is not None and node not in seen:
                seen.add(node)
                open_nodes.add(node)
                writer = Writer(declarations)
                code = writer.definition(node)
                yield from needed_by(" ".join(writer.used))
                open_nodes.discard(node)
                yield code
            elif node is None and copied and copied not in seen:
                seen.add(copied)
                yield from needed_by(copied)
                yield copied

    code = "\n".join(needed_by(program))
    if clashes := declarations.clashes.intersection(identifiers(code)):
        raise BundleError(f"one C file cannot hold two definitions of {', '.join(sorted(clashes))}")
    return re.sub(r"(?m)^}$", "}\n", code)
