"""Whole functions and types as C. Each keeps only the parameters or fields that are used."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from bot.tools.bundle.to_c.statements import Statements, braced
from bot.tools.bundle.to_c.tree import (
    Declarations,
    Node,
    Type,
    declared,
    kind_of,
    statements,
    untranslatable,
    variables,
    walk,
)

# As in Cython, each argument is evaluated once, and a loop leaves its variable at the last value.
PRELUDE = """
#define INLINE static inline
typedef int bint;
typedef struct timespec timespec;
#define min(a, b) ({ __auto_type a_ = (a); __auto_type b_ = (b); b_ < a_ ? b_ : a_; })
#define max(a, b) ({ __auto_type a_ = (a); __auto_type b_ = (b); b_ > a_ ? b_ : a_; })
#define abs(a) ({ __auto_type a_ = (a); a_ < 0 ? -a_ : a_; })
#define FOR_STEP(i, start, stop, step) for (__typeof__(i) next_ = (start), stop_ = (stop); \\
    ((step) > 0 ? next_ < stop_ : next_ > stop_) && (i = next_, 1); next_ += (step))
#define FOR_FROM(i, start, stop) FOR_STEP(i, start, stop, 1)
#define FOR(i, stop) FOR_STEP(i, 0, stop, 1)
"""


class Definition(NamedTuple):
    code: str
    forward: str  # what stands for it where it is used before it is defined
    uses: list[str]


class Translation:
    def __init__(self, declarations: Declarations, entry_points: Iterable[str]) -> None:
        self.declarations = declarations
        self._functions: dict[Node, Definition] = {}
        self._spare: dict[Node, list[int]] = {}
        self._open: set[Node] = set()
        self._used_by: str | None = None
        nodes = list(dict.fromkeys(declarations.defined.values()))
        # The functions whose signatures others rely on.
        self._whole = {*entry_points, *(name for node in nodes for name in _uncalled_names(node))}
        for enum in (node for node in nodes if kind_of(node) == "CEnumDef"):
            following = "0"
            for item in enum.items:
                value = self._writer().value(item.value) if item.value else following
                declarations.headers.name_constant(item.name, value)
                following = f"{item.name} + 1"

    def keep_fields_for(self, code: str) -> None:
        """From now on, a struct loses the pointers and structs in it that `code` never names."""
        self._used_by = code

    def definition(self, node: Node) -> Definition:
        if kind_of(node) == "CFuncDef":
            if node not in self._functions:
                self._functions[node] = self._function(node)
            return self._functions[node]
        writer, forward = self._writer(), ""
        match kind_of(node):
            case "CStructOrUnionDef":
                head = f"typedef {node.kind} {node.name}"
                fields = (
                    f"{writer.declaration(line.base_type, kept)};"
                    for line in node.attributes
                    if (kept := self._needed_fields(node.name, line))
                )
                code = "\n".join(braced(head, fields)) + f" {node.name};"
                forward = f"{head} {node.name};"
            case "CEnumDef":
                writer.locals = dict.fromkeys((item.name for item in node.items), Type())
                items = (
                    f"{item.name} = {writer.value(item.value)}," if item.value else f"{item.name},"
                    for item in node.items
                )
                lines = braced("typedef enum" if node.name else "enum", items)
                code = "\n".join(lines) + f" {node.name or ''}".rstrip() + ";"
            case "CTypeDef":
                code = f"typedef {writer.declaration(node.base_type, [node.declarator])};"
            case _:
                raise untranslatable(node)
        return Definition(code, forward, list(writer.used))

    def _writer(self) -> Statements:
        return Statements(self.declarations, self._spare_of)

    def _needed_fields(self, struct: str, line: Node) -> list[Node]:
        def is_needed(declarator: Node) -> bool:
            holder, type_ = declared(line.base_type, declarator)
            # Plain numbers stay, since they may be padding.
            is_plain = kind_of(declarator) in ("CNameDeclarator", "CArrayDeclarator")
            if self._used_by is None or is_plain and type_.name not in self.declarations.fields:
                return True
            return bool(re.search(rf"(\.|->){holder.name}\b|\({struct}\){{", self._used_by))

        return list(filter(is_needed, line.declarators))

    def _function(self, node: Node) -> Definition:
        name = declared(node.base_type, node.declarator)[0].name
        signature = next(each for each in walk(node.declarator) if hasattr(each, "args"))
        parameters = [declared(each.base_type, each.declarator) for each in signature.args]
        writer = self._writer()
        writer.locals = {holder.name: type_ for holder, type_ in parameters}
        writer.locals |= variables(statements(node.body))
        self._open.add(node)
        body = writer.body(node.body)
        self._open.remove(node)
        unused = [
            n for n, (each, _) in enumerate(parameters) if each.name not in writer.used_locals
        ]
        spare = self._spare.setdefault(node, [] if name in self._whole else unused)
        if len(spare) == len(parameters) and len(body) == 1 and body[0].startswith("return "):
            value = self.declarations.headers.value(body[0][len("return ") : -1])
            if value is not None and 0 <= value < 128:  # which any type returns unchanged
                self.declarations.headers.name_constant(f"{name}()", str(value))

        heading = self._writer()
        head = heading.global_name("INLINE") + " "
        head += heading.declaration(node.base_type, [node.declarator], spare)
        return Definition("\n".join(braced(head, body)), f"{head};", [*heading.used, *writer.used])

    def _spare_of(self, name: str) -> Collection[int]:
        """The places of the arguments that a call leaves out."""
        node = self.declarations.defined.get(name)
        if kind_of(node) != "CFuncDef":
            return [0] if self.declarations.headers.ignores_argument(name) else []
        if node not in self._open:
            self.definition(node)
        return self._spare.setdefault(node, [])  # a function that calls itself keeps them all


def _uncalled_names(node: Node) -> set[str]:
    """The names under `node` that are used as values, as a function is for a pointer to it."""
    nodes = list(walk(node))
    called = {each.function for each in nodes if kind_of(each) == "SimpleCall"}
    return {each.name for each in nodes if kind_of(each) == "Name" and each not in called}
