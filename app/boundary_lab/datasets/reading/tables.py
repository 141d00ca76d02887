"""Tables from files, and from Python objects."""

import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from boundary_lab.datasets.reading.cells import Grid
from boundary_lab.datasets.reading.layout import Header, find_table
from boundary_lab.datasets.reading.numbers import Mark, Spelling, marks_in, mostly_numbers, read_column, unmistakable
from boundary_lab.datasets.reading.text import grid_of_text
from boundary_lab.datasets.reading.workbook import grid_of_workbook, is_workbook
from boundary_lab.datasets.table import Column, Table, check_bytes, check_size, distinct_names
from boundary_lab.datasets.texts import Texts, paced
from boundary_lab.errors import Refusal
from boundary_lab.ml.arrays import Array, Ints
from boundary_lab.settings.text import LARGEST_NUMBER

MARKS: dict[str, Mark] = {"point": ".", "comma": ","}
UNNAMED = re.compile(r"(Unnamed: \d+)?")


@dataclass(frozen=True)
class Hints:
    """What the user says about a file, where the file alone leaves room for doubt."""

    header: Header = "auto"
    decimal: Literal["auto", "point", "comma"] = "auto"
    sheet: str | None = None


def read_table(content: bytes, name: str, hints: Hints) -> Table:
    check_bytes(len(content), name)
    return table_of_grid(
        grid_of_workbook(content, name, hints.sheet) if is_workbook(content) else grid_of_text(content, name),
        name,
        hints.header,
        MARKS.get(hints.decimal),
    )


def table_of_grid(grid: Grid, name: str, header: Header, mark: Mark | None = None) -> Table:
    layout = find_table(grid, header)
    names, cells, notes = (layout.names or [""] * len(layout.columns), layout.columns, [*grid.notes, *layout.notes])
    separator, sheets = grid.separator, grid.sheets
    del grid  # to make room for the numbers
    if layout.names and len(names) > 2 and UNNAMED.fullmatch(names[0]) and _is_index(cells[0]):
        del names[0], cells[0]
        notes.append("The unnamed first column only numbers the rows, and was left out.")
    check_size(len(layout.lines), len(cells))
    columns, more_notes, marks = _typed(distinct_names(names), cells, layout.lines, separator, mark)
    return Table(name, columns, notes + more_notes, sheets, has_decimal_commas=marks == {","})


def table_of(data: Any, name: str) -> Table:
    """From a DataFrame, a mapping of columns, or a pair (X, y)."""
    try:
        given = _columns_of(data)
        lengths = {len(values) for _, values in given}
    except (TypeError, ValueError, AttributeError):
        raise Refusal(
            f"{name} must be a built-in name, a path, a DataFrame, or a pair (X, y) with even rows."
        ) from None
    if len(lengths) != 1 or 0 in lengths:
        raise Refusal(f"{name} needs columns of one length, with a row or more: it has {sorted(lengths)}.", "data")
    check_size(max(lengths), len(given))
    columns, notes = [], []
    for title, (_, values) in paced(zip(distinct_names(title for title, _ in given), given, strict=True), 1):
        if values.dtype.kind in "iuf":
            numbers = values.astype(float)
            columns.append(Column(title, np.where(np.abs(numbers) <= LARGEST_NUMBER, numbers + 0.0, np.nan)))
        else:
            cells = Texts(map(_spelled, paced(values)))
            typed, more_notes, _ = _typed([title], [cells], np.arange(1, len(cells) + 1), "", None)
            columns += typed
            notes += more_notes
    return Table(name, columns, notes)


def _columns_of(data: Any) -> list[tuple[str, Array]]:
    if not isinstance(data, tuple):
        return _named_columns(data)
    x, y = data
    label = str(getattr(y, "name", None) or "label"), np.asarray(y).ravel()
    if hasattr(x, "columns"):
        return [*_named_columns(x), label]
    matrix = np.asarray(x)
    return [*((f"x{i}", column) for i, column in enumerate(matrix.reshape(len(matrix), -1).T, 1)), label]


def _named_columns(frame: Any) -> list[tuple[str, Array]]:
    pairs = frame.items() if hasattr(frame, "items") else ((name, frame[name]) for name in frame.columns)
    return [(str(name), np.asarray(values)) for name, values in pairs]


def _spelled(value: object) -> str:
    if value is None or repr(value) in ("nan", "<NA>", "NaT"):
        return ""
    return unmistakable(value) if isinstance(value, float) else str(value).strip()


def _is_index(cells: Texts) -> bool:
    return all(map(str.isdigit, cells)) and len(set(cells)) == len(cells)


def _typed(
    names: list[str], cells: list[Texts], lines: Ints, separator: str, forced: Mark | None
) -> tuple[list[Column], list[str], frozenset[Mark]]:
    """The columns, notes on them, and the decimal marks that they leave no doubt about. Uses up `cells`."""
    marks = [marks_in(column, separator) if mostly_numbers(column) else None for column in map(list, cells)]
    spelling = Spelling(separator, forced, frozenset().union(*filter(None, marks)))
    columns, notes = [], []
    for name, own in zip(names, marks, strict=True):
        text = cells.pop(0)
        typed, more = (Column(name, text=text), []) if own is None else read_column(name, list(text), lines, spelling)
        columns.append(typed)
        notes += more
    return columns, notes, spelling.seen
