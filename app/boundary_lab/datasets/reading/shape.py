"""What the body of a table looks like, for telling its header, titles and footers from its data."""

import re

import numpy as np

from boundary_lab.datasets.reading.cells import Grid
from boundary_lab.datasets.reading.numbers import FILLERS, is_missing, is_number, mostly_numbers
from boundary_lab.datasets.texts import paced
from boundary_lab.ml.arrays import Bools
from boundary_lab.ml.cancellation import checkpoint

TOP = 40  # titles and footers are looked for in this many rows
UNIT = re.compile(r"[(\[].*[)\]]|[mckµn]?[mgls]|%|°?[CFK]|h|min|years?|days?|in|ft|lbs?|[$€£]|USD|EUR|\w+/\w+")


class Shape:
    def __init__(self, grid: Grid) -> None:
        self.grid, self.filled = grid, grid.filled
        lower = min(len(grid) // 2, TOP)
        self.dense: Bools = self.filled[lower:].mean(axis=0) >= 0.5
        sample = np.array([grid.row(row) for row in range(lower, len(grid), max(1, len(grid) // 400))])
        self.numeric = np.array([mostly_numbers(column) for column in paced(sample.T.tolist(), 10)])
        self._numbers = [cell for cell in paced(sample[:, self.numeric].flat) if is_number(cell)]
        self._repeating = [len(set(column)) < len(column) for column in sample.T.tolist()]

    def is_full(self, row: int) -> bool:
        """As wide as the data, allowing for an index column without a name."""
        count = int(self.dense.sum())
        if self.grid.separator == " " and self.grid.widths[row] > count:
            return False
        return int(self.filled[row].sum()) >= (count - 1 if count > 2 else count)

    def is_record(self, row: int) -> bool:
        """A complete row of data, and not a line such as "Rows, 344" in a block of details."""
        details_end = next((r for r in range(row + 1, min(row + 10, len(self.grid))) if self.after_gap(r)), None)
        if details_end and self.filled[row].sum() <= 2 and self.names_columns(details_end):
            return False
        too_wide = self.grid.separator == " " and not self.is_full(row)
        return bool(self.filled[row, self.dense].all()) and not too_wide and not self.names_columns(row)

    def after_gap(self, row: int) -> bool:
        return bool(row and self.grid.lines[row] > self.grid.lines[row - 1] + 1)

    def numbers_in(self, row: int) -> list[str]:
        return [cell for cell in self.grid.row(row)[self.numeric].tolist() if is_number(cell)]

    def words_in(self, row: int) -> list[str]:
        """A row's cells that are text where the table has numbers."""
        cells = self.grid.row(row)[self.numeric].tolist()
        return [cell for cell in cells if not (is_missing(cell) or cell in FILLERS or is_number(cell))]

    def recurs(self, row: int) -> list[bool]:
        """For each of a row's texts, whether it comes up again in its column, as a category does."""
        cells, columns = self.grid.row(row), np.flatnonzero(self.filled[row] & ~self.numeric)
        return [self.grid.columns[column].repeats(cells[column]) for column in columns]

    def names_columns(self, row: int) -> bool:
        checkpoint()
        words, numbers = self.words_in(row), self.numbers_in(row)
        wide = 2 * self.filled[row].sum() > self.dense.sum() or (
            self.dense.sum() == 2 and bool(words) and not self.filled[row, 0]
        )
        if not wide or (self.grid.separator == " " and not self.is_full(row)):
            return False
        if re.search(r"\d", "".join([*words, *numbers])) and any(self.recurs(row)) and not self.is_repeated(row):
            return False  # a row of some class, with slips or units in its numbers
        if not numbers:
            return bool(words) and (bool(self._numbers) or not mostly_numbers(words))
        if (
            row
            and not self.numbers_in(row - 1)
            and len(self.words_in(row - 1)) == self.numeric.sum()
            and self.is_full(row - 1)
        ):
            return False  # the header is the row above
        return all(name.isascii() and name.isdigit() for name in numbers) and self._are_names(row, numbers, len(words))

    def _are_names(self, row: int, numbers: list[str], words: int) -> bool:
        """Whether whole numbers name columns, as 0, 1, 2 or years or wavelengths can."""
        values = [int(name) for name in numbers]
        counted = len(values) > 1 and values[0] <= 1 and set(np.diff(values).tolist()) == {1}
        years = len(values) > 1 and all(1800 <= value <= 2200 for value in values) and len(set(values)) == len(values)
        unlike = 2 * sum(not cell.isdigit() for cell in self._numbers) > len(self._numbers)
        texts = np.flatnonzero(self.dense & ~self.numeric)
        lone_class = (
            len(values) > 1 and any(self._repeating[column] for column in texts) and self.filled[row, texts].all()
        )
        if words:
            return bool(len(texts) or words >= len(values) or counted or unlike)
        other_lengths = 2 * sum(len(cell) != 4 for cell in self._numbers) > len(self._numbers)
        unnamed_index = counted and not self.filled[row, 0]
        return len(self.grid) > 3 and bool(
            unnamed_index or (unlike and (counted or lone_class)) or (years and other_lengths)
        )

    def is_repeated(self, row: int) -> bool:
        """Whether a row with no plain number stands twice, as a header does when files are joined."""
        return not self.numbers_in(row) and len(self.copies(row)) > 1 and bool(self._numbers)

    def copies(self, row: int) -> list[int]:
        sought = self.grid.rows[row]
        return [number for number, other in enumerate(self.grid.rows) if other == sought]

    def header_rank(self, row: int) -> tuple[int, bool, int]:
        """Group names and units lose to the real header, and of equals, a title stands above it."""
        words = self.words_in(row)
        units = bool(words) and all(UNIT.fullmatch(word) for word in words)
        return len(set(self.grid.row(row)[self.dense].tolist()) - {""}), not units, row
