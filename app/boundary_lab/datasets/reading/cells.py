"""A grid of trimmed cells, which is what every kind of file becomes first."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np

from boundary_lab.datasets.table import MOST_COLUMNS, check_size
from boundary_lab.datasets.texts import END, Texts, joined, paced
from boundary_lab.errors import Refusal
from boundary_lab.ml.arrays import Array, Bools, Ints

SPARE_ROWS = 100  # for titles and footers, on top of the limit on data rows
WIDEST = 2 * MOST_COLUMNS  # allowing for empty columns
BATCH = 2**17  # characters
# What keeps a spreadsheet from running a saved cell as a formula.
GUARD = re.compile(rf"'(?<![^{END}]')(?='*[=+\-@])")

Rows = Iterable[tuple[int, list[str]]]


@dataclass(frozen=True)
class Grid:
    """The rows that are not empty, padded to one width. They are packed twice: by row and by column."""

    rows: list[bytes]
    columns: list[Texts]
    filled: Bools  # (rows, columns)
    lines: Ints  # each row's number, as the user's editor shows it
    widths: Ints  # how many cells each row had
    separator: str  # "" for a workbook
    notes: Sequence[str] = ()
    sheets: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def row(self, row: int) -> Array:
        cells = self.rows[row].decode().split(END)
        return np.array(cells + [""] * (len(self.columns) - len(cells)), object)

    def head(self, stop: int) -> "Grid":
        if stop == len(self):
            return self
        columns = [column.take(np.arange(len(self)) < stop) for column in self.columns]
        parts = {name: getattr(self, name)[:stop] for name in ("rows", "filled", "lines", "widths")}
        return replace(self, columns=columns, **parts)


def grid_of_rows(rows: Rows, separator: str) -> Grid:
    """Gathers rows a few at a time, so that a table past a limit is refused before it is all in memory."""
    packed: list[bytes] = []
    columns: list[Texts] = []
    blocks: list[Bools] = []
    lines: list[int] = []
    widths: list[int] = []
    for batch in _batches(rows):
        check_size(len(lines) + len(batch) - SPARE_ROWS, 0)
        width = max(len(columns), *(len(cells) for _, cells, _ in batch))
        columns += [Texts(repeat("", len(lines))) for _ in range(len(columns), width)]
        for line, cells, text in batch:
            lines.append(line)
            widths.append(len(cells))
            packed.append(text.rstrip(END).encode())
            cells.extend(repeat("", width - len(cells)))
        by_column = list(zip(*(cells for _, cells, _ in batch), strict=True))
        for column, part in zip(columns, by_column, strict=True):
            column.extend(part)
        blocks.append(np.frombuffer(b"".join(bytes(map(bool, part)) for part in by_column), bool).reshape(width, -1))
    if not blocks:
        raise Refusal("The table is empty.", "data")
    filled, start = np.zeros((len(lines), len(columns)), bool), 0
    for block in paced(blocks, 20):
        filled[start : start + block.shape[1], : len(block)] = block.T
        start += block.shape[1]
    return Grid(packed, columns, filled, np.array(lines), np.array(widths), separator)


def _batches(rows: Rows) -> Iterator[list[tuple[int, list[str], str]]]:
    """Each row with content: its line, its cells, and those joined."""
    batch, size = [], 0
    for line, row in paced(rows, 50):
        if len(row) > WIDEST and any(map(str.strip, row[WIDEST:])):
            raise Refusal(f"Row {line} has {len(row):,} cells, and the limit is {MOST_COLUMNS} columns.", "data")
        cells = list(map(str.strip, row[:WIDEST]))
        if any(cells):
            text = joined(cells)
            if "'" in text:
                text = GUARD.sub("", text)
                cells = text.split(END)
            batch.append((line, cells, text))
            size += len(text) + 20
        if size > BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
