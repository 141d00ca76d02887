"""The cells of an Excel workbook."""

import io
import re
import unicodedata
import zipfile
from dataclasses import replace
from typing import TYPE_CHECKING

from boundary_lab.datasets.reading.cells import Grid, Rows, grid_of_rows
from boundary_lab.datasets.reading.numbers import unmistakable
from boundary_lab.datasets.table import MOST_BYTES, find_name
from boundary_lab.errors import Refusal, listed, quoted

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MOST_UNPACKED_BYTES = 6 * MOST_BYTES
# A cell with content right of column ZZ, or below row 999,999. Sheets are held whole, gaps included.
FAR_CELL = re.compile(rb"""<(?:\w+:)?c [^<>]*?\br=["'](?:[A-Z]{3,}\d+|[A-Z]+\d{7,})["'][^<>]*(?<!/)>""")


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLE))


def grid_of_workbook(content: bytes, name: str, wanted: str | None) -> Grid:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(ZIP):
            _check_unpacked_size(content, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        tried = names if wanted is None else [names[find_name(wanted, names, "sheet", f"{name} has no sheet")]]
        sheets = (book.get_sheet_by_name(title, load_merged_cells=True) for title in tried)
        tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1]
    except (Refusal, KeyboardInterrupt):
        raise
    except BaseException:  # a damaged workbook can also make the Rust reader panic, which is no Exception
        raise Refusal(f"{name} is damaged, locked with a password, or not an Excel workbook.", "data") from None
    if not tables:
        raise Refusal(f"{name} has no sheet with a table on it.", "sheet" if wanted else "data")
    sheet = _first_with_data(tables)
    others = [title for title in names if title != sheet.name]
    notes = [f"Sheet {quoted(sheet.name)} was read. The workbook also has: {listed(others)}."] if others else []
    return replace(grid_of_rows(_rows(sheet), ""), notes=notes, sheets=names)


def _first_with_data(sheets: list["CalamineSheet"]) -> "CalamineSheet":
    """A cover sheet or an export summary has few numbers, beside the sheet that it describes."""
    numbers = [
        sum(isinstance(cell, float | int) for row in sheet.to_python(nrows=50) for cell in row) for sheet in sheets
    ]
    sizes = numbers if max(numbers) else [sheet.height * sheet.width for sheet in sheets]
    return next(sheet for sheet, size in zip(sheets, sizes, strict=True) if 3 * size >= max(sizes))


def _rows(sheet: "CalamineSheet") -> Rows:
    """A cell that is merged downward gives its value to each of its rows."""
    left, continued = (sheet.start or (0, 0))[1], dict[int, list[int]]()
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for number in range(top + 1, min(bottom, sheet.total_height) + 1):
            continued.setdefault(number, []).append(column - left)
    above: list[str] = []
    for number, row in enumerate(sheet.iter_rows()):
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


def _check_unpacked_size(content: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise Refusal(f"{name} unpacks to more than the limit of {MOST_UNPACKED_BYTES >> 20} MB.", "data")
        for part in archive.infolist():
            # Reading stops at the declared size, and fails the checksum if that size was false.
            with archive.open(part) as stream:
                tail, rows = b"", 0
                while chunk := stream.read(2**20):
                    rows += chunk.count(b"</row>")
                    if FAR_CELL.search(tail + chunk) or rows > 1_000_000:
                        raise Refusal(f"{name} has cells far beyond the limits on rows and columns.", "data")
                    tail = chunk[-200:]
