"""Numbers as people write them: decimal commas, thousands separators, units, gaps and slips."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal, TypeVar

import numpy as np

from boundary_lab.datasets.table import Column
from boundary_lab.datasets.texts import END, Texts, paced
from boundary_lab.errors import quoted
from boundary_lab.ml.arrays import Bools, Floats, Ints
from boundary_lab.settings.text import LARGEST_NUMBER, written

T = TypeVar("T")
Mark = Literal[".", ","]

MISSING = {"", "?", "na", "n/a", "nan", "null", "inf", "-inf", "+inf", "infinity", "-infinity", "<na>"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", "#nv"}
# Stand-ins for a number, however many there are. In a label they are still classes.
FILLERS = {"-", "--", "–", "—", ".", "..", "*", "none", "missing", "unknown", "n.a.", "n.d.", "nd"}

NUMBER = re.compile(
    r"(?P<open>\()?(?P<sign>[-+]?)(?P<currency>[$€£¥₹]?) ?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?P<power>[eE][-+]?\d+)?"
    r" ?(?P<unit>[%$€£¥₹]|°?[^\W\d_]{1,4}|°)?(?(open)\))"
)
PLAIN_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]*)?")
EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # 1,234: a thousand and more, or one and a bit
WITH_MARK: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|(?:[,' ]\d{3})+))(?:\.\d*)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d*)?"),
}
MULTIPLES = ("%", "k", "K", "M", "B", "bn", "Mio")
SAMPLE = 200
LONGEST = 60  # characters in a number


@dataclass(frozen=True)
class Spelling:
    """What is known about a file's way of writing numbers."""

    separator: str
    forced: Mark | None
    seen: frozenset[Mark]  # the decimal marks of numbers that can be read only one way


def unmistakable(value: float) -> str:
    """Writes a number that is already a number, so that 1.234 cannot be taken for a thousand and more."""
    text = written(value)
    return text + "0" * bool(EITHER_WAY.fullmatch(text.lstrip("-")))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_number(cell: str) -> bool:
    """Whether a cell can be read as a number with no word attached."""
    if len(cell) <= LONGEST and PLAIN_NUMBER.fullmatch(cell):  # most are, and this is many times quicker
        return True
    found = _match(cell)
    return found is not None and not (found["unit"] or "").isalpha()


def mostly_numbers(cells: list[str]) -> bool:
    sample = [cell for cell in _sample(list(filter(None, cells))) if cell.lower() not in MISSING | FILLERS]
    return 2 * sum(is_number(cell) or _match(cell) is not None for cell in sample) > len(sample)


def marks_in(cells: list[str], separator: str) -> set[Mark]:
    """The decimal marks that a column's numbers leave no doubt about."""
    if not any(map("".join(cells).__contains__, ",.")):
        return set()
    marked = (cell for cell in chain(_sample(cells), cells) if "," in cell or "." in cell)
    digits = [found["digits"] for cell in islice(marked, SAMPLE) if (found := _match(cell))]
    return {mark for text in digits if (mark := _own_mark(text, separator))}


