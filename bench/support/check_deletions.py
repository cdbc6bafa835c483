"""Reads JSON lines: a file with its tests' names, then each text that one deletion leaves."""

import ast
import json
import re
import symtable
import sys
import warnings
from collections import Counter
from collections.abc import Iterator


def functions(node: ast.AST, lines: list[str], prefix: str = "") -> Iterator[tuple[str, str]]:
    """The name and exact source of each function outside other functions."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
            first = min(part.lineno for part in [child, *child.decorator_list])
            yield prefix + child.name, "\n".join(lines[first - 1 : child.end_lineno])
        elif isinstance(child, ast.ClassDef):
            yield from functions(child, lines, f"{prefix}{child.name}::")
        elif not isinstance(child, ast.expr):
            yield from functions(child, lines, prefix)


def tests_in(text: str, names: set[str]) -> Counter[tuple[str, str]]:
    found = functions(ast.parse(text), re.split("\r?\n", text))
    return Counter(test for test in found if test[0] in names)


def globals_read(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_referenced() and symbol.is_global():
            yield symbol.get_name()
    for child in table.get_children():
        yield from globals_read(child)


def undefined_in(text: str) -> set[str]:
    table = symtable.symtable(text, "test", "exec")
    bound = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    return set(globals_read(table)) - bound


class Original:
    def __init__(self, path: str, text: str, names: list[str]) -> None:
        self.path = path
        self.names = set(names)
        self.tests = tests_in(text, self.names)
        self.undefined = undefined_in(text)

    def damage(self, text: str, deleted: str) -> str | None:
        try:
            tests, undefined = tests_in(text, self.names), undefined_in(text)
        except SyntaxError as error:
            return f"does not compile: {error}"
        if tests - self.tests or [name for name, _ in (self.tests - tests).elements()] != [deleted]:
            return "does not hold exactly the other tests"
        lost = undefined - self.undefined
        return f"no longer defines {', '.join(lost)}" if lost else None


def main() -> int:
    warnings.simplefilter("ignore")
    checked = damaged = 0
    for message in map(json.loads, sys.stdin.buffer):
        text = message["text"].removeprefix("\ufeff")
        if "path" in message:
            original = Original(message["path"], text, message["tests"])
            continue
        checked += 1
        if damage := original.damage(text, message["deleted"]):
            damaged += 1
            print(f"DAMAGED {original.path} without {message['deleted']} {damage}")
    print(f"{checked} deletions checked, {damaged} damaged")
    return 1 if damaged else 0


if __name__ == "__main__":
    sys.exit(main())
