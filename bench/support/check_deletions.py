"""Reads JSON lines: a file with its tests, then each text that one deletion leaves."""

import json
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from symtable import Class, Function, SymbolTable, symtable


def functions(table: SymbolTable, prefix: str = "") -> Iterator[str]:
    """The name of each function outside other functions, as Python's compiler sees them."""
    for child in table.get_children():
        if isinstance(child, Function):
            yield prefix + child.get_name()
        else:
            inner = f"{prefix}{child.get_name()}::" if isinstance(child, Class) else prefix
            yield from functions(child, inner)


def bound(table: SymbolTable) -> set[str]:
    return {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}


def reads(table: SymbolTable, names: set[str]) -> bool:
    symbols = map(table.lookup, names.intersection(table.get_identifiers()))
    return any(s.is_referenced() and s.is_global() for s in symbols) or any(
        reads(child, names) for child in table.get_children()
    )


class Original:
    def __init__(self, path: str, text: str, tests: list[tuple[str, str]]) -> None:
        table = symtable(text, path, "exec")
        self.path = path
        self.tests = tests
        self.names = {name for name, _ in tests}
        self.found = self.tests_in(table)
        self.bound = bound(table)

    def tests_in(self, table: SymbolTable) -> Counter[str]:
        return Counter(name for name in functions(table) if name in self.names)

    def damage(self, text: str, deleted: int) -> str | None:
        try:
            table = symtable(text, self.path, "exec")
        except SyntaxError as error:
            return f"does not compile: {error}"
        if self.tests_in(table) + Counter([self.tests[deleted][0]]) != self.found:
            return "does not hold exactly the other tests"
        cursor = 0
        for name, source in self.tests[:deleted] + self.tests[deleted + 1 :]:
            cursor = text.find(source, cursor)
            if cursor < 0:
                return f"has altered {name}"
        lost = self.bound - bound(table)
        return f"still uses one of {', '.join(lost)}" if lost and reads(table, lost) else None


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
            name = original.tests[message["deleted"]][0]
            print(f"DAMAGED {original.path} without {name} {damage}")
    print(f"{checked} deletions checked, {damaged} damaged")
    return 1 if damaged else 0


if __name__ == "__main__":
    sys.exit(main())
