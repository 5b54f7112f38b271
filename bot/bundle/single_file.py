"""Join modules into one file: one namespace, in dependency order, with only what can be reached."""

from __future__ import annotations

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from bot.bundle.contents import is_ours, module_file, module_text
from bot.bundle.rules import BundleError
from bot.bundle.scopes import Use, bound_names, global_uses, imports_ours
from bot.bundle.source import Source

_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Assign)


class Symbol(NamedTuple):
    module: str
    name: str  # empty for the module itself


def join_modules(entry: str, stand_ins: Mapping[str, str], left_out: Collection[str]) -> str:
    """The program `entry` as one file.

    `stand_ins` maps a module to the one that takes its place. Importing a module of `left_out`,
    which only a function may do, raises ImportError.
    """
    return _Program(entry, stand_ins, left_out).text()


class _Module:
    def __init__(self, name: str) -> None:
        self.name = name
        self.source = Source(module_text(name))
        self.body = self.source.tree.body
        self.definitions: dict[str, list[ast.stmt]] = defaultdict(list)
        self.imported: dict[str, Symbol] = {}
        self.imports = [
            node
            for node in ast.walk(self.source.tree)
            if isinstance(node, _IMPORTS) and (node in self.body or imports_ours(node))
        ]
        for node in self.imports:
            origin = getattr(node, "module", None)
            for alias in node.names:
                symbol = Symbol(origin, alias.name) if origin else Symbol(alias.name, "")
                self.imported[alias.asname or alias.name] = symbol
        for statement in self.body:
            if not isinstance(statement, _IMPORTS):
                for bound in bound_names(ast.Module([statement], [])):
                    self.definitions[bound].append(statement)

    def effects(self) -> list[ast.stmt]:
        """The statements that run for their own sake, rather than to define a name."""
        defining = {statement for group in self.definitions.values() for statement in group}
        return [
            statement
            for statement in self.body[ast.get_docstring(self.source.tree) is not None :]
            if not isinstance(statement, _IMPORTS)
            and not (isinstance(statement, _DEFINITIONS) and statement in defining)
        ]


