"""Join modules into one Python file: each becomes a function, less what nothing mentions."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeGuard

from bot.tools.bundle.contents import imported_modules
from bot.tools.bundle.rules import require

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


class _Piece(NamedTuple):
    """A statement that is kept or dropped whole."""

    statement: ast.stmt
    binds: set[str]  # empty if it runs for its own sake
    within: ast.ClassDef | None = None


def join_modules(sources: Mapping[str, str], roots: list[str], entry: str) -> str:
    """The `roots` and what they import of `sources`, as far as the program `entry` can use them.

    Each is under a decorator `@module(NAME)`, which the file must define.
    """
    pieces = {"": list(_pieces(ast.parse(entry)))}
    kept: set[ast.AST | None] = {None}
    mentioned: set[str] = set()
    wanted, size = set(roots), 0
    while size != (size := len(kept) + len(wanted)):
        for name in wanted.intersection(sources).difference(pieces):
            pieces[name] = list(_pieces(ast.parse(sources[name])))
            wanted.add(name.rpartition(".")[0])
        for statement, binds, within in (piece for found in pieces.values() for piece in found):
            if statement not in kept and within in kept and (not binds or binds & mentioned):
                kept.add(statement)
                for node in _nodes(statement):
                    mentioned.update(_mentions(node))
                    wanted.update(imported_modules(node))
    sections = (
        f'@module("{name}")\ndef _():\n{_section(sources[name], pieces[name], kept)}'
        for name in sorted(filter(None, pieces))
    )
    return "\n\n".join(sections)


def _pieces(tree: ast.Module) -> Iterator[_Piece]:
    for statement in tree.body:
        if isinstance(statement, ast.ImportFrom):
            for alias in statement.names:
                single = ast.copy_location(ast.ImportFrom(statement.module, [alias], 0), statement)
                yield _Piece(single, {alias.asname or alias.name})
        elif isinstance(statement, ast.Import):
            yield _Piece(statement, {alias.asname or alias.name for alias in statement.names})
        elif isinstance(statement, ast.Assign):
            names = (node for target in statement.targets for node in ast.walk(target))
            yield _Piece(statement, {name.id for name in names if isinstance(name, ast.Name)})
        elif isinstance(statement, _DEFINITIONS):
            yield _Piece(statement, {statement.name})
        else:
            yield _Piece(statement, set())
        if isinstance(statement, ast.ClassDef):
            for method in filter(_is_optional_method, statement.body):
                yield _Piece(method, {method.name}, statement)


def _is_optional_method(node: ast.AST) -> TypeGuard[ast.FunctionDef]:
    """Python calls the special methods unasked, but nothing in a match is pickled."""
    return isinstance(node, ast.FunctionDef) and not re.match("__(?!reduce)", node.name)


def _nodes(statement: ast.stmt) -> Iterator[ast.AST]:
    """Every node of a statement, but for the methods that are pieces of their own."""
    yield statement
    for child in ast.iter_child_nodes(statement):
        if not (isinstance(statement, ast.ClassDef) and _is_optional_method(child)):
            yield from ast.walk(child)


def _mentions(node: ast.AST) -> Iterator[str]:
    """A name, an attribute, what an import asks for, or a string that `getattr` may be given."""
    for field in ("id", "attr", "name" if isinstance(node, ast.alias) else "value"):
        if isinstance(word := getattr(node, field, None), str):
            yield word


def _section(text: str, pieces: list[_Piece], kept: set[ast.AST | None]) -> str:
    """A module's kept code as the body of a function, without docstrings and comments."""
    lines = dict(enumerate(text.splitlines(), 1))
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, (ast.Module, *_DEFINITIONS)) and ast.get_docstring(node):
            _erase(lines, node.body[0])
    imports: dict[int, ast.ImportFrom] = {}
    for statement, _, _ in pieces:
        if statement not in kept or isinstance(statement, ast.ImportFrom):
            _erase(lines, statement)
        if statement in kept and isinstance(statement, ast.ImportFrom):
            joined = imports.setdefault(statement.lineno, ast.ImportFrom(statement.module, [], 0))
            joined.names += statement.names
    lines.update({number: ast.unparse(joined) for number, joined in imports.items()})
    code = [line for _, line in sorted(lines.items()) if line.strip()[:1] not in ("", "#")]
    body = textwrap.indent("\n".join([*code, "return locals()\n"]), "    ")
    require('"""' not in body, "indenting changes no string", "one spans several lines")
    body = re.sub(r"(?m)  # [^\"'\n]*$", "", body)
    body = re.sub(r"(?m)^( *)(?:def|class) .*:$(?!\n\1 )", r"\g<0> pass", body)  # emptied
    return re.sub(r"(?m)^(?: *@.*\n)* *(?:def|class) ", r"\n\g<0>", body)


def _erase(lines: dict[int, str], statement: ast.stmt) -> None:
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", ())])
    lines.update(dict.fromkeys(range(first, (statement.end_lineno or first) + 1), ""))
