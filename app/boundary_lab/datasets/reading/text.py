"""The cells of a text file."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from boundary_lab.datasets.reading.cells import Grid, Rows, grid_of_rows
from boundary_lab.datasets.reading.numbers import is_number
from boundary_lab.datasets.table import check_size
from boundary_lab.errors import Refusal

ENCODINGS = ["utf_16", "utf_8", "cp1252"]
MOST_LINES = 2**21  # a spreadsheet can save a million empty rows
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
INVISIBLE = re.compile("[\0\x1a\u200b\ufeff]")
RULED_LINE = re.compile(r"^(?:[ |:+]*[-=]{3}[-= |:+]*|```\w*)$", re.MULTILINE)
# The last line of an opening comment may be the header, as NumPy writes it.
OPENING_COMMENTS = re.compile(r"\A((?:[#%].*\n)*)[#%] (?! *[,;|])")


def grid_of_text(content: bytes, name: str) -> Grid:
    from charset_normalizer import from_bytes

    readings = from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0)
    # Its own ranking goes by how much the text looks like prose, and can put cp1252 above valid UTF-8.
    decoded = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    if decoded is None or re.search("[\1-\7\x0e-\x19]", str(decoded)[:4000]):
        raise Refusal(f"{name} is neither a text table nor an Excel workbook. Save it as CSV UTF-8.", "data")
    guessed = decoded.encoding == "cp1252" and not content.isascii()
    notes = ["It was read as Western Windows text. If names look garbled, save it as CSV UTF-8."] * guessed

    text = _tidied(str(decoded))
    if declared := SEPARATOR_LINE.match(text):
        separator, text = declared[1], "\n" + text[declared.end() :]
    else:
        separator = _separator(_some_rows(text))
    if separator in '"\n':
        raise Refusal("The sep= line names no usable separator.", "data")
    rows = _spaced_rows(text) if separator == " " else _split_rows(text, separator)
    return replace(
        grid_of_rows(_without_padding_tabs(rows, text) if separator == "\t" else rows, separator), notes=notes
    )


def _tidied(text: str) -> str:
    """With plain line ends, and what is not content blanked. Lines keep their numbers."""
    text = (
        unicodedata.normalize("NFC", INVISIBLE.sub("", text)).replace("\r\n", "\n").replace("\r", "\n").rstrip("\n")
        + "\n"
    )
    check_size(text.count("\n") * (text.count("\n") > MOST_LINES), 0)
    if "---" in text or "===" in text or "```" in text:
        text = RULED_LINE.sub("", text)
    return OPENING_COMMENTS.sub(lambda found: "\n" * found[1].count("\n"), text)


def _some_rows(text: str) -> list[str]:
    """Lines that are likely to be data: past any title, short of any footer, with quoted text blanked."""
    lines = [
        line for line in re.sub('"[^"]{0,2000}"', "x", text.lstrip()[:60_000]).split("\n")[:-1][:70] if line.strip()
    ]
    return lines[min(len(lines) // 3, 10) : len(lines) - len(lines) // 5]


def _separator(lines: list[str]) -> str:
    from clevercsv import Detector

    unpadded = [re.sub(r" *([,;\t|]) *", r"\1", re.sub(" +", " ", line.strip(" "))) for line in lines]
    sample = "\n".join(unpadded).replace("'", "")
    with_points = re.sub(r"(?<=\d),(?=\d)", ".", sample)
    if "," not in with_points and all(";" in line or "\t" in line for line in unpadded):
        sample = with_points  # between semicolons or tabs, these commas are part of the numbers
    dialect = Detector().detect(sample, delimiters=[",", ";", "\t", "|", " "])
    if dialect is None:
        raise Refusal("The separator between columns is unclear. Add a first line such as sep=;", "data")
    # Spaces mixed with tabs, or between numbers with decimal commas, leave several numbers in a cell.
    cells = [cell for line in unpadded for cell in line.split(dialect.delimiter or " ")]
    if len({len(line.split()) for line in unpadded}) == 1 and any(map(_holds_several_numbers, cells)):
        return " "
    return dialect.delimiter or " "


def _holds_several_numbers(cell: str) -> bool:
    return sum(map(is_number, cell.split())) > 1 and not is_number(cell)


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
    later_lines = [line.split(separator) for cell in row for line in cell.split("\n")[1:] if line]
    whole = [cells for cells in later_lines if len(cells) == width]
    ran_to_the_end = len(row) != width or row[-1].endswith("\n")
    return bool(whole) and (ran_to_the_end or any(is_number(cell) for cells in whole for cell in cells))


def _without_padding_tabs(rows: Rows, text: str) -> Rows:
    """Text lined up with extra tabs has uneven rows that all hold the same number of values."""
    if "\t\t" not in text:
        return rows
    lines = [line.split("\t") for line in text.split("\n") if "\t" in line.strip()]
    if len(set(map(len, lines))) > 1 and len({len(line) - line.count("") for line in lines}) == 1:
        return ((line, [cell for cell in row if cell]) for line, row in rows)
    return rows


def _spaced_rows(text: str) -> Rows:
    """Space-aligned columns. Where a name holds a space, it takes two to separate."""
    lines = [line.strip() for line in text.replace("\t", "  ").split("\n")]
    sample = _some_rows("\n".join(lines) + "\n")
    by_two = [re.split("  +", line) for line in sample]
    names_hold_spaces = (
        len(set(map(len, by_two))) == 1
        and len(by_two[0]) > 1
        and not any(_holds_several_numbers(cell) for row in by_two for cell in row)
    )
    ((width, _),) = Counter(map(len, by_two if names_hold_spaces else map(str.split, sample or [""]))).most_common(1)
    for number, row in _split_rows("\n".join(lines), " "):
        other = re.split("  +", lines[number - 1]) if len(row) > width else row
        yield number, other if len(other) == width or (names_hold_spaces and len(other) > 1) else row
