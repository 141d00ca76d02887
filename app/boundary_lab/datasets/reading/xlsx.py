"""A look inside an xlsx file, to take out the cells that its reader would not survive.

The reader holds a sheet as one block, gaps included, so a far cell can cost gigabytes. It panics at a date far
before the calendar.
"""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

import numpy as np

from boundary_lab.datasets.reading.cells import WIDEST
from boundary_lab.datasets.table import MOST_BYTES, MOST_COLUMNS
from boundary_lab.errors import Refusal
from boundary_lab.ml.cancellation import checkpoint
from boundary_lab.settings.shared import MOST_ROWS

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element
    from zipfile import ZipInfo

MOST_UNPACKED_BYTES = 6 * MOST_BYTES
MOST_CELLS = 25_000_000  # of a sheet's block
FAR_COLUMNS, FAR_ROWS = 100, 10_000  # this many empty ones end a table
GLANCE = 50  # rows, by which a sheet is chosen

OPENING = rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d{1,10})["'][^<>]*(?<!/)>"""
PLACE = re.compile(OPENING)
CELL = re.compile(OPENING + rb".*?(?:</(?:\w+:)?c>|\Z)", re.DOTALL)
FAR_BELOW_ZERO = re.compile(rb"v>-(?:\d{10}|[\d.]+[eE]\+?0*[1-9]\d)")
STYLE = re.compile(rb"""\ss=["'](\d{1,9})""")
BUILT_IN_DATES = {str(number) for number in [*range(14, 23), 45, 46, 47]}


@dataclass
class Removed:
    """What was taken from one sheet."""

    size: int  # the cells that it had
    too_large: bool
    far: int = 0
    first_far: str = ""
    dates: int = 0
    first_date: str = ""


@contextmanager
def or_damaged(name: str) -> Iterator[None]:
    """For a library's calls only: it would swallow what a checkpoint raises."""
    try:
        yield
    except KeyboardInterrupt:
        raise
    except BaseException:  # a panic of the Rust reader is no Exception
        raise Refusal(f"{name} is damaged, locked with a password, or not an Excel workbook.", "data") from None


class Package:
    def __init__(self, content: bytes, name: str) -> None:
        import zipfile

        self.content, self.name = content, name
        with or_damaged(name):
            self.archive = zipfile.ZipFile(io.BytesIO(content))
        # Reading stops at the declared size, and fails the checksum if that size was false.
        if sum(part.file_size for part in self.archive.infolist()) > MOST_UNPACKED_BYTES:
            raise Refusal(f"{name} unpacks to more than the limit of {MOST_UNPACKED_BYTES >> 20} MB.", "data")

    def made_safe(self) -> tuple[bytes, dict[str, Removed]]:
        """The workbook without such cells, and what was removed, by sheet."""
        import zipfile

        unsafe = {part: found for part in self.archive.infolist() if (found := self._survey(part))}
        if not unsafe:
            return self.content, {}
        saved, dates = io.BytesIO(), self._date_styles()
        with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
            for part in {part.filename: part for part in self.archive.infolist()}.values():
                with copy.open(part.filename, "w") as stream:
                    for xml in self._stretches(part):
                        stream.write(_without_cells(xml, *unsafe[part], dates) if part in unsafe else xml)
        sheets = self._sheet_names()
        return saved.getvalue(), {sheets.get(_stem(part.filename), ""): found[0] for part, found in unsafe.items()}

    def _survey(self, part: "ZipInfo") -> tuple[Removed, int, int] | None:
        """For a sheet that may have cells to remove: an empty record of them, and the last column and row to keep."""
        columns, rows, size, row_tags, suspect = set[int](), set[int](), 0, 0, False
        for xml in self._stretches(part):
            places = PLACE.findall(xml)
            columns.update(map(_column_number, {letters for letters, _ in places}))
            rows.update(map(int, {digits for _, digits in places}))
            size, row_tags = size + len(places), row_tags + xml.count(b"</row>")
            suspect = suspect or bool(FAR_BELOW_ZERO.search(xml))
            if max(row_tags, len(rows), len(columns)) > 2**20:
                raise Refusal(f"{self.name} has a sheet with more rows or columns than Excel allows.", "data")
        if not size:
            return None
        (left, right), (top, bottom) = _span(columns, FAR_COLUMNS), _span(rows, FAR_ROWS)
        too_large = (
            right - left >= WIDEST
            or sum(row <= bottom for row in rows) > 2 * MOST_ROWS
            or (right - left + 1) * (bottom - top + 1) > MOST_CELLS
        )
        if too_large:
            right, bottom = min(right, left + MOST_COLUMNS - 1), min(bottom, top + GLANCE)
        return (
            (Removed(size, too_large), right, bottom)
            if suspect or (right, bottom) != (max(columns), max(rows))
            else None
        )

    def _stretches(self, part: "ZipInfo") -> Iterator[bytes]:
        """A part, cut where a cell begins."""
        with or_damaged(self.name):
            stream = self.archive.open(part)
        rest = b""
        while True:
            checkpoint()
            with or_damaged(self.name):
                more = stream.read(2**18)
            xml = rest + more
            if not more:
                yield xml
                return
            last_cell = max(xml.rfind(b"<c "), xml.rfind(b"<", 0, max(xml.rfind(b":c "), 0)))
            cut = next((cut for cut in (last_cell, xml.rfind(b"<")) if cut > 0), len(xml))
            yield xml[:cut]
            rest = xml[cut:]

    def _elements(self, part: str, path: str) -> list["Element"]:
        from xml.etree import ElementTree

        found = [name for name in self.archive.namelist() if _stem(name) == part]
        with or_damaged(self.name):
            return ElementTree.fromstring(self.archive.read(found[0])).findall(path) if found else []

    def _sheet_names(self) -> dict[str, str]:
        """By the name of the sheet's part."""
        links = {link.get("Id"): link.get("Target", "") for link in self._elements("workbook.xml.rels", "*")}
        return {
            _stem(links.get(value, "")): sheet.get("name", "")
            for sheet in self._elements("workbook.xml", "{*}sheets/*")
            for key, value in sheet.items()
            if key.endswith("}id")
        }

    def _date_styles(self) -> set[int]:
        is_date = dict.fromkeys(BUILT_IN_DATES, True)
        for form in self._elements("styles.xml", "{*}numFmts/*"):
            code = re.sub(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\[\]]*\]', "", form.get("formatCode", "").lower())
            is_date[form.get("numFmtId", "")] = bool(re.search("[dmyhs]", code))
        styles = self._elements("styles.xml", "{*}cellXfs/*")
        return {number for number, style in enumerate(styles) if is_date.get(style.get("numFmtId", ""))}


def _without_cells(xml: bytes, removed: Removed, right: int, bottom: int, date_styles: set[int]) -> bytes:
    def kept(cell: re.Match[bytes]) -> bytes:
        if _column_number(cell[1]) > right or int(cell[2]) > bottom:
            removed.far += 1
            removed.first_far = removed.first_far or (cell[1] + cell[2]).decode()
        elif FAR_BELOW_ZERO.search(cell[0]) and (style := STYLE.search(cell[0])) and int(style[1]) in date_styles:
            removed.dates += 1
            removed.first_date = removed.first_date or (cell[1] + cell[2]).decode()
        else:
            return cell[0]
        return b""

    return CELL.sub(kept, xml)


def _span(filled: set[int], gap: int) -> tuple[int, int]:
    """The first of the filled rows or columns, and the last before a wide gap."""
    ordered = np.array(sorted(filled))
    return int(ordered[0]), int(ordered[np.append(np.diff(ordered) > gap, True).argmax()])


@lru_cache(maxsize=1024)
def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[:-8:-1]))


def _stem(path: str) -> str:
    return PurePosixPath(path.replace("\\", "/")).name.lower()