def read_column(name: str, cells: list[str], lines: Ints, spelling: Spelling) -> tuple[Column, list[str]]:
    """A column that is mostly numbers, with notes on whatever needed a decision."""
    mark, doubt, notes = _choose_mark(name, cells, lines, spelling)
    numbers = _plain_numbers(cells, mark, spelling.separator)
    if numbers is not None:
        return _column(name, numbers, cells, np.isnan(numbers), doubt, spelling), notes
    matches = {cell: _match(cell) for cell in paced(dict.fromkeys(cells))}
    units = Counter(_unit(found) for cell in paced(cells) if (found := matches[cell]))
    unit = units.most_common(1)[0][0] if units else ""
    value = {cell: _value(found, unit, mark, spelling.separator) for cell, found in paced(matches.items())}
    numbers = np.array([value[cell] for cell in paced(cells)])
    missing = _among(cells, MISSING)
    odd = np.isnan(numbers) & ~missing
    slips, good = np.flatnonzero(odd & ~_among(cells, FILLERS)), int(np.isfinite(numbers).sum())
    shown = slips if len(slips) else np.flatnonzero(odd)
    where = ", ".join(f"row {lines[row]} has {quoted(cells[row])}" for row in shown[:3])
    where += f", and so on for {len(shown)} rows" if len(shown) > 3 else ""
    if len(slips) > max(1, good // 10) or good < max(1, 2 * len(slips)):
        return Column.of_text(name, cells), [f"{name} was read as text, not numbers: {where}."] if where else []
    notes += [f"In {name}, {where}: that is not a number."] if where else []
    notes += [f"{name} was read without its {quoted(unit)}."] if unit else []
    spaced = next((cell for cell, found in matches.items() if found and " " in found["digits"]), None)
    notes += [f"In {name}, the space in {spaced} was read as a thousands separator."] if spaced else []
    return _column(name, numbers, cells, missing, doubt, spelling), notes


def _column(name: str, numbers: Floats, cells: list[str], missing: Bools, doubt: str, spelling: Spelling) -> Column:
    column = Column(name, numbers, None, doubt)
    if column.is_continuous:
        return column
    for row in np.flatnonzero(missing).tolist():
        cells[row] = ""
    if spelling.separator == "":  # classes must not show what `unmistakable` added
        plain = {cell: re.sub(r"(?<=\.\d{3})0$", "", cell) for cell in set(cells)}
        cells = [plain[cell] for cell in cells]
    return Column(name, numbers, Texts(cells), doubt)


def _choose_mark(name: str, cells: list[str], lines: Ints, spelling: Spelling) -> tuple[Mark, str, list[str]]:
    """The decimal mark for the numbers that could be read either way: by the column, then by the file."""
    if spelling.forced:
        return spelling.forced, "", []
    own = marks_in(cells, spelling.separator)
    if len(own) == 1 and (own == {"."} or "." not in "".join(cells)):
        return own.pop(), "", []
    grouped = [row for row, cell in enumerate(cells) if "," in cell or "." in cell]
    unclear = {
        row: found["digits"]
        for row in _sample(grouped)
        if (found := _match(cells[row])) and EITHER_WAY.fullmatch(found["digits"])
        if not _own_mark(found["digits"], spelling.separator)
    }
    if not unclear:
        return ".", "", []
    row, digits = next(iter(unclear.items()))
    signs = {text[-4] for text in unclear.values()}
    known = own or set(spelling.seen)
    if len(known) == 1 and len(signs) == 1:
        mark = known.pop()
        return (mark, "", [] if mark in signs else [f"In {name}, {digits} was read as {digits[:-4]}{digits[-3:]}."])
    if signs == {","} and spelling.separator == "," and not known:
        return ".", "", [f"In {name}, {digits} was read as {digits[:-4]}{digits[-3:]}."]
    if signs == {"."} and "," not in known and not (spelling.separator in (";", "\t") and _like_thousands(cells)):
        return ".", "", [f"In {name}, {digits} was read as a decimal."] if spelling.separator == ";" else []
    cause = f"In {name}, row {lines[row]} has {digits}, which is ambiguous: a decimal, or thousands?"
    message = f"{cause} Name the file's decimal mark with decimal=point or decimal=comma."
    return ".", message, [message]


def _like_thousands(cells: list[str]) -> bool:
    sample = [cell for cell in _sample(cells) if is_number(cell)]
    hundreds = any(len(cell) == 3 and cell.isdigit() for cell in sample)
    return hundreds or all(cell.endswith("0") for cell in sample if "." in cell)


def _plain_numbers(cells: list[str], mark: Mark, separator: str) -> Floats | None:
    """The quick way, for a column that needs no more than its decimal mark changed."""
    joined = END.join(cells)  # one long string is searched and replaced far faster than many short ones
    if "_" in joined or (mark == "," and "." in joined):
        return None
    spellings = joined.replace(",", ".").split(END) if mark == "," or separator == ";" else cells
    try:
        numbers = np.array([np.nan if cell in ("", "?", "NA") else float(cell) for cell in spellings])
    except ValueError:
        return None
    numbers[np.isinf(numbers)] = np.nan
    return None if (np.abs(numbers) > LARGEST_NUMBER).any() or np.isnan(numbers).all() else numbers + 0.0


def _match(cell: str) -> re.Match[str] | None:
    if len(cell) > LONGEST:
        return None
    found = NUMBER.fullmatch(unicodedata.normalize("NFKC", cell).translate({0x2212: "-", 0x2013: "-", 0x2019: "'"}))
    return found if found and any(form.fullmatch(found["digits"]) for form in WITH_MARK.values()) else None


def _own_mark(digits: str, separator: str) -> Mark | None:
    """The decimal mark, if the number can be read only one way."""
    if separator == ";" and digits.count(",") == 1 and "." not in digits:
        return ","
    fits = [mark for mark, form in WITH_MARK.items() if form.fullmatch(digits)]
    return fits[0] if len(fits) == 1 else None


def _unit(found: re.Match[str]) -> str:
    return found["currency"] + (found["unit"] or "")


def _value(found: re.Match[str] | None, unit: str, mark: Mark, separator: str) -> float:
    # A bare number among percentages could be either 0.5% or 50%, and likewise among thousands.
    if found is None or (_unit(found) != unit and (_unit(found) or unit.endswith(MULTIPLES))):
        return np.nan
    mark = _own_mark(found["digits"], separator) or mark
    digits = re.sub(rf"[^\d{mark}]", "", found["digits"]).replace(",", ".")
    value = float(digits + (found["power"] or ""))
    negative = found["open"] or found["late_sign"] or found["sign"] == "-"
    return np.nan if value > LARGEST_NUMBER else 0.0 - value if negative else value


def _among(spellings: list[str], words: set[str]) -> Bools:
    hits = {cell for cell in paced(set(spellings)) if cell.lower() in words}
    return np.array([cell in hits for cell in spellings])


def _sample(items: list[T]) -> list[T]:
    return items[:: max(1, len(items) // SAMPLE)]
