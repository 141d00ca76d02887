"""What a script, a command or a component is given, as the engine takes it. Only these may name a file."""

import os
from collections.abc import Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any

from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.datasets.user_data import open_data
from boundary_lab.engine.pipeline import OWN, UserData
from boundary_lab.engine.registry import VIEWS
from boundary_lab.errors import Refusal
from boundary_lab.settings.text import Fields, written


def gather(view: str, data: Any, validation: Any, settings: Mapping[str, str]) -> tuple[Fields, UserData]:
    """Open whatever was given, and lay the settings over those of a scene."""
    given = {name: text for name, text in settings.items() if text}
    named = given.pop("data", None)
    if data is not None and named is not None:
        raise Refusal("The data is given twice. Leave one out.")
    fields, user = open_given(named if data is None else data)
    held = None if validation is None else open_data(validation, "validation")[0]
    if held and view in VIEWS and "validation" in VIEWS[view].unused:
        given["validation"] = "0"  # which earns the note that it is not used
    return fields | given | {"view": view}, UserData(user.tables, held)


def open_given(data: Any, key: str = f"{OWN}data") -> tuple[Fields, UserData]:
    """From a built-in name, a path, a DataFrame or (X, y). `key` will stand for it in the settings."""
    if data is None:
        return {}, UserData()
    if isinstance(data, str) and data.lower() in CATALOGUE:
        return {"data": data.lower()}, UserData()
    if isinstance(data, str) and not Path(data).suffix and "/" not in data and not os.path.lexists(data):
        raise Refusal(f"There is no file and no built-in data named {data}. Built in: {', '.join(CATALOGUE)}.")
    table, fields = open_data(data, "data")
    return (fields | {"data": key}, UserData({key: lambda: table})) if table else (fields, UserData())


def is_share(validation: Any) -> bool:
    """As against validation rows."""
    return isinstance(validation, Real | None) or (
        isinstance(validation, str) and validation.replace(".", "").isdigit()
    )


def from_keywords(view: str, data: Any, settings: dict[str, Any]) -> tuple[Fields, UserData]:
    rows = None if is_share(settings.get("validation")) else settings.pop("validation")
    return gather(view, data, rows, {name: written(value) for name, value in settings.items()})


def as_points(query: Any) -> list[list[Any]]:
    """From one point, or a list of points."""
    points = list(query) if isinstance(query, Iterable) and not isinstance(query, str) else [query]
    if points and (isinstance(points[0], str) or not hasattr(points[0], "__len__")):
        points = [points]
    return [list(point) for point in points]
