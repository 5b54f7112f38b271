"""Take out of a module what it does not need in order to run, and Python 3.6 cannot read."""

from __future__ import annotations

import ast

from bot.bundle.source import Source


def strip_types(text: str) -> str:
    """The same module without annotations, `TYPE_CHECKING` blocks and `__future__` imports."""
    source = Source(text)
    tuple_fields = {
        statement
        for node in ast.walk(source.tree)
        if isinstance(node, ast.ClassDef) and "NamedTuple" in map(ast.unparse, node.bases)
        for statement in node.body
    }
    for node in ast.walk(source.tree):
        if isinstance(node, ast.FunctionDef):
            _strip_signature(source, node)
        elif isinstance(node, ast.AnnAssign) and node in tuple_fields:
            source.replace(node.annotation, "object")  # Here the annotation makes the field.
        elif isinstance(node, ast.AnnAssign) and node.value is None:
            source.remove(node)
        elif isinstance(node, ast.AnnAssign):
            equals = source.data.index(b"=", source.end(node.annotation))
            source.splice(source.end(node.target), equals, " ")
        elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            _keep_else(source, node)
        elif isinstance(node, ast.ImportFrom) and node.module in ("__future__", "typing"):
            names = [name for name in node.names if name.name != "TYPE_CHECKING"]
            if names and node.module == "typing":
                source.replace(node, f"from typing import {', '.join(map(ast.unparse, names))}")
            else:
                source.remove(node)
    return source.edited()


def strip_docstrings(text: str) -> str:
    """The same module without the docstrings of its functions and classes."""
    source = Source(text)
    for node in ast.walk(source.tree):
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and ast.get_docstring(node):
            source.remove(node.body[0])
    return source.edited()


def _strip_signature(source: Source, function: ast.FunctionDef) -> None:
    for argument in ast.walk(function.args):
        if isinstance(argument, ast.arg) and argument.annotation is not None:
            end = source.end(argument)
            has_default = source.data.startswith(b" = ", end)
            source.splice(
                source.start(argument), end + 3 * has_default, argument.arg + "=" * has_default
            )
    if function.returns is not None:
        parenthesis = source.data.rindex(b") ->", 0, source.start(function.returns))
        colon = source.data.index(b":", source.end(function.returns))
        source.splice(parenthesis + 1, colon, "")


def _keep_else(source: Source, block: ast.If) -> None:
    if not block.orelse:
        source.remove(block)
        return
    kept = "\n".join(map(ast.unparse, block.orelse))
    source.replace(block, kept.replace("\n", "\n" + " " * block.col_offset))
