"""Finding the table among the cells: titles above it, its header, and totals or sources below it."""

import math
import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from boundary_lab.datasets.reading.cells import Grid
from boundary_lab.datasets.reading.numbers import is_missing, is_number
from boundary_lab.datasets.reading.shape import TOP, Shape
from boundary_lab.errors import Refusal, quoted
from boundary_lab.ml.arrays import Array, Bools, Ints

Header = Literal["auto", "yes", "no"]

SUMMARY = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average|moyenne|median|sd|std|min|max):?", re.IGNORECASE)
FOOTNOTE = re.compile(r"(sources?|notes?|quelle) ?:", re.IGNORECASE)
PLAIN_NUMBER = re.compile(r"-?[0-9]+\.?[0-9]*")
MOST_SKIPS_NAMED = 4


@dataclass(frozen=True)
class Layout:
    names: list[str] | None
    columns: list[Array]
    lines: Ints
    notes: list[str]


def find_table(whole: Grid, header: Header) -> Layout:
    stop = _before_the_footer(whole)
    grid = replace(whole, cells=whole.cells[:stop], lines=whole.lines[:stop], widths=whole.widths[:stop])
    shape = Shape(grid)
    header_row, start = _find_header(shape, header)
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
        names, named = grid.cells[header_row].tolist(), int(grid.widths[header_row])
        if named == width - 1 and shape.dense[width - 1] and _are_row_names(grid.cells[keep, 0], grid.separator):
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
    columns = [grid.cells[:, column][keep] for column in np.flatnonzero(used)]
    return Layout(names, columns, grid.lines[keep], _skip_notes(whole, skipped) + notes)


def _find_header(shape: Shape, header: Header) -> tuple[int | None, int]:
    """The header's row, if there is one, and the first row of data."""
    top = range(min(len(shape.cells), TOP))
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
    cells, total = grid.cells, len(grid.cells)
    last_rows = range(max(2, total - TOP), total)
    stop = next((row for row in last_rows if FOOTNOTE.match(next(filter(None, cells[row].tolist())))), total)
    while stop > 2 and stop - 1 in last_rows:
        texts = [(column, cell) for column, cell in enumerate(cells[stop - 1].tolist()) if cell and not is_number(cell)]
        named = any(SUMMARY.fullmatch(cell) for _, cell in texts) and any(map(is_number, cells[stop - 1].tolist()))
        if not (named or _adds_up(cells[:stop])) or any((cells[:, column] == cell).sum() > 1 for column, cell in texts):
            break
        stop -= 1
    return stop


def _adds_up(cells: Array) -> bool:
    """Whether the last row has a blank where a name would be, and holds its columns' sums."""
    if len(cells) < 5 or cells[-1, 0] or (cells[-4:-1, 0] == "").any():
        return False
    sums = cells[:, cells[-1] != ""].T.tolist()
    columns = [[float(cell) for cell in column if PLAIN_NUMBER.fullmatch(cell)] for column in sums]
    return all(len(column) > 3 and math.isclose(sum(column[:-1]), column[-1]) for column in columns) and any(
        c[-1] for c in columns
    )


def _is_a_remark(shape: Shape, row: int) -> bool:
    """A line of text under the table."""
    first = int(shape.filled[row].argmax())
    text = shape.cells[row, first]
    if row < len(shape.cells) - TOP or is_number(text) or is_missing(text) or any(shape.recurs(row)):
        return False
    if shape.numeric.any() and shape.after_gap(row) and not shape.numbers_in(row):
        return True
    if shape.grid.separator == " ":
        return shape.after_gap(row) and not shape.is_full(row)
    return bool(shape.filled[row].sum() == 1 and shape.dense.sum() > 1 and first <= shape.dense.argmax())


def _are_row_names(cells: Array, separator: str) -> bool:
    """R leaves out the name of such a column. A number cut in two by its own comma must not pass for one."""
    names = cells.tolist()
    if len(set(names)) < len(names):
        return False
    if not all(name.isascii() and name.isdigit() for name in names):
        return not any(map(is_number, names))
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
        f"Row {grid.lines[row]} is not data and was skipped: {quoted(' '.join(grid.cells[row].tolist()[:12]))}."
        for row in rows[:MOST_SKIPS_NAMED]
    ]
    return notes + [f"{len(rows) - MOST_SKIPS_NAMED} more such rows were skipped."] * (len(rows) > MOST_SKIPS_NAMED)
