"""One definition in Cython's parse tree as C, under the directive `cdivision`."""

from __future__ import annotations

from collections.abc import Iterable

from bot.tools.bundle.rules import BundleError
from bot.tools.bundle.to_c.tree import (
    Declarations,
    Node,
    Type,
    declared,
    kind_of,
    statements,
    variables,
)

# As in Cython, each argument is evaluated once, and a loop leaves its variable at the last value.
PRELUDE = """
typedef int bint;
typedef struct timespec timespec;
#define min(a, b) ({ __auto_type a_ = (a); __auto_type b_ = (b); b_ < a_ ? b_ : a_; })
#define max(a, b) ({ __auto_type a_ = (a); __auto_type b_ = (b); b_ > a_ ? b_ : a_; })
#define abs(a) ({ __auto_type a_ = (a); a_ < 0 ? -a_ : a_; })
#define FOR_STEP(i, start, stop, step) for (__typeof__(i) next_ = (start), stop_ = (stop); \\
    ((step) > 0 ? next_ < stop_ : next_ > stop_) && (i = next_, 1); next_ += (step))
#define FOR(i, stop) FOR_STEP(i, 0, stop, 1)
"""

# How tightly an expression binds. Every mix of shifts and bit operations gets parentheses.
_CHOICE, _LOGIC, _COMPARISON, _BITS, _SUM, _PRODUCT, _UNARY, _ATOM = range(8)
_LEVELS = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "%": _PRODUCT}
_LINE_CHARACTERS = 90
_SPELLINGS = {"//": "/", "and": "&&", "or": "||", "is": "==", "is_not": "!="}
_PREFIXES = {"Not": "!", "Tilde": "~", "UnaryMinus": "-", "UnaryPlus": "+", "Ampersand": "&"}
_BINARY = ("Add", "Sub", "Mul", "Div", "Mod", "IntBinop", "BitwiseOr")


