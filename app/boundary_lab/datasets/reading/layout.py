"""Finding the table among the cells: titles above it, its header, and totals or sources below it."""

import math
import re
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from boundary_lab.datasets.reading.cells import Grid
from boundary_lab.datasets.reading.numbers import PLAIN_NUMBER, is_missing, is_number
from boundary_lab.datasets.reading.shape import TOP, Shape
from boundary_lab.datasets.table import Column
from boundary_lab.datasets.texts import Texts
from boundary_lab.errors import Refusal, quoted
from boundary_lab.ml.arrays import Bools, Ints

Header = Literal["auto", "yes", "no"]

SUMMARY = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average|moyenne|median|sd|std|min|max):?", re.IGNORECASE)
FOOTNOTE = re.compile(r"(sources?|notes?|quelle) ?:", re.IGNORECASE)
MOST_SKIPS_NAMED = 4


@dataclass(frozen=True)
class Layout:
    names: list[str] | None
    columns: list[Texts]
    lines: Ints
    notes: list[str]


def find_table(whole: Grid, header: Header) -> Layout:
    # In a saved CSV every row names its role, so nothing is left to guess.
    all_data = header != "no" and _begins_with_roles(whole)
    header = "yes" if all_data else header
    stop = len(whole) if all_data else _before_the_footer(whole)
    grid = whole.head(stop)
    shape = Shape(grid)
    header_row, start = (0, 1) if all_data else _find_header(shape, header)
    keep = np.arange(stop) >= start
    while stop > start + 1 and _is_a_remark(shape, stop - 1):
        stop -= 1
    keep[stop:] = False
    if header_row is not None:
        keep[shape.copies(header_row)] = False
    if not keep.any():
        raise Refusal("The table has a header but no rows.", "data")

    names, width, notes = None, int(np.bincount(grid.widths[keep]).argmax()), []
    if header_row is not None:
        names, named = grid.row(header_row).tolist(), int(grid.widths[header_row])
        if named == width - 1 and shape.dense[width - 1] and _are_row_names(grid.columns[0].take(keep), grid.separator):
            names = ["", *names[:-1]]
            notes.append("The header is one name short, so the first column was taken for row names.")
        elif named < width and grid.separator == " " and header == "auto":
            names = header_row = None  # a title with about as many words as there are columns
        else:
            width = named
    _check_widths(grid, keep, shape.filled, width)
    if header_row is None and header == "auto":
        notes.append("The first row looks like data, so the columns are named c1, c2 and so on.")
    elif header_row is not None and header == "auto" and not shape.words_in(header_row):
        notes.append("The first row was taken to name the columns. If it is data, set header=no.")

    skipped = [
        row for row in [*np.flatnonzero(~keep).tolist(), *range(len(keep), len(whole.lines))] if row != header_row
    ]
    used = _columns_in_use(shape, keep)
    left_out = [name for name, kept in zip(names or [], used, strict=False) if name and not kept]
    notes += [f"{name} is empty, or stands apart from the table, and was left out." for name in left_out]
    names = names and [name for name, kept in zip(names, used, strict=True) if kept]
    columns = [grid.columns[column].take(keep) for column in np.flatnonzero(used)]
    return Layout(names, columns, grid.lines[keep], _skip_notes(whole, skipped) + notes)


def _begins_with_roles(grid: Grid) -> bool:
    return Column(grid.row(0)[0], text=grid.columns[0].take(np.arange(len(grid)) > 0)).holds_roles


def _find_header(shape: Shape, header: Header) -> tuple[int | None, int]:
    """The header's row, if there is one, and the first row of data."""
    top = range(min(len(shape.grid), TOP))
    first_full = next((row for row in top if shape.is_full(row)), 0)
    if not shape.numeric.any():
        recurs = shape.recurs(first_full)
        named = header == "yes" or (header == "auto" and 2 * sum(recurs) < max(len(recurs), 1))
        return (first_full, first_full + 1) if named else (None, first_full)
    first_record = next((row for row in top if shape.is_record(row)), top.stop)
    candidates = [row for row in range(first_record) if shape.names_columns(row)]
    if candidates and header != "no":
        best = max(candidates, key=shape.header_rank)
        start = best + 1
        while start in candidates and not shape.numbers_in(start):
            start += 1
        return best, start
    if header == "yes":
        return first_full, first_full + 1
    # Data may begin with rows that have gaps.
    with_data = (row for row in top if (shape.numbers_in(row) and not shape.words_in(row)) or any(shape.recurs(row)))
    return None, min(first_full, next(with_data, 0))