class _Program:
    def __init__(self, entry: str, stand_ins: Mapping[str, str], left_out: Collection[str]) -> None:
        self._entry, self._stand_ins, self._left_out = entry, stand_ins, left_out
        self._modules: dict[str, _Module] = {}
        self._kept: set[ast.stmt] = set()
        self._uses: list[tuple[_Module, Use, Symbol, bool]] = []
        self._attributes: set[str] = set()
        self._unused_methods: dict[ast.FunctionDef, _Module] = {}
        self._module(entry)
        # A method is kept once any kept code mentions its name.
        while called := [m for m in self._unused_methods if m.name in self._attributes]:
            for method in called:
                self._visit(self._unused_methods.pop(method), method)

    def _module(self, name: str) -> _Module:
        if name not in self._modules:
            module = self._modules[name] = _Module(self._stand_ins.get(name, name))
            for statement in module.effects():
                self._keep(module, statement)
        return self._modules[name]

    def _resolve(self, symbol: Symbol) -> Symbol:
        """Follow imports to where a name is defined."""
        if not symbol.name or not is_ours(symbol.module) or symbol.module in self._left_out:
            return symbol
        module = self._module(symbol.module)
        if symbol.name in module.definitions:
            return symbol
        if module_file(".".join(symbol)):
            return Symbol(".".join(symbol), "")
        if symbol.name not in module.imported:
            raise BundleError(f"{module.name} has no {symbol.name}, which the single file needs")
        return self._resolve(module.imported[symbol.name])

    def _keep(self, module: _Module, statement: ast.stmt) -> None:
        if statement in self._kept:
            return
        self._kept.add(statement)
        if not isinstance(statement, ast.ClassDef):
            self._visit(module, statement)
            return
        methods = [node for node in statement.body if isinstance(node, ast.FunctionDef)]
        optional = [method for method in methods if not method.name.startswith("__")]
        self._unused_methods.update(dict.fromkeys(optional, module))
        rest = [node for node in statement.body if node not in optional]
        self._attributes.update(
            name.id
            for node in rest
            if node not in methods
            for name in ast.walk(node)
            if isinstance(name, ast.Name)
        )
        outline = ast.ClassDef(**{**vars(statement), "body": rest})
        self._visit(module, outline)

    def _visit(self, module: _Module, code: ast.stmt) -> None:
        """Keep everything that this code refers to."""
        self._attributes.update(n.attr for n in ast.walk(code) if isinstance(n, ast.Attribute))
        own_name = next(name for name, loaded in self._modules.items() if loaded is module)
        for use in global_uses(code):
            if use.name.id in module.definitions:
                symbol = Symbol(own_name, use.name.id)
            elif use.name.id in module.imported:
                symbol = self._resolve(module.imported[use.name.id])
            else:
                continue
            qualified = is_ours(symbol.module) and not symbol.name
            if qualified and use.attribute is None:
                raise BundleError(f"{module.name} passes the module {symbol.module} around")
            if qualified and use.attribute is not None:
                symbol = self._resolve(Symbol(symbol.module, use.attribute.attr))
            if symbol.module in self._left_out:
                continue
            self._uses.append((module, use, symbol, qualified))
            if is_ours(symbol.module):
                owner = self._module(symbol.module)
                for statement in owner.definitions[symbol.name]:
                    self._keep(owner, statement)

    def _ordered(self) -> list[str]:
        """The modules, each after those that it imports as it loads, and the entry last."""
        ordered: list[str] = []
        seen = {self._entry}

        def add(name: str) -> None:
            if name in self._modules and name not in seen:
                seen.add(name)
                module = self._modules[name]
                for node in module.imports:
                    for alias in node.names if node in module.body else ():
                        symbol = module.imported[alias.asname or alias.name]
                        add(symbol.module)
                        add(".".join(symbol))
                ordered.append(name)

        for name in sorted(self._modules):
            add(name)
        return [*ordered, self._entry]

    def _final_names(self, ordered: list[str]) -> dict[Symbol, str]:
        """A name for each symbol: its own, unless that is taken or hidden where it is used."""
        hidden: dict[Symbol, set[str]] = defaultdict(set)
        for _, use, symbol, _ in self._uses:
            hidden[symbol] |= use.hidden
        rank = {name: index for index, name in enumerate(ordered)}
        taken, names = set(dir(builtins)), {}
        for symbol in sorted(hidden, key=lambda symbol: (rank.get(symbol.module, -1), symbol)):
            name = symbol.name or symbol.module
            suffix = symbol.module.rpartition(".")[2]
            while name in taken or name in hidden[symbol]:
                name += f"_{suffix.upper() if name.isupper() else suffix}"
            taken.add(name)
            names[symbol] = name
        return names

    def text(self) -> str:
        ordered = self._ordered()
        names = self._final_names(ordered)
        in_f_strings: dict[tuple[_Module, ast.JoinedStr], dict[str, str]] = defaultdict(dict)
        for module, use, symbol, qualified in self._uses:
            node = use.attribute if qualified and use.attribute else use.name
            if use.f_string is not None:
                in_f_strings[module, use.f_string][ast.unparse(node)] = names[symbol]
            else:
                module.source.replace(node, names[symbol])
        for (module, f_string), renames in in_f_strings.items():
            module.source.replace(
                f_string, _rename_fields(module.source.text_of(f_string), renames)
            )
        sections = [self._section(name, names) for name in ordered]
        return "\n\n".join([_import_lines(names), *filter(None, sections)])

    def _section(self, name: str, names: dict[Symbol, str]) -> str:
        module = self._modules[name]
        source = module.source
        if not self._kept.intersection(module.body):
            return ""
        for statement in module.body:
            if statement not in self._kept:
                source.remove(statement)
            elif isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
                start = source.data.index(b" ", source.start(statement)) + 1
                final_name = names[Symbol(name, statement.name)]
                source.splice(start, start + len(statement.name), final_name)
        for method, owner in self._unused_methods.items():
            if owner is module:
                source.remove(method)
        for node in module.imports:
            origin = getattr(node, "module", None) or node.names[0].name
            if origin in self._left_out and node not in module.body:
                source.replace(node, f'raise ImportError("{origin} is not in this file")')
            else:
                source.remove(node)
        lines = [f"==== {name} ====", *(ast.get_docstring(source.tree) or "").splitlines()]
        banner = "".join(f"# {line}".rstrip() + "\n" for line in lines)
        return f"{banner}\n{source.edited()}"


def _rename_fields(f_string: str, renames: dict[str, str]) -> str:
    """Rename by pattern, since before Python 3.12 nodes in an f-string have no true position."""
    pattern = re.compile(rf"(?<![\w.'\"])({'|'.join(map(re.escape, renames))})\b")
    return re.sub(
        r"\{[^{}]*\}", lambda field: pattern.sub(lambda old: renames[old[0]], field[0]), f_string
    )


def _import_lines(names: dict[Symbol, str]) -> str:
    lines = []
    for (module, name), final_name in names.items():
        if not is_ours(module):
            line = f"from {module} import {name}" if name else f"import {module}"
            lines.append(line if final_name == (name or module) else f"{line} as {final_name}")
    return "".join(f"{line}\n" for line in sorted(lines, key=lambda line: (line[0] == "f", line)))
