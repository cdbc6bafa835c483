"""Keeps pytest to the files and tests of the plan, without changing how it finds or orders them."""

import os
import posixpath
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from .ids import is_foreign, item_id, project_path


@dataclass(frozen=True)
class FileRule:
    spared: frozenset[str] = frozenset()
    only: frozenset[str] | None = None

    def admits(self, test: str) -> bool:
        return test not in self.spared and (self.only is None or test in self.only)


EVERY_TEST = FileRule()
NO_TEST = FileRule(only=frozenset())


class Narrowing:
    def __init__(self, root: str, files: list[dict[str, Any]], unlisted: str) -> None:
        self.root = root
        self.unlisted = unlisted
        self.rules = {file["path"]: rule_of(file) for file in files}
        self.folders = {"."}
        for name, rule in self.rules.items():
            while rule != NO_TEST and (name := posixpath.dirname(name)) not in self.folders:
                self.folders.add(name)
        self.real_folders: dict[Path, str] = {}

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self, session: pytest.Session) -> Generator[None, object, object]:
        # pytest never asks whether to ignore a file that an argument or `testpaths` names.
        config = session.config
        paths = [Path(self.root, arg.partition("::")[0]) for arg in config.args]
        config.args = [
            arg
            for arg, path in zip(config.args, paths, strict=True)
            if not path.is_file() or self.rule_for(path) != NO_TEST
        ]
        # Snapshot plugins take a run with no paths for a full one, and what it left for obsolete.
        config.option.file_or_dir = config.option.file_or_dir or [
            os.path.join(self.root, name) for name, rule in self.rules.items() if rule != NO_TEST
        ]
        return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        if self.rule_for(collection_path) != NO_TEST:
            return None
        if self.folders.isdisjoint(self.names_of(collection_path)):
            return True
        return None

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> Generator[None]:
        # Last, so that the project's own hooks see and order whole files.
        yield
        rules = {path: self.rule_for(path) for path in {item.path for item in items}}
        admitted = [rules[item.path].admits(item_id(self.root, item)) for item in items]
        if not all(admitted):
            verdicts = list(zip(items, admitted, strict=True))
            config.hook.pytest_deselected(items=[item for item, runs in verdicts if not runs])
            items[:] = [item for item, runs in verdicts if runs]

    def rule_for(self, path: Path) -> FileRule:
        names = self.names_of(path)
        for name in names:
            if name in self.rules:
                return self.rules[name]
        if self.unlisted == "all" or (self.unlisted == "foreign" and is_foreign(names[-1])):
            return EVERY_TEST
        return NO_TEST

    def names_of(self, path: Path) -> tuple[str, str]:
        """As pytest sees it, and with links resolved, as git does."""
        if path.parent not in self.real_folders:
            self.real_folders[path.parent] = os.path.realpath(path.parent)
        real = os.path.join(self.real_folders[path.parent], path.name)
        if os.path.islink(real):
            real = os.path.realpath(real)
        return project_path(self.root, str(path)), project_path(self.root, real)


def rule_of(file: dict[str, Any]) -> FileRule:
    if file.get("only") == []:
        return NO_TEST
    return FileRule(frozenset(file["spared"]), frozenset(file["only"]) if "only" in file else None)
