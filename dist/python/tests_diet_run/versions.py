"""Refuses a pytest that is too old, before the plugin's own imports fail less clearly."""

import pluggy
import pytest


def is_older(version: str, least: tuple[int, int]) -> bool:
    numbers = version.split(".")[:2]
    return all(map(str.isdigit, numbers)) and tuple(map(int, numbers)) < least


if is_older(pytest.__version__, (7, 0)) or is_older(pluggy.__version__, (1, 2)):
    raise SystemExit(
        f"tests-diet needs pytest 7.0 and pluggy 1.2 or later, but found {pytest.__version__} and "
        f"{pluggy.__version__}. Run `pip install --upgrade pytest pluggy`."
    )
