"""Finding the table among the cells: titles above it, its header, and totals or sources below it."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from boundary_lab.datasets.reading.cells import Grid
from boundary_lab.datasets.reading.numbers import FILLERS, is_missing, is_number, mostly_numbers
from boundary_lab.errors import Refusal, quoted
from boundary_lab.ml.arrays import Array, Bools, Ints

Header = Literal["auto", "yes", "no"]

TOP = 40  # the header is looked for in this many rows
SUMMARY = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average|moyenne):?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    names: list[str] | None
    columns: list[Array]
    lines: Ints
    notes: list[str]


def find_table(grid: Grid, header: Header) -> Layout:
    cells = _without_repeated_tabs(grid)
    shape = _Shape(cells, grid)
    header_row, start = shape.find_header(header)
    keep = np.arange(len(cells)) >= start
    stop = shape.find_end(start)
    keep[stop:] = False
    if header_row is not None:
        keep[_copies(cells, header_row)] = False
    if not keep.any():
        raise Refusal("The table has a header but no rows.", "data")
    skipped = [row for row in np.flatnonzero(~keep).tolist() if row != header_row]
    notes = [f"Row {grid.lines[row]} is not data and was skipped: {_begins(cells[row])}." for row in skipped[:4]]
    notes += [f"{len(skipped) - 4} more such rows were skipped."] if len(skipped) > 4 else []

    names = None if header_row is None else cells[header_row].tolist()
    usual = int(np.bincount(grid.widths[keep]).argmax())
    if names and grid.widths[header_row] == usual - 1 and shape.dense[usual - 1]:
        names = ["", *names[:-1]]  # R leaves out the name of its column of row names
    if cells is grid.cells:
        _check_widths(grid, keep, shape.filled, max(usual, 0 if header_row is None else grid.widths[header_row]))
    if header_row is None and header == "auto":
        notes.append("The first row looks like data, so the columns are named c1, c2 and so on.")
    elif header == "auto" and not shape.words_in(header_row or 0):
        notes.append("The first row was taken to name the columns. If it is data, set header=no.")

    used = np.asarray(shape.filled[keep].any(axis=0))
    notes += [
        f"{name} is empty and was left out." for name, kept in zip(names or [], used, strict=False) if name and not kept
    ]
    columns = [cells[:, column][keep] for column in np.flatnonzero(used)]
    names = names and [name for name, kept in zip(names, used, strict=True) if kept]
    return Layout(names, columns, grid.lines[keep], notes)


class _Shape:
    """What the body of the table looks like, for telling other rows from it."""

    def __init__(self, cells: Array, grid: Grid) -> None:
        self.cells, self.grid = cells, grid
        self.filled: Bools = cells != ""
        lower = slice(min(len(cells) // 2, TOP), None)
        self.dense: Bools = self.filled[lower].mean(axis=0) >= 0.5
        self.sample = cells[lower][:: max(1, len(cells) // 400)]
        self.numeric = np.array([mostly_numbers(column) for column in self.sample.T])

    def find_header(self, header: Header) -> tuple[int | None, int]:
        """The header's row, if there is one, and the first row of data."""
        top = range(min(len(self.cells), TOP))
        first_full = next((row for row in top if self._is_full(row)), 0)
        if not self.numeric.any():
            named = header == "yes" or (header == "auto" and not self._recurs(first_full, 0.5))
            return (first_full, first_full + 1) if named else (None, first_full)
        first_data = next((row for row in top if self._is_record(row)), top.stop)
        candidates = [row for row in range(first_data) if self._names_columns(row)]
        if candidates and header != "no":
            # A units row, a row of group names and a wordy title all lose to the real header.
            best = max(candidates, key=self._header_rank)
            start = best + 1
            while start in candidates and not self._has_digits(start):
                start += 1
            return best, start
        if header == "yes" or (header == "auto" and first_data in top and self._has_number_names(first_data)):
            return first_full, first_full + 1
        return None, min(first_full, next((row for row in top if self._has_digits(row, alone=True)), 0))

    def find_end(self, start: int) -> int:
        """Where the data stops and totals or a source line begin."""
        stop = len(self.cells)
        while stop > max(start + 1, len(self.cells) - TOP) and self._is_footer(stop - 1):
            stop -= 1
        return stop

    def _is_footer(self, row: int) -> bool:
        first = int(self.filled[row].argmax())
        text = self.cells[row, first]
        if SUMMARY.fullmatch(text):
            return int((self.cells[:, first] == text).sum()) == 1 and bool(self.numeric.any())
        if self.grid.separator == " " and not self._is_full(row):
            return not is_number(text) and self._after_gap(row)
        alone = self.filled[row].sum() == 1 and self.dense.sum() > 1 and first <= self.dense.argmax()
        return bool(alone and not is_number(text) and not is_missing(text) and not self._recurs(row, 1))

    def _after_gap(self, row: int) -> bool:
        return bool(row and self.grid.lines[row] > self.grid.lines[row - 1] + 1)

    def _is_full(self, row: int) -> bool:
        """As wide as the data, allowing for an index column without a name."""
        count = int(self.dense.sum())
        if self.grid.separator == " " and self.grid.widths[row] > count:
            return False
        return int(self.filled[row].sum()) >= (count - 1 if count > 2 else count)

    def _is_record(self, row: int) -> bool:
        """A complete row of data, and not a line such as "Rows, 344" in a block of details."""
        details_end = next((r for r in range(row + 1, min(row + 10, len(self.cells))) if self._after_gap(r)), None)
        if details_end and self.filled[row].sum() <= 2 and self._names_columns(details_end):
            return False
        return bool(self.filled[row, self.dense].all()) and not self._names_columns(row)

    def words_in(self, row: int) -> int:
        """How many of a row's cells are text where the table has numbers."""
        cells = self.cells[row, self.numeric].tolist()
        return sum(not (is_missing(cell) or cell in FILLERS or is_number(cell)) for cell in cells)

    def _has_digits(self, row: int, *, alone: bool = False) -> bool:
        cells = self.cells[row, self.numeric].tolist()
        return any(map(is_number, cells)) and not (alone and self.words_in(row))

    def _names_columns(self, row: int) -> bool:
        cells = self.cells[row, self.numeric].tolist()
        wide = 2 * self.filled[row].sum() > self.dense.sum() or (self.dense.sum() == 2 and not self.filled[row, 0])
        if not wide or not self.words_in(row) or (self.grid.separator == " " and not self._is_full(row)):
            return False
        numbers = [cell for cell in cells if is_number(cell)]
        if not numbers:
            return not mostly_numbers(np.array(cells))  # numbers with units are data
        whole = all(cell.isdigit() for cell in numbers)
        texts = bool((self.dense & ~self.numeric).any())
        return whole and not self._recurs(row, 0.01) and (texts or self.words_in(row) >= len(numbers))

    def _header_rank(self, row: int) -> tuple[int, int, int]:
        distinct = len(set(self.cells[row, self.dense].tolist()) - {""})
        block = int(self.grid.lines[row]) - row
        return distinct, block, row if self.grid.separator == " " else -row

    def _recurs(self, row: int, share: float) -> bool:
        """Whether at least this share of a row's texts come up again in their columns, as categories do."""
        columns = np.flatnonzero(self.filled[row] & ~self.numeric)
        again = sum(int((self.cells[:, column] == self.cells[row, column]).sum()) > 1 for column in columns)
        return bool(len(columns)) and again >= share * len(columns)

    def _has_number_names(self, row: int) -> bool:
        """Columns named 0, 1, 2 or by year, above values of another kind."""
        names = self.cells[row, self.numeric].tolist()
        if not all(name.isascii() and name.isdigit() for name in names) or self._recurs(row, 0.01):
            return False
        steps = set(np.diff([int(name) for name in names]).tolist())
        below = [cell for cell in self.sample[:, self.numeric].ravel().tolist() if is_number(cell)]
        unlike = 2 * sum(not (cell.isdigit() and len(cell) == len(names[0])) for cell in below) > len(below)
        counted = steps == {1} and int(names[0]) <= 1 and 2 * sum(not cell.isdigit() for cell in below) > len(below)
        years = all(1800 <= int(name) <= 2200 for name in names) and len(steps) == 1 and 0 not in steps
        return len(self.cells) > 3 and (counted or (years and unlike))


