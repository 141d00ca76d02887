"""The cells of a text file."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from boundary_lab.datasets.reading.cells import Grid, Rows, grid_of_rows
from boundary_lab.datasets.reading.numbers import is_number
from boundary_lab.datasets.reading.separator import find_separator, holds_several_numbers, sample_lines
from boundary_lab.datasets.table import MOST_COLUMNS, ROLE, ROLES, check_size
from boundary_lab.datasets.texts import paced
from boundary_lab.errors import Refusal
from boundary_lab.ml.cancellation import checkpoint

ENCODINGS = ["utf_16", "utf_8", "cp1252"]
MOST_LINES = 2**21  # a spreadsheet can save a million empty rows
LONGEST_LINE = 1_000_000
STRETCH = 2**18  # characters that are decoded at a time
SAVED_CSV = re.compile(rf"{ROLE.pattern},.*\n({'|'.join(ROLES)}),")
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
INVISIBLE = re.compile("[\0\x1a\u200b\ufeff]")
RULED_LINE = re.compile(r"^(?:[ |:+]*[-=]{3}[-= |:+]*|```\w*)$", re.MULTILINE)
# The last line of an opening comment may be the header, as NumPy writes it.
OPENING_COMMENTS = re.compile(r"\A((?:[#%].*\n)*)[#%] (?! *[,;|])")


@dataclass(frozen=True)
class Lines:
    """A file's lines, decoded as they are asked for: the whole text could take four times the file's size."""

    content: bytes
    encoding: str

    def stretches(self) -> Iterator[str]:
        """Whole lines with plain line ends, and what is not content blanked. Lines keep their numbers."""
        file = io.TextIOWrapper(io.BytesIO(self.content), self.encoding, newline="")
        count, after_return = 0, False
        while text := file.read(STRETCH):
            checkpoint()
            rest = file.readline(LONGEST_LINE)
            text = unicodedata.normalize("NFC", INVISIBLE.sub("", text + rest)).removeprefix("\n" * after_return)
            after_return = text.endswith("\r")
            text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n") + "\n"
            if "---" in text or "===" in text or "```" in text:
                text = RULED_LINE.sub("", text)
            if not count:
                text = OPENING_COMMENTS.sub(lambda found: "\n" * found[1].count("\n"), text)
            count += text.count("\n")
            check_size(count * (count > MOST_LINES), 0)
            if len(rest) == LONGEST_LINE:
                cure = f"Each row needs a line of its own, with at most {MOST_COLUMNS} columns."
                raise Refusal(f"Line {count} is over {LONGEST_LINE:,} characters long. {cure}", "data")
            yield text

    def __iter__(self) -> Iterator[str]:
        lines = chain.from_iterable(map(io.StringIO, self.stretches()))
        first = next(lines, "\n")
        return chain(["\n" if SEPARATOR_LINE.match(first) else first], lines)


def grid_of_text(content: bytes, name: str) -> Grid:
    lines = Lines(content, _encoding(content, name))
    guessed = lines.encoding == "cp1252" and not content.isascii()
    notes = ["It was read as Western Windows text. If names look garbled, save it as CSV UTF-8."] * guessed

    top = next(filter(str.strip, lines.stretches()), "")
    if declared := SEPARATOR_LINE.match(top):
        separator, top = declared[1], top[declared.end() :]
    else:
        separator = "," if SAVED_CSV.match(top) else find_separator(top)
    if separator in '"\n':
        raise Refusal("The sep= line names no usable separator.", "data")
    rows = _spaced_rows(lines, top) if separator == " " else _split_rows(lines, separator)
    return replace(
        grid_of_rows(_without_padding_tabs(rows, lines) if separator == "\t" else rows, separator), notes=notes
    )


def _encoding(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    readings = from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0)
    # Its own ranking goes by how much the text looks like prose, and can put cp1252 above valid UTF-8.
    encoding = min((reading.encoding for reading in readings), key=ENCODINGS.index, default=None)
    if encoding is None or re.search("[\1-\7\x0e-\x19]", content[:4000].decode(encoding, "ignore")):
        raise Refusal(f"{name} is neither a text table nor an Excel workbook. Save it as CSV UTF-8.", "data")
    return encoding


def _split_rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, width = 1, 2
    try:
        for row in reader:
            if reader.line_num > line and _swallowed_a_row(row, separator, width):
                raise csv.Error
            yield line, row
            line, width = reader.line_num + 1, max(len(row), 2)
    except csv.Error:
        huge = f"a cell of over {csv.field_size_limit():,} characters"
        cause = 'a quotation mark (") that is never closed' if reader.line_num > line else huge
        raise Refusal(f"Row {line} has {cause}.", "data") from None


def _swallowed_a_row(row: list[str], separator: str, width: int) -> bool:
    """A cell may span lines, but not lines that are whole rows of the table."""
    later_lines = [line.split(separator) for cell in row for line in cell.split("\n")[1:] if line]
    whole = [cells for cells in later_lines if len(cells) == width]
    ran_to_the_end = len(row) != width or row[-1].endswith("\n")
    return bool(whole) and (ran_to_the_end or any(is_number(cell) for cells in whole for cell in cells))


def _without_padding_tabs(rows: Rows, lines: Lines) -> Rows:
    """Text lined up with extra tabs has uneven rows that all hold the same number of values."""
    if not any("\t\t" in text for text in lines.stretches()):
        return rows
    widths, counts = set(), set()
    for cells in (line[:-1].split("\t") for line in paced(lines) if "\t" in line.strip()):
        widths.add(len(cells))
        counts.add(len(cells) - cells.count(""))
        if len(counts) > 1:
            return rows
    return ((line, [cell for cell in row if cell]) for line, row in rows) if len(widths) > 1 else rows


def _spaced_rows(lines: Lines, top: str) -> Rows:
    """Space-aligned columns. Where a name holds a space, it takes two to separate."""
    pending: list[str] = []  # the lines of the row that is being read

    def trimmed(line: str) -> str:
        return line.replace("\t", "  ").strip() + "\n"

    def noted(line: str) -> str:
        pending.append(trimmed(line))
        return pending[-1]

    _, sample = sample_lines("".join(map(trimmed, top.split("\n"))))
    by_two = [re.split("  +", line) for line in sample]
    names_hold_spaces = (
        len(set(map(len, by_two))) == 1
        and len(by_two[0]) > 1
        and not any(holds_several_numbers(cell) for row in by_two for cell in row)
    )
    ((width, _),) = Counter(map(len, by_two if names_hold_spaces else map(str.split, sample or [""]))).most_common(1)
    for number, row in _split_rows(map(noted, lines), " "):
        other = re.split("  +", pending[0][:-1]) if len(row) > width else row
        pending.clear()
        yield number, other if len(other) == width or (names_hold_spaces and len(other) > 1) else row