class Writer:
    def __init__(self, declarations: Declarations) -> None:
        self.used: dict[str, None] = {}  # the global names in what was written, in order
        self._all = declarations
        self._locals: dict[str, Type] = {}

    def forward(self, node: Node) -> str:
        if kind_of(node) == "CFuncDef":
            return f"{self._signature(node)};"
        return f"typedef {node.kind} {node.name} {node.name};"

    def definition(self, node: Node) -> str:
        match kind_of(node):
            case "CFuncDef":
                self._locals = variables(statements(node.body))
                lines = self._braced(self._signature(node), self._block(node.body))
                summary = (node.doc or "").partition("\n")[0]
                return "\n".join([f"/* {summary} */"] * bool(summary) + lines)
            case "CStructOrUnionDef":
                fields = [line for field in node.attributes for line in self._statement(field)]
                lines = self._braced(f"typedef {node.kind} {node.name}", fields)
                return "\n".join(lines) + f" {node.name};"
            case "CEnumDef":
                self._locals = {item.name: Type() for item in node.items}
                items = (
                    f"{item.name} = {self._value(item.value)}," if item.value else f"{item.name},"
                    for item in node.items
                )
                lines = self._braced("typedef enum" if node.name else "enum", items)
                return "\n".join(lines) + f" {node.name or ''}".rstrip() + ";"
        raise _untranslatable(node)

    def _signature(self, function: Node) -> str:
        return f"static inline {self._declaration(function.base_type, [function.declarator])}"

    def _declaration(self, base: Node, declarators: list[Node]) -> str:
        return f"{self._type(base)} {', '.join(map(self._declarator, declarators))}".rstrip()

    def _type(self, base: Node) -> str:
        if hasattr(base, "base_type"):
            qualifiers = ["const"] * base.is_const + ["volatile"] * base.is_volatile
            return " ".join([*qualifiers, self._type(base.base_type)])
        if kind_of(base) != "CSimpleBaseType":
            raise _untranslatable(base)
        sign = ("unsigned ", "", "signed ")[base.signed]
        size = ("", "long ", "long long ", "short ")[base.longness]
        return f"{sign}{size}{self._global(base.name)}".replace(" int", "")

    def _declarator(self, node: Node) -> str:
        match kind_of(node):
            case "CNameDeclarator":
                return f"{node.name} = {self._value(node.default)}" if node.default else node.name
            case "CPtrDeclarator":
                return f"*{self._declarator(node.base)}"
            case "CArrayDeclarator":
                return f"{self._declarator(node.base)}[{self._value(node.dimension)}]"
            case "CFuncDeclarator" if node.nogil and not node.with_gil:
                for argument in node.args:
                    holder, type_ = declared(argument.base_type, argument.declarator)
                    self._locals[holder.name] = type_
                arguments = (self._declaration(a.base_type, [a.declarator]) for a in node.args)
                name = self._declarator(node.base)
                name = f"({name})" if kind_of(node.base) == "CPtrDeclarator" else name
                return f"{name}({', '.join(arguments) or 'void'})"
        raise _untranslatable(node)

    def _block(self, body: Node) -> list[str]:
        lines = []
        for statement in statements(body):
            lines += self._statement(statement)
            if lines and lines[-1].startswith("return"):  # what follows a decided `if` is dead
                break
        return lines

    def _braced(self, head: str, lines: Iterable[str]) -> list[str]:
        return [f"{head} {{", *(f"\t{line}" for line in lines), "}"]

    def _headed(self, head: str, body: Node) -> list[str]:
        lines = self._block(body)
        simple = len(lines) == 1 and not lines[0].startswith(("if ", "for ", "while ", "FOR"))
        short = simple and len(head + lines[0]) < _LINE_CHARACTERS
        return [f"{head} {lines[0]}"] if short else self._braced(head, lines)

    def _statement(self, node: Node) -> list[str]:
        value = self._value
        match kind_of(node):
            case "CVarDef":
                return [f"{self._declaration(node.base_type, node.declarators)};"]
            case "SingleAssignment" if kind_of(node.lhs) == kind_of(node.rhs) == "Tuple":
                return self._assign_together(node.lhs.args, node.rhs.args)
            case "SingleAssignment":
                return [f"{value(node.lhs)} = {value(node.rhs)};"]
            case "CascadedAssignment":
                return [" = ".join(map(value, [*node.lhs_list, node.rhs])) + ";"]
            case "InPlaceAssignment":
                return [f"{value(node.lhs)} {_spelt(node.operator)}= {value(node.rhs)};"]
            case "ExprStat":
                return [f"{value(node.expr)};"]
            case "ReturnStat":
                return [f"return {value(node.value)};" if node.value else "return;"]
            case "BreakStat" | "ContinueStat":
                return [f"{kind_of(node).removesuffix('Stat').lower()};"]
            case "IfStat":
                return self._if(node.if_clauses, node.else_clause)
            case "WhileStat" if not node.else_clause:
                return self._headed(f"while ({self._test(node.condition)})", node.body)
            case "ForInStat" if not node.else_clause:
                return self._headed(self._range(node.target, node.iterator.sequence), node.body)
            case "ForFromStat" if not node.else_clause and "=" in node.relation1:
                name, step = value(node.target), value(node.step) if node.step else "1"
                test = f"{name} {node.relation2} {value(node.bound2, _BITS + 1)}"
                advance = f"{name} {'+' if '<' in node.relation1 else '-'}= {step}"
                return self._headed(
                    f"for ({name} = {value(node.bound1)}; {test}; {advance})", node.body
                )
        raise _untranslatable(node)

    def _assign_together(self, targets: list[Node], sources: list[Node]) -> list[str]:
        pairs = [(self._value(t), self._value(s)) for t, s in zip(targets, sources, strict=True)]
        if all(s.isidentifier() and s not in dict(pairs) or s.isdecimal() for _, s in pairs):
            return [f"{target} = {source};" for target, source in pairs]
        reads = (f"__auto_type t{n}_ = {source};" for n, (_, source) in enumerate(pairs))
        writes = (f"{target} = t{n}_;" for n, (target, _) in enumerate(pairs))
        return [" ".join(["{", *reads, *writes, "}"])]

    def _if(self, clauses: list[Node], otherwise: Node) -> list[str]:
        """An `if`, less the branches that the build's macros rule out."""
        lines: list[str] = []
        for clause in clauses:
            holds = self._decided(clause.condition)
            if holds:
                otherwise = clause.body
                break
            if holds is None:
                head = f"{'else ' * bool(lines)}if ({self._test(clause.condition)})"
                lines += self._headed(head, clause.body)
        if not lines:
            return self._block(otherwise)
        return lines + self._headed("else", otherwise) if statements(otherwise) else lines

    def _range(self, target: Node, call: Node) -> str:
        if kind_of(call) != "SimpleCall" or getattr(call.function, "name", "") != "range":
            raise _untranslatable(call)
        bounds = [self._value(argument) for argument in call.args] + ["1"] * (len(call.args) == 2)
        macro = self._global("FOR_STEP" if bounds[1:] else "FOR")
        return f"{macro}({self._value(target)}, {', '.join(bounds)})"

    def _decided(self, condition: Node) -> bool | None:
        """Whether a condition always holds in this build, or None if that depends."""
        if kind_of(condition) == "BoolBinop":
            first = self._decided(condition.operand1)
            if first is None or first == (condition.operator == "or"):
                return first
            return self._decided(condition.operand2)
        trial = Writer(self._all)  # so that a condition that is dropped uses nothing
        trial._locals = self._locals
        value = self._all.headers.value(trial._test(condition))
        return None if value is None else bool(value)

    def _test(self, node: Node, level: int = _CHOICE) -> str:
        """An expression of which only the truth matters."""
        if kind_of(node) != "BoolBinop":
            return self._value(node, level)
        if self._decided(node.operand1) is not None:
            settled = self._decided(node)
            return self._test(node.operand2, level) if settled is None else str(int(settled))
        first, second = (
            self._test(side, _LOGIC + (getattr(side, "operator", "") != node.operator))
            for side in (node.operand1, node.operand2)
        )
        text = f"{first} {_spelt(node.operator)} {second}"
        return f"({text})" if level > _LOGIC else text

    def _value(self, node: Node, level: int = _CHOICE) -> str:
        """An expression, in parentheses unless it binds at least as tightly as `level`."""
        text, binds = self._expression(node)
        return text if binds >= level else f"({text})"

    def _expression(self, node: Node) -> tuple[str, int]:
        value, kind = self._value, kind_of(node)
        match kind:
            case "Name":
                return node.name if node.name in self._locals else self._global(node.name), _ATOM
            case "Int" | "Float":
                suffix = node.unsigned + node.longness if kind == "Int" else ""
                return node.value + suffix, _UNARY if node.value[0] == "-" else _ATOM
            case "Bool" | "Null":
                return "NULL" if kind == "Null" else str(int(node.value)), _ATOM
            case "Attribute" if self._type_of(node.obj).name:
                access = "->" if self._type_of(node.obj).depth else "."
                return f"{value(node.obj, _ATOM)}{access}{node.attribute}", _ATOM
            case "Index":
                return f"{value(node.base, _ATOM)}[{value(node.index)}]", _ATOM
            case "SimpleCall":
                name, arguments = value(node.function, _ATOM), [value(a) for a in node.args]
                if name in self._all.fields:
                    return f"({name}){{{', '.join(arguments)}}}", _ATOM
                while name in ("min", "max") and arguments[2:]:
                    arguments[:2] = [f"{name}({arguments[0]}, {arguments[1]})"]
                return f"{name}({', '.join(arguments)})", _ATOM
            case "SizeofVar":
                return f"sizeof({value(node.operand)})", _ATOM
            case "Typecast":
                target = self._declaration(node.base_type, [node.declarator])
                cast = "!!" if target == "bint" else f"({target})"
                return cast + value(node.operand, _UNARY), _UNARY
            case "Not":
                return f"!{self._test(node.operand, _UNARY)}", _UNARY
            case _ if kind in _PREFIXES:
                operand = value(node.operand, _ATOM if "-" in value(node.operand)[:1] else _UNARY)
                return _PREFIXES[kind] + operand, _UNARY
            case _ if kind in _BINARY:
                return self._arithmetic(node)
            case "PrimaryCmp" if "in" not in node.operator:
                text = self._comparison(node.operand1, node)
                return text, _LOGIC - 1 if node.cascade else _COMPARISON
            case "BoolBinop" if self._type_of(node).name == "bint":
                return self._test(node), _CHOICE
            case "CondExpr":
                test = getattr(node, "condition", None) or node.test
                if (holds := self._decided(test)) is not None:
                    return self._expression(node.true_val if holds else node.false_val)
                branches = (value(side, _LOGIC) for side in (node.true_val, node.false_val))
                return f"{self._test(test, _LOGIC)} ? {' : '.join(branches)}", _CHOICE
        raise _untranslatable(node)

    def _arithmetic(self, node: Node) -> tuple[str, int]:
        operator = _spelt(node.operator)
        level = _LEVELS.get(operator, _BITS)
        right = _UNARY if level == _BITS else level + 1
        chained = level > _BITS or getattr(node.operand1, "operator", "") == operator
        first = self._value(node.operand1, level if chained else right)
        return f"{first} {operator} {self._value(node.operand2, right)}", level

    def _comparison(self, left: Node, node: Node) -> str:
        sides = (self._value(side, _SUM) for side in (left, node.operand2))
        text = f" {_spelt(node.operator)} ".join(sides)
        return (
            f"{text} && {self._comparison(node.operand2, node.cascade)}" if node.cascade else text
        )

    def _type_of(self, node: Node) -> Type:
        match kind_of(node):
            case "Name":
                return self._locals.get(node.name) or self._all.types.get(node.name, Type())
            case "SimpleCall":
                return self._type_of(node.function)
            case "Attribute":
                fields = self._all.fields.get(self._type_of(node.obj).name, {})
                return fields.get(node.attribute, Type())
            case "Index":
                name, depth = self._type_of(node.base)
                return Type(name, depth - 1)
            case "PrimaryCmp" | "Not" | "Bool":
                return Type("bint")
            case "BoolBinop":  # Of other types, Cython's gives an operand, and C's 0 or 1.
                sides = {self._type_of(side) for side in (node.operand1, node.operand2)}
                return sides.pop() if len(sides) == 1 else Type()
        return Type()

    def _global(self, name: str) -> str:
        c_name = self._all.c_names.get(name, name)
        self.used[c_name] = None
        return c_name


def _spelt(operator: str) -> str:
    return _SPELLINGS.get(operator, operator)


def _untranslatable(node: Node) -> BundleError:
    source, line, _ = node.pos
    return BundleError(f"{source.name}, line {line}: this {kind_of(node)} has no form in plain C")
