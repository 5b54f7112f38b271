"""The definitions in C headers, with every `#if` decided but for the choice of AVX2."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

_AVX2 = dict.fromkeys(("__x86_64__", "__AVX2__", "__BMI__", "__BMI2__", "__POPCNT__"), "1")
_NAME = r"\b[A-Za-z_]\w*"
_IN_PYTHON = {"&&": " and ", "||": " or ", "!": " not ", "/": "//"}


def identifiers(text: str) -> list[str]:
    """The names in C code, less those of fields."""
    return re.findall(rf"(?<!\.)(?<!->){_NAME}", re.sub(r'(?s)/\*.*?\*/|"[^"\n]*"', "", text))


class Headers:
    """Reads each header twice, with AVX2 and without."""

    def __init__(self, macros: Mapping[str, str], folders: Sequence[Path]) -> None:
        self._variants = [_Variant({**macros, **extra}, folders) for extra in (_AVX2, {})]
        self.read("".join(f"#define {name} {value}\n" for name, value in macros.items()))

    def read(self, text: str) -> None:
        for variant in self._variants:
            variant.read(text)

    def value(self, expression: str) -> int | None:
        """The value of an expression, if macros fix it to the same in both variants."""
        fast, plain = (variant.value(expression) for variant in self._variants)
        return fast if fast == plain else None

    def definition(self, name: str) -> str:
        """The C that defines `name`, or "" if no header does."""
        fast, plain = (variant.definitions.get(name, "") for variant in self._variants)
        if fast == plain:
            return fast
        return "\n".join(
            filter(None, ["#ifdef __AVX2__", fast, plain and "#else", plain, "#endif"])
        )


class _Variant:
    def __init__(self, macros: dict[str, str], folders: Sequence[Path]) -> None:
        self.definitions: dict[str, str] = {}
        self._enumerated: dict[str, str] = {}
        self._macros, self._folders = macros, folders

    def read(self, text: str) -> None:
        text = re.sub(r"(?s)/\*.*?\*/|//[^\n]*", "", re.sub(r"\s*\\\n\s*", " ", text))
        branches: list[list[bool]] = []  # for each open #if, which of its branches were taken
        pending = ""
        for line in filter(str.strip, text.splitlines()):
            directive = re.match(r"\s*#\s*(\w+)\s*(.*?)\s*$", line)
            word, rest = directive.groups() if directive else ("", "")
            if word in ("if", "ifdef", "ifndef"):
                branches.append([])
            if word in ("if", "ifdef", "ifndef", "elif", "else"):
                tests = {"ifdef": f"defined({rest})", "ifndef": f"!defined({rest})", "else": "1"}
                holds = bool(self.value(tests.get(word, rest), unknown="0"))
                branches[-1].append(holds and not any(branches[-1]))
            elif word == "endif":
                branches.pop()
            elif not all(taken[-1] for taken in branches):
                continue
            elif word == "include":
                paths = (folder / rest.strip('"') for folder in self._folders)
                self.read("".join(path.read_text("utf-8") for path in paths if path.is_file()))
            elif word == "define":
                name = re.split(r"\W", rest)[0]
                self._macros[name], self.definitions[name] = rest[len(name) :], f"#define {rest}"
            else:
                pending += line.rstrip().replace("    ", "\t") + "\n"
                if pending.count("{") == pending.count("}") and pending[-2] in ";}":
                    self.definitions.update(dict.fromkeys(_defined_by(pending), pending.strip()))
                    if pending.startswith("enum"):
                        self._enumerated.update(re.findall(rf"({_NAME}) = ([^,}}]+)", pending))
                    pending = ""

    def value(self, expression: str, unknown: str = "_") -> int | None:
        """Work out a constant as C would, or None if this is not plainly one."""

        def look_up(found: re.Match[str]) -> str:
            if found[1]:
                return str(int(found[1] in self._macros))
            text = self._macros.get(found[0]) or self._enumerated.get(found[0])
            return str(self.value(text, unknown)) if text else unknown

        text = re.sub(rf"defined\W+(\w+)\)?|{_NAME}", look_up, expression)
        while "(" in text and (inner := re.search(r"\(([^()]*)\)", text)):
            text = f"{text[: inner.start()]} {_calculate(inner[1])} {text[inner.end() :]}"
        return _calculate(text)


def _calculate(text: str) -> int | None:
    """The value of C operators on decimal numbers, with no parentheses."""
    if not re.fullmatch(r"[-+*/%<>=!&|^?: \d]+", text):
        return None
    if choice := re.fullmatch(r"([^?]+)\?([^?:]+):(.+)", text):
        return _calculate(choice[2] if _calculate(choice[1]) else choice[3])
    try:
        return int(eval(re.sub(r"&&|\|\||!(?!=)|/", lambda found: _IN_PYTHON[found[0]], text)))
    except SyntaxError:
        return None


def _defined_by(declaration: str) -> list[str]:
    text = re.sub(r"__attribute__\s*\(\(.*?\)\)(?!\))", "", declaration).strip()
    if text.startswith("typedef"):
        return re.findall(_NAME, text)[-1:]
    if text.startswith("enum"):
        return re.findall(rf"[{{,]\s*({_NAME})", text)
    return re.findall(rf"({_NAME})\s*[(\[=;]", text)[:1]
