"""Names that count from the project's root, whatever pytest's rootdir is."""

import os
from functools import cache
from pathlib import Path

import pytest

ITEM_ID = pytest.StashKey[str]()


@cache
def project_path(root: str, path: str | Path) -> str:
    try:
        return os.path.relpath(path, root).replace(os.sep, "/")
    except ValueError:  # On Windows, another drive has no relative path.
        return Path(path).as_posix()


def is_foreign(name: str) -> bool:
    """Whether a project path leads out of the project, or into installed packages."""
    return name.startswith("../") or os.path.isabs(name) or "/site-packages/" in f"/{name}"


def item_id(root: str, item: pytest.Item) -> str:
    """The first answer sticks: ask before xdist can append a group's name to the node id."""
    if ITEM_ID not in item.stash:
        name = item.nodeid.partition("::")[2] or item.name
        item.stash[ITEM_ID] = f"{project_path(root, item.path)}::{name}"
    return item.stash[ITEM_ID]
