"""Adds probes to a syntax tree. They name placeholders, which `bind` swaps for live objects."""

from __future__ import annotations

import _ast as ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

_HITS, _MODULES, _PLACE = "\0tests-diet hits", "\0tests-diet modules", "\0tests-diet place "
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_LOAD, _STORE = ast.Load(), ast.Store()


def add_probes(module: ast.Module) -> None:
    body = module.body
    head = int(bool(body) and _is_docstring(body[0]))
    while head < len(body) and getattr(body[head], "module", None) == "__future__":
        head += 1
    # A probe shares its line with a real statement, so coverage tools see nothing new.
    first, last = (body[min(head, len(body) - 1)].lineno, body[-1].lineno) if body else (1, 1)
    steps = [*_probe_top_level(body[head:]), _tell("succeed", last)]
    guarded = ast.Try(steps, [], [], [_tell("end", last)], **_at(first))
    module.body = [*body[:head], _tell("begin", first), guarded]


def bind(code: CodeType, first_place: int, hits: object, modules: object) -> CodeType:
    def live(constant: Any) -> object:
        if type(constant) is type(code):
            return bind(constant, first_place, hits, modules)
        if type(constant) is not str or not constant.startswith("\0tests-diet "):
            return constant
        if constant.startswith(_PLACE):
            return first_place + int(constant[len(_PLACE) :])
        return hits if constant == _HITS else modules

    return code.replace(co_consts=tuple(map(live, code.co_consts)))


def _probe_top_level(block: list[ast.stmt]) -> list[ast.stmt]:
    probed: list[ast.stmt] = []
    for statement in block:
        if isinstance(statement, (ast.If, ast.Try)):
            for inner in _blocks(statement):
                inner[:] = _probe_top_level(inner)
        else:
            _probe_functions(statement)
        line = _first_line(statement)
        probed += (_tell("step", line, ast.Constant(line, **_at(line))), statement)
    return probed


def _probe_functions(statement: ast.stmt) -> None:
    if isinstance(statement, _FUNCTIONS):
        head = int(_is_docstring(statement.body[0]))
        first, *rest = _probe_block(statement.body[head:]) or [statement]
        statement.body[head:] = [_entry(first.lineno), *rest]
    else:
        for block in _blocks(statement):
            for inner in block:
                _probe_functions(inner)


def _probe_block(block: list[ast.stmt]) -> list[ast.stmt]:
    probed: list[ast.stmt] = []
    for statement in block:
        if isinstance(statement, (*_FUNCTIONS, ast.ClassDef)):
            _probe_functions(statement)
        else:
            for inner in _blocks(statement):
                inner[:] = _probe_block(inner)
        probed += (_hit(_first_line(statement)), statement)
    return probed


def _blocks(statement: Any) -> list[list[ast.stmt]]:
    if isinstance(statement, ast.Match):
        return [case.body for case in statement.cases]
    if not hasattr(statement, "body"):
        return []
    own = [getattr(statement, field, []) for field in ("body", "orelse", "finalbody")]
    return own + [handler.body for handler in getattr(statement, "handlers", [])]


def _hit(line: int) -> ast.stmt:
    at = _at(line)
    slot = ast.Subscript(ast.Constant(_HITS, **at), _place(line, at), _STORE, **at)
    return ast.Assign([slot], ast.Constant(None, **at), **at)


def _entry(line: int) -> ast.stmt:
    at = _at(line)
    return ast.Expr(ast.Subscript(ast.Constant(_HITS, **at), _place(line, at), _LOAD, **at), **at)


def _tell(method: str, line: int, *arguments: ast.expr) -> ast.stmt:
    at = _at(line)
    function = ast.Attribute(ast.Constant(_MODULES, **at), method, _LOAD, **at)
    return ast.Expr(ast.Call(function, [_place(0, at), *arguments], [], **at), **at)


def _place(line: int, at: Any) -> ast.expr:
    return ast.Constant(f"{_PLACE}{line}", **at)


def _at(line: int) -> Any:
    return {"lineno": line, "end_lineno": line, "col_offset": 0, "end_col_offset": 0}


def _first_line(statement: ast.stmt) -> int:
    decorators: list[ast.expr] = getattr(statement, "decorator_list", [])
    return (decorators[0] if decorators else statement).lineno


def _is_docstring(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Expr) or not isinstance(statement.value, ast.Constant):
        return False
    return isinstance(statement.value.value, str)
