"""Telling what separates a text file's columns. `csv.Sniffer` is misled by titles, decimal commas and uneven rows."""

import re
from collections import Counter
from itertools import pairwise

from boundary_lab.datasets.reading.layout import FOOTNOTE
from boundary_lab.datasets.reading.numbers import is_number
from boundary_lab.errors import Refusal
from boundary_lab.ml.cancellation import checkpoint

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
STRAY = re.compile("[\t;|,]")


def find_separator(text: str) -> str:
    """Of those that split most rows: one that fits a header, and then the one that leaves the rows tidiest."""
    top, rows = sample_lines(text)

    def fit(separator: str) -> tuple[bool, bool, float]:
        checkpoint()
        split = [cells for row in rows if len(cells := _cells(row, separator)) > 1]
        if 2 * len(split) <= len(rows):  # one column, or more prose than table
            return False, False, 0 if separator == " " else len(split)
        ((width, _),) = Counter(map(_width, split)).most_common(1)
        pairs = pairwise(_cells(line, separator) for line in top)
        has_header = any(_width(cells) == width and len(below) > 1 and _are_names(cells) for cells, below in pairs)
        return True, has_header, sum(map(_tidiness, split)) / len(split)

    fits = {separator: fit(separator) for separator in SEPARATORS}
    best, second, *_ = sorted(fits, key=fits.__getitem__, reverse=True)
    if fits[best] == fits[second] and fits[best][0] and best != "\t":  # tabs pass for spaces too
        cause = f"It is unclear whether {SEPARATORS[best]} or {SEPARATORS[second]} separate the columns."
        raise Refusal(f"{cause} Add a header row, or a first line such as sep={best}", "data")
    return best


def sample_lines(text: str) -> tuple[list[str], list[str]]:
    """Lines that may hold the header, and lines that are likely to be data. Quoted text is blanked."""
    lines = re.sub('"[^"]{0,2000}"', "x", text.lstrip()[:60_000]).split("\n")[:-1][:70]
    end = next((n for n in range(max(len(lines) // 2, 2), len(lines)) if FOOTNOTE.match(lines[n])), None)
    filled = [number for number, line in enumerate(lines[:end]) if line.strip()]
    body = filled[min(len(filled) // 3, 10) : len(filled) - len(filled) // 5]
    return lines[: min(body, default=0) + 3], [lines[number] for number in body]


def holds_several_numbers(cell: str) -> bool:
    words = cell.split()
    return len(words) > 1 and 2 * sum(map(is_number, words)) > len(words) and not is_number(cell)


def _cells(line: str, separator: str) -> list[str]:
    return line.split() if separator == " " else [cell.strip() for cell in line.split(separator)]


def _width(cells: list[str]) -> int:
    return max((count for count, cell in enumerate(cells, 1) if cell), default=0)


def _are_names(cells: list[str]) -> bool:
    return not any(STRAY.search(cell.replace(", ", " ")) or any(map(is_number, cell.split())) for cell in cells)


def _tidiness(cells: list[str]) -> float:
    """The wrong separator leaves the right one inside cells. Such a row counts only by its share of numbers."""
    if any(not is_number(cell) if STRAY.search(cell) else holds_several_numbers(cell) for cell in cells):
        return sum(map(is_number, cells)) / sum(map(bool, cells))
    return 1
