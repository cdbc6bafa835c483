"""Prints seeded faults for the repository in the current folder: plant.py COUNT SEED."""

import ast
import json
import random
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
SKIPPED = re.compile(r"(^|/)(docs?|examples?|benchmarks?|scripts|tools|locale|\.\w+)/|^setup\.py$")
DATA = re.compile(r"/.*\.(txt|json|csv|html|sql|toml|ya?ml|j2|jinja|cfg|ini)$")
SHARES = ["function"] * 3 + ["top level"] * 3 + ["class"] * 3 + ["fixture", "data"]


def replacements(node):
    """Other code for this node, as (node to replace, new text)."""
    if isinstance(node, ast.Constant):
        if isinstance(node.value, bool):
            yield node, repr(not node.value)
        elif isinstance(node.value, (int, float)):
            yield node, repr(node.value + 1)
        elif isinstance(node.value, str):
            yield node, repr(node.value + "x")
    elif isinstance(node, ast.If):
        yield node.test, f"not ({ast.unparse(node.test)})"
    elif isinstance(node, ast.Return) and node.value:
        yield node, "return None"
    elif isinstance(node, (ast.Assign, ast.AugAssign, ast.Expr, ast.Raise, ast.ImportFrom)):
        yield node, "pass"
    elif isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        for decorator in node.decorator_list:
            yield decorator, "(lambda same: same)"
        for base in getattr(node, "bases", [])[:1]:
            yield base, "object"
        if isinstance(node, FUNCTIONS) and not node.decorator_list:
            yield node, "pass"


def visit(node, kind):
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or isinstance(node, ast.JoinedStr):
        return
    if (
        isinstance(node, FUNCTIONS)
        and "fixture" in "".join(map(ast.unparse, node.decorator_list))
        or isinstance(node, FUNCTIONS)
        and re.match(r"(?i)set_?up", node.name)
    ):
        kind = "fixture"
    elif isinstance(node, FUNCTIONS) and node.name.startswith("test"):
        return
    for target, text in replacements(node):
        yield kind, target, text
    for child in ast.iter_child_nodes(node):
        inner = kind
        if isinstance(child, ast.stmt) and kind in ("top level", "class"):
            if isinstance(node, FUNCTIONS):
                inner = "function"
            elif isinstance(node, ast.ClassDef):
                inner = "class"
        yield from visit(child, inner)


def candidates(path):
    content = Path(path).read_bytes()
    lines = content.splitlines(keepends=True)
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line))
    if not path.endswith(".py"):
        for number, line in enumerate(lines[:200]):
            if word := re.search(rb"[A-Za-z]{2,}", line):
                yield (
                    "data",
                    number + 1,
                    starts[number] + word.start(),
                    starts[number] + word.end(),
                    "fault",
                )
        return
    try:
        tree = ast.parse(content)
    except SyntaxError:
        return
    for kind, node, text in visit(tree, "top level"):
        start = starts[node.lineno - 1] + node.col_offset
        yield kind, node.lineno, start, starts[node.end_lineno - 1] + node.end_col_offset, text


def main(count, seed):
    by_kind = defaultdict(list)
    for path in subprocess.check_output(["git", "ls-files", "-z"], text=True).split("\0"):
        if (path.endswith(".py") or DATA.search(path)) and not SKIPPED.search(path):
            for kind, *rest in candidates(path):
                fault = dict(zip(("line", "start", "end", "text"), rest, strict=True))
                by_kind[kind].append({"kind": kind, "path": path, **fault})
    chance = random.Random(seed)
    for faults in by_kind.values():
        chance.shuffle(faults)
    kinds = [SHARES[index % len(SHARES)] for index in range(count * 4)]
    print(json.dumps([by_kind[kind].pop() for kind in kinds if by_kind[kind]][:count]))


main(int(sys.argv[1]), int(sys.argv[2]))