def _before_the_footer(grid: Grid) -> int:
    """Where the data stops, and totals or notes begin."""
    last_rows = range(max(2, len(grid) - TOP), len(grid))
    stop = next((row for row in last_rows if FOOTNOTE.match(next(filter(None, grid.row(row)), ""))), len(grid))
    while stop > 2 and stop - 1 in last_rows:
        cells = grid.row(stop - 1).tolist()
        texts = [
            (column, cell) for column, cell in zip(grid.columns, cells, strict=True) if cell and not is_number(cell)
        ]
        named = any(SUMMARY.fullmatch(cell) for _, cell in texts) and any(map(is_number, cells))
        if not (named or _adds_up(grid, stop)) or any(column.repeats(cell) for column, cell in texts):
            break
        stop -= 1
    return stop


def _adds_up(grid: Grid, stop: int) -> bool:
    """Whether the row before `stop` has a blank where a name would be, and holds its columns' sums."""
    if stop < 5 or grid.filled[stop - 1, 0] or not grid.filled[stop - 4 : stop - 1, 0].all():
        return False
    sums = []
    for column in np.flatnonzero(grid.filled[stop - 1]):
        numbers = [float(cell) for cell in islice(grid.columns[column], stop) if PLAIN_NUMBER.fullmatch(cell)]
        if len(numbers) <= 3 or not math.isclose(sum(numbers[:-1]), numbers[-1]):
            return False
        sums.append(numbers[-1])
    return any(sums)


def _is_a_remark(shape: Shape, row: int) -> bool:
    """A line of text under the table."""
    first = int(shape.filled[row].argmax())
    text = shape.grid.row(row)[first]
    if row < len(shape.grid) - TOP or is_number(text) or is_missing(text) or any(shape.recurs(row)):
        return False
    if shape.numeric.any() and shape.after_gap(row) and not shape.numbers_in(row):
        return True
    if shape.grid.separator == " ":
        return shape.after_gap(row) and not shape.is_full(row)
    return bool(shape.filled[row].sum() == 1 and shape.dense.sum() > 1 and first <= shape.dense.argmax())


def _are_row_names(cells: Texts, separator: str) -> bool:
    """R leaves out the name of such a column. A number cut in two by its own comma must not pass for one."""
    names = list(cells)
    if len(set(names)) < len(names):
        return False
    if not all(name.isascii() and name.isdigit() for name in names):
        return not any(map(is_number, cells))
    return separator != "," or set(map(int, names)) == set(range(1, len(names) + 1))


def _columns_in_use(shape: Shape, keep: Bools) -> Bools:
    """Those with values, but for a few cells of side calculation beyond an empty column."""
    filled = shape.filled[keep].mean(axis=0)
    past_the_table = np.arange(len(filled)) > max(np.flatnonzero(filled >= 0.5), default=len(filled))
    apart = np.logical_or.accumulate(past_the_table & ~shape.filled.any(axis=0))
    return np.asarray((filled > 0) & ~apart)


def _check_widths(grid: Grid, keep: Bools, filled: Bools, width: int) -> None:
    """A row with a cell too many or too few has values under the wrong names."""
    wrong = keep & filled[:, width:].any(axis=1)
    if grid.separator == " ":
        wrong |= keep & (grid.widths < np.bincount(grid.widths[keep]).argmax())
    if wrong.any():
        row = int(wrong.argmax())
        cause = f"Row {grid.lines[row]} has {grid.widths[row]} cells, and the table has {width} columns."
        cure = "A gap needs a ? in it." if grid.widths[row] < width else "A cell that holds the separator needs quotes."
        raise Refusal(f"{cause} {cure}", "data")


def _skip_notes(grid: Grid, rows: list[int]) -> list[str]:
    notes = [
        f"Row {grid.lines[row]} is not data and was skipped: {quoted(' '.join(grid.row(row)[:12]))}."
        for row in rows[:MOST_SKIPS_NAMED]
    ]
    return notes + [f"{len(rows) - MOST_SKIPS_NAMED} more such rows were skipped."] * (len(rows) > MOST_SKIPS_NAMED)
