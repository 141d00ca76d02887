"""Tables on their way out, and back in: inside a link, inside a scene file, and as CSV."""

import csv
import io
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.datasets.packing import VERSION, check_version, parse_json
from boundary_lab.datasets.table import LONGEST_NAME, TEXT, Column, Table, check_size, distinct_names
from boundary_lab.errors import Refusal
from boundary_lab.settings.text import LARGEST_NUMBER, written

SCENE = "boundary-lab scene"
SCENE_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"')
FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
PLAIN_NUMBER = re.compile(r"[-+]?\d+\.?\d*([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Scene:
    settings: Mapping[str, str]
    table: Table | None  # none for built-in data


def table_as_json(table: Table, only: Sequence[str] | None = None) -> dict[str, Any]:
    """Numbers are stored as numbers, so that no later change to the reader can alter them."""
    columns = []
    for column in table.columns:
        if only is None or column.name in only:
            stored: dict[str, Any] = {"name": column.name}
            if column.numbers is not None:
                stored["numbers"] = np.where(np.isnan(column.numbers), None, column.numbers).tolist()  # type: ignore[call-overload]
            if not column.is_continuous:
                stored["text"] = column.cells.tolist()
            columns.append(stored)
    return {"name": table.name if only is None else "Shared table", "columns": columns}


def table_from_json(stored: Any, setting: str) -> Table:
    try:
        check_size(0, len(stored["columns"]))
        names = distinct_names(column["name"] for column in stored["columns"])
        columns = [_column(name, column) for name, column in zip(names, stored["columns"], strict=True)]
        if len({len(column) for column in columns}) != 1:
            raise ValueError
        return Table(" ".join(stored["name"].split())[:LONGEST_NAME], columns)
    except Refusal as refusal:
        raise Refusal(str(refusal), setting) from None
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise Refusal(f"The saved table in {setting} is damaged.", setting) from None


def is_scene(content: bytes) -> bool:
    return bool(SCENE_START.match(content))


def write_scene(scene: Scene) -> str:
    table = None if scene.table is None else table_as_json(scene.table)
    stored = {"format": SCENE, "version": VERSION, "settings": dict(scene.settings), "table": table}
    return json.dumps(stored, separators=(",", ":"), ensure_ascii=False)


def read_scene(content: bytes, name: str) -> Scene:
    try:
        stored = parse_json(content)
    except ValueError:
        stored = None
    match stored:
        case {"format": form, "version": version, **rest} if form == SCENE:
            check_version(version, "data")
            settings, table = rest.get("settings"), rest.get("table")
            if isinstance(settings, dict) and all(isinstance(text, str) for text in settings.values()):
                return Scene(settings, None if table is None else table_from_json(table, "data"))
    raise Refusal(f"{name} is damaged, or is JSON but not a Boundary Lab scene.", "data")


def as_csv(data: Dataset) -> str:
    """The rows on screen. The label comes last, so that the file opens as it was."""
    output = io.StringIO()
    writer = csv.writer(output)
    role = distinct_names([*data.names, data.label.name, "role"])[-1]
    writer.writerow(map(_inert, [role, *data.names, data.label.name]))
    names = [*(feature.values for feature in data.features), data.classes or None]
    names = [None if values is None else [_inert(value) for value in values] for values in names]
    for part, rows in (("train", data.train), ("validation", data.validation)):
        for row in np.column_stack([rows.x, rows.y]).tolist():
            cells = (written(v) if values is None else values[int(v)] for v, values in zip(row, names, strict=True))
            writer.writerow([part, *cells])
    return "\ufeff" + output.getvalue()  # the mark tells Excel that it is UTF-8


def _inert(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{text}" if FORMULA.match(text) and not PLAIN_NUMBER.fullmatch(text) else text


def _column(name: str, stored: Mapping[str, Any]) -> Column:
    numbers = np.array(stored["numbers"], float) if "numbers" in stored else None
    text = np.array(stored["text"], np.dtypes.StringDType(coerce=False)).astype(TEXT) if "text" in stored else None
    shapes = {array.shape for array in (numbers, text) if array is not None}
    if len(shapes) != 1 or len(shapes.pop()) != 1 or (numbers is not None and (np.abs(numbers) > LARGEST_NUMBER).any()):
        raise ValueError
    return Column(name, numbers, text)