def _without_repeated_tabs(grid: Grid) -> Array:
    """Text that was lined up with extra tabs: uneven rows that all hold the same number of values."""
    if grid.separator != "\t" or np.ptp(grid.widths) == 0:
        return grid.cells
    filled = grid.cells != ""
    counts = filled.sum(axis=1)
    return grid.cells[filled].reshape(len(counts), -1) if np.ptp(counts) == 0 else grid.cells


def _copies(cells: Array, row: int) -> list[int]:
    """Where the header stands again, as it does when files are joined."""
    column = int(np.argmax(cells[row] != ""))
    suspects = np.flatnonzero(cells[:, column] == cells[row, column])
    return list(suspects[(cells[suspects] == cells[row]).all(axis=1)].tolist())


def _check_widths(grid: Grid, keep: Bools, filled: Bools, width: int) -> None:
    """A row with a cell too many or too few has values under the wrong names."""
    wrong = keep & filled[:, width:].any(axis=1)
    if grid.separator == " ":
        wrong |= keep & (grid.widths < np.bincount(grid.widths[keep]).argmax())
    if wrong.any():
        row = int(wrong.argmax())
        cause = "A gap needs a ? in it" if grid.widths[row] < width else "A cell that holds the separator needs quotes"
        raise Refusal(
            f"Row {grid.lines[row]} has {grid.widths[row]} cells, and the table has {width} columns. {cause}.", "data"
        )


def _begins(row: Array) -> str:
    return quoted(" ".join(filter(None, row.tolist()[:8])))
