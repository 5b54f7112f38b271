"""Which names in a module's code refer to the module's own globals."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from bot.bundle.contents import is_ours

_FUNCTIONS = (ast.FunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class Use:
    name: ast.Name
    attribute: ast.Attribute | None  # the `name.attribute` that it starts, if any
    f_string: ast.JoinedStr | None  # the outermost one around it, if any
    hidden: frozenset[str]  # the local names around it


def global_uses(
    node: ast.AST,
    hidden: frozenset[str] = frozenset(),
    parent: ast.AST | None = None,
    f_string: ast.JoinedStr | None = None,
) -> Iterator[Use]:
    """Every place under `node` that reads or binds a global."""
    if isinstance(node, ast.Name) and node.id not in hidden:
        yield Use(node, parent if isinstance(parent, ast.Attribute) else None, f_string, hidden)
    if isinstance(node, ast.JoinedStr):
        f_string = f_string or node
    inner = hidden
    if isinstance(node, _FUNCTIONS + _COMPREHENSIONS):
        inner = hidden | set(bound_names(node))
    for child in ast.iter_child_nodes(node):
        # Defaults and decorators are evaluated outside the function.
        outside = isinstance(child, ast.arguments) or child in getattr(node, "decorator_list", ())
        for use in global_uses(child, hidden if outside else inner, node, f_string):
            # A class's attributes are visible in its body but not in its methods.
            in_body = isinstance(node, ast.ClassDef) and not isinstance(child, _FUNCTIONS)
            if not (in_body and use.name.id in bound_names(node)):
                yield use


def bound_names(scope: ast.AST) -> Iterator[str]:
    """The names that a scope binds. Our own imports do not count: joining makes them global."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            yield node.name
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            if not imports_ours(node):
                yield from ((alias.asname or alias.name).partition(".")[0] for alias in node.names)
        elif not isinstance(node, (ast.Lambda, *_COMPREHENSIONS)):
            if isinstance(node, ast.ExceptHandler) and node.name:
                yield node.name
            yield from bound_names(node)


def imports_ours(statement: ast.Import | ast.ImportFrom) -> bool:
    return is_ours(getattr(statement, "module", None) or statement.names[0].name)
