"""Tables on their way out, and back in: inside a link, inside a scene file, and as CSV."""

import csv
import io
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.datasets.packing import VERSION, check_version, parse_json
from boundary_lab.datasets.reading.numbers import unmistakable
from boundary_lab.datasets.table import LONGEST_NAME, ROLES, Column, Table, check_bytes, check_size, distinct_names
from boundary_lab.datasets.texts import Texts, paced
from boundary_lab.errors import Refusal
from boundary_lab.ml.cancellation import checkpoint
from boundary_lab.settings.text import LARGEST_NUMBER

SCENE = "boundary-lab scene"
SCENE_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"')
FORMULA = re.compile(r"(\s*|'*)[=+\-@]|[\t\r]")
PLAIN_NUMBER = re.compile(r"[-+]?\d+\.?\d*([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Scene:
    settings: Mapping[str, str]
    table: Table | None  # none for built-in data


def table_as_json(table: Table, only: Sequence[str] | None = None) -> dict[str, Any]:
    columns = [_as_json(column) for column in table.columns if only is None or column.name in only]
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
        raise Refusal(str(refusal), refusal.setting and setting) from None  # a time limit blames no setting
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise Refusal(f"The saved table in {setting} is damaged.", setting) from None


def is_scene(content: bytes) -> bool:
    return bool(SCENE_START.match(content))


def write_scene(scene: Scene) -> str:
    """A column at a time, so that one too large to be opened again is refused before it is all in memory."""
    dumps = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode
    table = None if scene.table is None else {"name": scene.table.name, "columns": []}
    frame = dumps({"format": SCENE, "version": VERSION, "settings": dict(scene.settings), "table": table})
    if scene.table is None:
        return frame
    columns, size = [], len(frame.encode())
    for column in scene.table.columns:
        columns.append(dumps(_as_json(column)))
        size += len(columns[-1].encode()) + 1
        check_bytes(size, "The scene")
    return f"{frame.removesuffix(']}}')}{','.join(columns)}]}}}}"


def read_scene(content: bytes, name: str) -> Scene:
    try:
        stored = parse_json(content, _packed)
    except Refusal:  # from a checkpoint
        raise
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
    output.write("\ufeff")  # tells Excel that it is UTF-8
    writer = csv.writer(output)
    role = distinct_names([*data.names, data.label.name, "role"])[-1]
    writer.writerow(map(_inert, [role, *data.names, data.label.name]))
    names = [*(feature.values for feature in data.features), data.classes or None]
    names = [None if values is None else [_inert(value) for value in paced(values)] for values in names]
    for part, rows in zip(ROLES, (data.train, data.validation), strict=True):
        for x, y in paced(zip(rows.x, rows.y.tolist(), strict=True), 50):
            cells = zip([*x.tolist(), y], names, strict=True)
            writer.writerow([part, *(unmistakable(v) if values is None else values[int(v)] for v, values in cells)])
    return output.getvalue()


def _inert(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula. The reader drops it."""
    return f"'{text}" if FORMULA.match(text) and not PLAIN_NUMBER.fullmatch(text) else text


def _as_json(column: Column) -> dict[str, Any]:
    """Numbers are stored as numbers, so that no later change to the reader can alter them."""
    checkpoint()
    stored: dict[str, Any] = {"name": column.name}
    if column.numbers is not None:
        stored["numbers"] = np.where(np.isnan(column.numbers), None, column.numbers).tolist()  # type: ignore[call-overload]
    if not column.is_continuous:
        stored["text"] = list(column.cells)
    if column.withheld:
        stored["withheld"] = list(column.withheld)
    return stored


def _packed(stored: dict[str, Any]) -> dict[str, Any]:
    """Packs a column's lists as soon as they are parsed. What cannot be packed is left for `_column` to refuse."""
    checkpoint()
    with suppress(TypeError, ValueError, OverflowError):
        if isinstance(stored.get("numbers"), list):
            stored["numbers"] = np.array(stored["numbers"], float)
        if isinstance(stored.get("text"), list):
            stored["text"] = Texts(stored["text"])
    return stored


def _column(name: str, stored: dict[str, Any]) -> Column:
    stored = _packed(dict(stored))
    numbers, text, withheld = stored.get("numbers"), stored.get("text"), stored.get("withheld", [])
    if numbers is not None and (numbers.ndim != 1 or (np.abs(numbers) > LARGEST_NUMBER).any()):
        raise ValueError
    (length,) = {len(cells) for cells in (numbers, text) if cells is not None}
    if not isinstance(text, Texts | None) or not all(type(row) is int and 0 <= row < length for row in withheld):
        raise ValueError
    return Column(name, numbers, text, withheld=tuple(withheld))
