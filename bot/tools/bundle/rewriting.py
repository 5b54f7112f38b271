"""Changes to a module's source that keep its comments and layout."""

from __future__ import annotations

from collections.abc import Collection
from functools import cache
from typing import Any

import libcst as cst
from libcst import matchers as m
from libcst.helpers import get_full_name_for_node


@cache
def strip_types(text: str) -> str:
    """The module without annotations, which Python 3.6 would evaluate and fail on."""
    return cst.parse_module(text).visit(_TypeStripper()).code


@cache
def nest_imports(text: str, packages: Collection[str], depth: int) -> str:
    """The module, importing `packages` from the package that is `depth` levels above it."""
    return cst.parse_module(text).visit(_ImportNester(packages, depth)).code


class _TypeStripper(cst.CSTTransformer):
    _in_tuple = False

    def leave_Param(self, _: cst.Param, node: cst.Param) -> cst.Param:
        tight = cst.SimpleWhitespace("")
        equal = cst.AssignEqual(tight, tight) if node.default else node.equal
        return node.with_changes(annotation=None, equal=equal)

    def leave_FunctionDef(self, _: cst.FunctionDef, node: cst.FunctionDef) -> cst.FunctionDef:
        return node.with_changes(returns=None)

    def visit_ClassDef(self, node: cst.ClassDef) -> None:
        self._in_tuple = any(m.matches(base.value, m.Name("NamedTuple")) for base in node.bases)

    def visit_FunctionDef(self, node: cst.FunctionDef) -> None:
        self._in_tuple = False

    def leave_ClassDef(self, _: cst.ClassDef, node: cst.ClassDef) -> cst.ClassDef:
        self._in_tuple = False
        return node

    def leave_AnnAssign(self, _: cst.AnnAssign, node: cst.AnnAssign) -> Any:
        if self._in_tuple:  # Here the annotation makes the field.
            return node.with_changes(annotation=cst.Annotation(cst.Name("object")))
        if node.value is None:
            return cst.RemoveFromParent()
        return cst.Assign([cst.AssignTarget(node.target)], node.value)

    def leave_If(self, _: cst.If, node: cst.If) -> Any:
        if not m.matches(node.test, m.Name("TYPE_CHECKING")):
            return node
        return cst.FlattenSentinel(node.orelse.body.body if node.orelse else ())

    def leave_ImportFrom(self, _: cst.ImportFrom, node: cst.ImportFrom) -> Any:
        future = m.matches(node, m.ImportFrom(m.Name("__future__")))
        return cst.RemoveFromParent() if future else node


class _ImportNester(cst.CSTTransformer):
    def __init__(self, packages: Collection[str], depth: int) -> None:
        self._packages, self._dots = packages, [cst.Dot()] * depth

    def _is_nested(self, module: cst.CSTNode | None) -> bool:
        name = module and get_full_name_for_node(module)
        return (name or "").partition(".")[0] in self._packages

    def leave_ImportFrom(self, _: cst.ImportFrom, node: cst.ImportFrom) -> cst.ImportFrom:
        return node.with_changes(relative=self._dots) if self._is_nested(node.module) else node

    def leave_Import(self, _: cst.Import, node: cst.Import) -> Any:
        nested = self._is_nested(node.names[0].name)
        return cst.ImportFrom(None, node.names, self._dots) if nested else node
