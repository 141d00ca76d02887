"""From the bytes of a text file or a workbook to a grid of trimmed cells."""

import csv
import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from boundary_lab.datasets.reading.numbers import unmistakable
from boundary_lab.datasets.table import MOST_BYTES, MOST_COLUMNS, TEXT, check_size, find_name
from boundary_lab.errors import Refusal, listed, quoted
from boundary_lab.ml.arrays import Array, Ints
from boundary_lab.ml.effort import checkpoint

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
ENCODINGS = ["utf_16", "utf_8", "cp1252"]
SPARE_ROWS = 100  # for titles and footers, on top of the limit on data rows
SPARE_COLUMNS = MOST_COLUMNS  # for empty ones
MOST_UNPACKED_BYTES = 6 * MOST_BYTES
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
INVISIBLE = re.compile("[\0\x1a\u200b\ufeff]")
RULED_LINE = re.compile(r"^(?:[ |:+]*[-=]{3}[-= |:+]*|```\w*)$", re.MULTILINE)
# A cell with content right of column ZZ, or below row 999,999. Sheets are held whole, gaps included.
FAR_CELL = re.compile(rb"""<(?:\w+:)?c [^<>]*?\br=["'](?:[A-Z]{3,}\d+|[A-Z]+\d{7,})["'][^<>]*(?<!/)>""")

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


def grid_of_bytes(content: bytes, name: str, sheet: str | None) -> Grid:
    if content.startswith((ZIP, OLE)):
        return _grid_of_workbook(content, name, sheet)
    from charset_normalizer import from_bytes

    readings = from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0)
    # Its own ranking goes by how much the text looks like prose, and can put cp1252 above valid UTF-8.
    decoded = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    if decoded is None or re.search("[\1-\7\x0e-\x19]", str(decoded)[:4000]):
        raise Refusal(f"{name} is neither a text table nor an Excel workbook. Save it as CSV UTF-8.", "data")
    guessed = decoded.encoding == "cp1252" and not content.isascii()
    notes = ["It was read as Western Windows text. If names look garbled, save it as CSV UTF-8."] * guessed
    return replace(grid_of_text(str(decoded)), notes=notes)


def grid_of_text(text: str) -> Grid:
    text = unicodedata.normalize("NFC", INVISIBLE.sub("", text)).replace("\r\n", "\n").replace("\r", "\n")
    if "---" in text or "===" in text or "```" in text:
        text = RULED_LINE.sub("", text)
    if declared := SEPARATOR_LINE.match(text):
        separator, text = declared[1], "\n" + text[declared.end() :]
    else:
        separator = _separator(text)
    if separator in '"\n':
        raise Refusal("The sep= line names no usable separator.", "data")
    return grid_of_rows(_spaced_rows(text) if separator == " " else _split_rows(text, separator), separator)


def grid_of_rows(rows: Rows, separator: str) -> Grid:
    """Gathers rows a few at a time, so that a table past a limit is refused before it is all in memory."""
    filled = ((line, row) for line, row in rows if any(map(str.strip, row)))
    blocks: list[Array] = []
    lines: list[int] = []
    widths: list[int] = []
    most = MOST_COLUMNS + SPARE_COLUMNS
    while batch := [(line, _within(row, most)) for line, row in islice(filled, 2000)]:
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
        cells[2000 * number : 2000 * number + len(block), : block.shape[1]] = block
    return Grid(cells, np.array(lines), np.array(widths), separator)


def _within(row: list[str], most: int) -> list[str]:
    if len(row) > most and any(map(str.strip, row[most:])):
        check_size(0, len(row))
    return row[:most]


def _separator(text: str) -> str:
    from clevercsv import Detector

    lines = [line for line in text.lstrip()[:40_000].split("\n")[:60] if line.strip()]
    # Padding says nothing about the separator, and nor does quoted text.
    sample = re.sub(r" *([,;\t|]) *", r"\1", "\n".join(" ".join(filter(None, line.split(" "))) for line in lines))
    dialect = Detector().detect(re.sub('"[^"\n]*"', "x", sample), delimiters=[",", ";", "\t", "|", " "])
    if dialect is None:
        raise Refusal("The separator between columns is unclear. Add a first line such as sep=;", "data")
    return dialect.delimiter or " "


def _split_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line, width = 1, 2
    try:
        for row in reader:
            if reader.line_num > line and _swallowed_a_row(row, separator, width):
                raise csv.Error
            yield line, row
            line, width = reader.line_num + 1, max(len(row), 2)
    except csv.Error:
        raise Refusal(f'Row {line} has a quotation mark (") that is never closed, or a huge cell.', "data") from None


def _swallowed_a_row(row: list[str], separator: str, width: int) -> bool:
    """A cell may span lines, but not lines that are whole rows of the table."""
    later_lines = [line for cell in row for line in cell.split("\n")[1:] if line]
    rows_inside = sum(line.count(separator) == width - 1 for line in later_lines)
    return rows_inside > (0 if len(row) != width or row[-1].endswith("\n") else 1)


def _spaced_rows(text: str) -> Rows:
    """Space-aligned columns. Where names hold single spaces, it takes two to separate."""
    text = "\n".join(line.strip() for line in text.replace("\t", "  ").split("\n"))
    sample = [line for line in text[:40_000].split("\n")[:60] if line]
    by_two = Counter(len(re.split("  +", line)) for line in sample).most_common(1)
    by_one = Counter(len(line.split()) for line in sample).most_common(1)
    if by_two and by_two[0][0] > 1 and by_two[0][1] > by_one[0][1]:
        return _split_rows(re.sub("  +", "\t", text), "\t")
    return _split_rows(text, " ")


def _grid_of_workbook(content: bytes, name: str, wanted: str | None) -> Grid:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(ZIP):
            _check_unpacked_size(content, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        tried = names if wanted is None else [names[find_name(wanted, names, "sheet", f"{name} has no sheet")]]
        sheets = (book.get_sheet_by_name(title, load_merged_cells=False) for title in tried)
        sheet = next((one for one in sheets if one.height > 1 and one.width > 1), None)
    except (Refusal, KeyboardInterrupt):
        raise
    except BaseException:  # a damaged workbook can also make the Rust reader panic, which is no Exception
        raise Refusal(f"{name} is damaged, locked with a password, or not an Excel workbook.", "data") from None
    if sheet is None:
        raise Refusal(f"{name} has no sheet with a table on it.", "sheet" if wanted else "data")
    rows = enumerate(([_spelled(cell) for cell in row] for row in sheet.iter_rows()), 1)
    others = [title for title in names if title != sheet.name]
    notes = [f"Sheet {quoted(sheet.name)} was read. The workbook also has: {listed(others)}."] if others else []
    return replace(grid_of_rows(rows, ""), notes=notes, sheets=names)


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
