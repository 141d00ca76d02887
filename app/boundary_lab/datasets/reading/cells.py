"""A grid of trimmed cells, which is what every kind of file becomes first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from boundary_lab.datasets.table import MOST_COLUMNS, TEXT, check_size
from boundary_lab.errors import Refusal
from boundary_lab.ml.arrays import Array, Ints
from boundary_lab.ml.cancellation import checkpoint

SPARE_ROWS = 100  # for titles and footers, on top of the limit on data rows
SPARE_COLUMNS = MOST_COLUMNS  # for empty ones
BATCH = 2_000

Rows = Iterable[tuple[int, list[str]]]


@dataclass(frozen=True)
class Grid:
    """The rows that are not empty, padded to one width."""

    cells: Array
    lines: Ints  # each row's number, as the user's editor shows it
    widths: Ints  # how many cells each row had
    separator: str  # "" for a workbook
    notes: Sequence[str] = ()
    sheets: Sequence[str] = ()


def grid_of_rows(rows: Rows, separator: str) -> Grid:
    """Gathers rows a few at a time, so that a table past a limit is refused before it is all in memory."""
    filled = ((line, row) for line, row in rows if any(map(str.strip, row)))
    blocks: list[Array] = []
    lines: list[int] = []
    widths: list[int] = []
    most = MOST_COLUMNS + SPARE_COLUMNS
    while batch := [(line, _within(row, most)) for line, row in islice(filled, BATCH)]:
        checkpoint()
        lines += [line for line, _ in batch]
        widths += [len(row) for _, row in batch]
        check_size(len(lines) - SPARE_ROWS, 0)
        width = max(widths[-len(batch) :])
        blocks.append(np.strings.strip(np.array([row + [""] * (width - len(row)) for _, row in batch], TEXT)))
    if not blocks:
        raise Refusal("The table is empty.", "data")
    cells = np.empty((len(lines), max(widths)), TEXT)
    for number in range(len(blocks)):
        block, blocks[number] = blocks[number], blocks[number][:0].copy()
        cells[BATCH * number : BATCH * number + len(block), : block.shape[1]] = block
    return Grid(cells, np.array(lines), np.array(widths), separator)


def _within(row: list[str], most: int) -> list[str]:
    if len(row) > most and any(map(str.strip, row[most:])):
        check_size(0, len(row))
    return row[:most]
