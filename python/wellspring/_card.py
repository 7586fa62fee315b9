"""Run cards from files and from dictionaries."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from . import _core
from ._arguments import FilePath, file_name, refuse
from ._errors import InputError

Settings = Mapping[str, Any]


def make_card(card: FilePath | Settings, changes: Settings) -> _core.Card:
    with plain_changes():
        if isinstance(card, Mapping):
            return _core.Card.parse("", [*_assignments(card), *as_changes(changes)])
        return _core.Card.read(file_name("card", card), as_changes(changes))


def as_changes(changes: Settings) -> list[str]:
    if not isinstance(changes, Mapping):
        refuse("changes", changes, 'a dictionary, such as {"cuts.jet_pt": 50}')
    return list(_assignments(changes))


@contextmanager
def plain_changes() -> Iterator[None]:
    """The library's errors name a change after the programs' option."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error).removeprefix("--set: ")) from None


def _assignments(settings: Settings, section: str = "") -> Iterator[str]:
    for key, value in settings.items():
        name = f"{section}{key}"
        if isinstance(value, Mapping):
            yield from _assignments(value, f"{name}.")
        else:
            yield f"{name}={'default' if value is None else _toml(name, value)}"


def _toml(name: str, value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, Mapping):
        items = {str(key): item for key, item in value.items() if item is not None}
        pairs = (f"{_toml(name, key)} = {_toml(f'{name}.{key}', items[key])}" for key in items)
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(_toml(name, item) for item in value)}]"
    if isinstance(value, bool | str):
        # In a change, a bare # is never part of a TOML value.
        return json.dumps(value, ensure_ascii=False).replace("#", r"\u0023")
    if isinstance(value, int | float):
        return str(value)
    refuse(name, value, "a number, text, True, False, a list of these, or None for the default")
