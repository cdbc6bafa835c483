"""Puts a mutant into the running interpreter. No file changes."""

import __future__

import functools
import gc
import io
import os
import tokenize
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from importlib.machinery import SourceFileLoader
from itertools import chain
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypedDict

_realpath = functools.cache(os.path.realpath)
_CACHED_FUNCTION = type(_realpath)


class Rebinding(TypedDict):
    """A value that was computed at import: a constant, or the default of a parameter."""

    kind: str
    owner: list[str]
    name: str
    before: str
    after: str


class Patch(TypedDict):
    path: str
    encoding: str
    """What turns the texts back into the file's bytes."""
    firstLine: int
    text: str
    """As many whole lines as they replace: one outermost function, or one assignment."""
    headers: list[str]
    """Lines that open the blocks around the text, so that it compiles alone."""
    rebinding: Rebinding | None


@functools.cache
def project_path(root: str, filename: str) -> str | None:
    """None for code that has no file, is outside the project, or is installed inside it."""
    real = _realpath(os.path.join(root, filename))
    prefix = os.path.join(_realpath(root), "")
    is_own = real.startswith(prefix) and real.endswith(".py") and "site-packages" not in real
    return real.removeprefix(prefix) if is_own else None


@functools.cache
def declared_encoding(root: str, path: str) -> str:
    with open(os.path.join(root, path), "rb") as stream:
        return tokenize.detect_encoding(stream.readline)[0]


class LiveCode:
    """The project's functions and modules that exist once pytest has collected."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._get_code = SourceFileLoader.get_code
        self._functions: dict[str | None, dict[tuple[str, int], list[FunctionType]]]
        self._functions = defaultdict(lambda: defaultdict(list))
        self._modules: dict[str | None, list[ModuleType]] = defaultdict(list)
        for value in gc.get_objects():
            if type(value) is FunctionType:
                if path := project_path(root, value.__code__.co_filename):
                    self._functions[path][_key(value.__code__)].append(value)
            elif type(value) is ModuleType:
                if path := project_path(root, str(vars(value).get("__file__"))):
                    self._modules[path].append(value)
            elif type(value) is _CACHED_FUNCTION and value is not _realpath:
                self._cool(value)

    def _cool(self, cached: Any) -> None:
        """A result that was cached at import would hide the mutant."""
        code = getattr(vars(cached).get("__wrapped__"), "__code__", None)
        if isinstance(code, CodeType) and project_path(self._root, code.co_filename):
            cached.cache_clear()

    def apply(self, patch: Patch) -> Callable[[], bool]:
        """The result tells whether the mutant is in place, which a late import may bring about."""
        path = os.path.normpath(patch["path"])
        declared = declared_encoding(self._root, patch["path"])

        def decode(text: str) -> str:
            return text.encode(patch["encoding"]).decode(declared)

        text, rebinding = decode(patch["text"]), patch["rebinding"]
        try:
            if rebinding is None:
                is_live = self._swap_code(path, patch, text)
            else:
                is_live = self._rebind(path, patch, rebinding, decode)
        except Exception:  # noqa: BLE001 - a constant's mutant may raise anything
            return lambda: False
        imports = self._patch_imports(path, patch["firstLine"], text)
        return lambda: is_live or bool(imports)

    def _swap_code(self, path: str, patch: Patch, text: str) -> bool:
        live = self._functions[path]
        if not live:
            return False
        original = next(iter(live.values()))[0].__code__
        padding = "\n" * (patch["firstLine"] - 1 - len(patch["headers"]))
        source = padding + "\n".join([*patch["headers"], text, ""])
        flags = original.co_flags & __future__.annotations.compiler_flag
        codes = list(_nested(_compile(source, original.co_filename, flags)))
        # Two lambdas on one line cannot be told apart.
        counts = Counter(map(_key, codes))
        swaps = [
            (function, code)
            for code in codes
            if counts[_key(code)] == 1
            for function in live.get(_key(code), ())
        ]
        for function, code in swaps:
            function.__code__ = code
        return bool(swaps)

    def _rebind(
        self, path: str, patch: Patch, rebinding: Rebinding, decode: Callable[[str], str]
    ) -> bool:
        name = rebinding["name"]
        for module in self._modules[path][:1]:
            before, after = (
                eval(f"({decode(source)}\n)", vars(module))
                for source in (rebinding["before"], rebinding["after"])
            )
            if rebinding["kind"] == "default":
                functions = self._functions[path][rebinding["owner"][-1], patch["firstLine"]]
                return sum(_set_default(function, name, after) for function in functions) > 0
            owner = functools.reduce(getattr, rebinding["owner"], module)
            current = vars(owner)[name]
            # Other code has filled it since, and a new value would lose that too.
            if current != before:
                return False
            importers = [] if rebinding["owner"] else chain(*self._modules.values())
            for holder in (owner, *importers):
                if vars(holder).get(name, self) is current:
                    setattr(holder, name, after)
            return True
        return False

    def _patch_imports(self, path: str, first_line: int, text: str) -> list[str]:
        """From now on the file imports as the mutant. The list grows each time that it does."""
        imports: list[str] = []

        def get_mutated_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            if project_path(self._root, loader.path) != path:
                return self._get_code(loader, name)
            with tokenize.open(loader.path) as stream:
                lines = stream.readlines()
            mutated = io.StringIO(f"{text}\n", newline=None).readlines()
            lines[first_line - 1 : first_line - 1 + len(mutated)] = mutated
            code = _compile("".join(lines), loader.path, 0)
            imports.append(name)
            return code

        SourceFileLoader.get_code = get_mutated_code  # type: ignore[assignment,method-assign]
        return imports


def _key(code: CodeType) -> tuple[str, int]:
    return code.co_name, code.co_firstlineno


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _compile(source: str, filename: str, flags: int) -> CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        code: CodeType = compile(source, filename, "exec", flags, dont_inherit=True)
    return code


def _set_default(function: FunctionType, name: str, value: object) -> bool:
    if function.__kwdefaults__ and name in function.__kwdefaults__:
        function.__kwdefaults__[name] = value
        return True
    defaults = function.__defaults__ or ()
    code = function.__code__
    names = code.co_varnames[code.co_argcount - len(defaults) : code.co_argcount]
    function.__defaults__ = tuple(
        value if other == name else default for other, default in zip(names, defaults)
    )
    return name in names
