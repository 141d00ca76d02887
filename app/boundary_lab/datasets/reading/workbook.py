"""The cells of an Excel workbook."""

import io
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from boundary_lab.datasets.reading.cells import Grid, Rows, grid_of_rows
from boundary_lab.datasets.reading.numbers import unmistakable
from boundary_lab.datasets.reading.xlsx import GLANCE, Package, Removed, or_damaged
from boundary_lab.datasets.table import MOST_COLUMNS, find_name
from boundary_lab.datasets.texts import paced
from boundary_lab.errors import Refusal, listed, quoted
from boundary_lab.ml.cancellation import checkpoint
from boundary_lab.settings.shared import MOST_ROWS

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLE))


def grid_of_workbook(content: bytes, name: str, wanted: str | None) -> Grid:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    content, removed = Package(content, name).made_safe() if content.startswith(ZIP) else (content, {})
    with or_damaged(name):
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    tried = names if wanted is None else [names[find_name(wanted, names, "sheet", f"{name} has no sheet")]]
    sheet = _first_with_data(book, tried, name)
    in_use = tried if sheet is None else [sheet.name]
    notes = [note for title in in_use if title in removed for note in _removal_notes(title, removed[title])]
    if sheet is None:
        raise Refusal(f"{name} has no sheet with a table on it.", "sheet" if wanted else "data")
    if others := [title for title in names if title != sheet.name]:
        notes.insert(0, f"Sheet {quoted(sheet.name)} was read. The workbook also has: {listed(others)}.")
    return replace(grid_of_rows(_rows(sheet, name), ""), notes=notes, sheets=names)


def _first_with_data(book: "CalamineWorkbook", titles: list[str], name: str) -> "CalamineSheet | None":
    """A cover sheet or an export summary has few numbers, beside the sheet that it describes."""

    def load(title: str) -> "CalamineSheet":
        checkpoint()
        with or_damaged(name):
            return book.get_sheet_by_name(title, load_merged_cells=True)

    numbers, areas, largest = dict[str, int](), dict[str, int](), None  # no other sheet is kept in memory
    for title in titles:
        sheet = load(title)
        if sheet.height > 1 and sheet.width > 1:
            top = (sheet.start or (0, 0))[0]
            glance = islice(_values(sheet, name), top, top + GLANCE)
            numbers[title] = sum(isinstance(cell, float | int) for row in glance for cell in row or ())
            areas[title] = sheet.height * sheet.width
            largest = sheet if areas[title] == max(areas.values()) else largest
    if largest is None:
        return None
    sizes = numbers if max(numbers.values()) else areas
    most = max(sizes.values())
    chosen = next(title for title, size in sizes.items() if 3 * size >= most)
    return largest if chosen == largest.name else load(chosen)


def _removal_notes(title: str, removed: Removed) -> list[str]:
    """Refuses the sheet if more than a few stray cells had to go."""
    sheet, notes = f"Sheet {quoted(title)}", []
    if removed.too_large:
        raise Refusal(f"{sheet} is beyond the limits of {MOST_ROWS:,} rows and {MOST_COLUMNS} columns.", "data")
    if 5 * removed.far > removed.size:
        raise Refusal(f"{sheet} has cells far from the rest, from {removed.first_far} on. Move or delete them.", "data")
    for count, first, fate in (
        (removed.far, removed.first_far, "lies far from the table and was left out"),
        (removed.dates, removed.first_date, "holds an impossible date and was read as a gap"),
    ):
        more = f" So were {count - 1:,} more." if count > 2 else " So was 1 more." * (count == 2)
        notes += [f"Cell {first} {fate}.{more}"] if count else []
    return notes


def _values(sheet: "CalamineSheet", name: str) -> Iterator[list[object] | None]:
    """Each row from the sheet's first, or None where it has a date or duration that Python cannot hold."""
    with or_damaged(name):
        rows = sheet.iter_rows()
    for _ in paced(range(sheet.total_height + 1), 50):
        try:
            row: list[object] | None = list(next(rows, ()))
        except KeyboardInterrupt:
            raise
        except BaseException:  # an overflow, or a panic
            row = None
        yield row


def _rows(sheet: "CalamineSheet", name: str) -> Rows:
    """A cell that is merged downward gives its value to each of its rows."""
    with or_damaged(name):
        merged = sheet.merged_cell_ranges or ()
    left, continued = (sheet.start or (0, 0))[1], dict[int, list[int]]()
    for (top, column), (bottom, _) in paced(merged, 1):
        for number in range(top + 1, min(bottom, sheet.total_height) + 1):
            continued.setdefault(number, []).append(column - left)
    above: list[str] = []
    for number, row in enumerate(_values(sheet, name)):
        if row is None:
            cause = f"Row {number + 1} of sheet {quoted(sheet.name)} has an impossible date or duration."
            raise Refusal(f"{cause} Clear that cell, or format it as a number.", "data")
        cells = [_spelled(cell) for cell in row]
        for column in continued.get(number, ()):
            if 0 <= column < min(len(cells), len(above)):
                cells[column] = above[column]
        yield number + 1, cells
        above = cells


def _spelled(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return unmistakable(cell) if isinstance(cell, float) else unicodedata.normalize("NFC", str(cell))
