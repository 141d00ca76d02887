"""A table as it was read or generated, before a label and features are chosen."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np

from boundary_lab.datasets.texts import Texts, paced
from boundary_lab.errors import Refusal, listed, quoted
from boundary_lab.ml.arrays import Bools, Floats, Ints
from boundary_lab.settings.shared import MOST_ROWS
from boundary_lab.settings.text import number, written

MOST_COLUMNS = 200
MOST_CLASSES = 20
MOST_BYTES = 50 * 2**20
LONGEST_NAME = 200

ROLE = re.compile(
    r"role( \(\d+\))?", re.IGNORECASE
)  # the count is there when the table has another column of that name
ROLES = ("train", "validation")


@dataclass(frozen=True)
class Column:
    """Numbers, text, or both: the classes of a numeric label are named as they were written."""

    name: str
    numbers: Floats | None = None  # NaN where missing
    text: Texts | None = None  # "" where missing. A continuous column has none
    doubt: str = ""  # why its numbers might be misread. Such a column is refused if it is used
    withheld: Sequence[int] = ()  # rows whose value was not shared. They are no gaps, but cannot be used

    @classmethod
    def of_text(cls, name: str, cells: Iterable[str]) -> Self:
        return cls(name, text=Texts(cells))

    def __len__(self) -> int:
        return len(self.cells if self.numbers is None else self.numbers)

    # Nothing that grows with the rows is cached, so that `nbytes` stays true.
    @property
    def cells(self) -> Texts:
        if self.text is not None:
            return self.text
        assert self.numbers is not None
        distinct, which = np.unique(self.numbers, return_inverse=True)
        spellings = ["" if value != value else written(value) for value in paced(distinct.tolist())]
        return Texts(np.array(spellings, object)[which].tolist())

    @property
    def values(self) -> list[str]:
        """The distinct cells, in class order."""
        return in_class_order(set(self.cells) - {""})

    @cached_property
    def n_values(self) -> int:
        return len(set(self.cells) - {""})

    @cached_property
    def n_missing(self) -> int:
        missing = np.isnan(self.numbers) if self.numbers is not None else self.codes([""]) == 0
        return int(np.delete(missing, list(self.withheld)).sum())

    @property
    def nbytes(self) -> int:
        arrays = sum(part.nbytes for part in (self.numbers, self.text) if part is not None)
        return arrays + 40 * len(self.withheld) + 4096  # the last is for its name and Python's own objects

    @cached_property
    def is_continuous(self) -> bool:
        if self.numbers is None:
            return False
        if self.withheld:  # too few values may be left to tell by
            return self.text is None
        present = self.numbers[~np.isnan(self.numbers)]
        return any(len(np.unique(part)) > MOST_CLASSES for part in (present[:200], present))

    @property
    def _roles(self) -> dict[str, str | None]:
        """The role that each spelling stands for."""
        plain = {cell: unicodedata.normalize("NFKC", cell).lower() for cell in set(self.cells)}
        return {cell: role if role in ROLES else None for cell, role in plain.items()}

    @property
    def is_validation(self) -> Bools:
        return self.codes([cell for cell, role in self._roles.items() if role == "validation"]) >= 0

    @property
    def stray_role(self) -> str | None:
        """In a column that is nearly one of roles, a cell that is none."""
        roles = self._roles if ROLE.fullmatch(self.name) and self.numbers is None else {}
        return min((cell for cell, role in roles.items() if not role), default=None) if any(roles.values()) else None

    @cached_property
    def holds_roles(self) -> bool:
        return bool(ROLE.fullmatch(self.name)) and self.numbers is None and None not in self._roles.values()

    @cached_property
    def is_row_id(self) -> bool:
        """Consecutive integers or texts, each once."""
        if self.numbers is None:
            return self.n_values == len(self) > 2
        present = self.numbers[~np.isnan(self.numbers)]
        if len(present) < 2 or np.ptp(present) != len(present) - 1 or present[0] % 1:
            return False
        return bool((np.diff(np.sort(present)) == 1).all())

    def codes(self, values: Sequence[str]) -> Ints:
        """Each cell's position among `values`, or −1."""
        position = {value: i for i, value in enumerate(values)}
        return np.fromiter(map(position.get, self.cells, repeat(-1)), np.intp, len(self))

    def holds(self, cell: str) -> bool:
        if self.text is not None:
            return cell in self.text
        try:
            return bool(np.any(self.numbers == number(cell.replace(",", "."))))
        except ValueError:
            return False


@dataclass(frozen=True)
class Table:
    name: str
    columns: Sequence[Column]
    notes: Sequence[str] = ()  # how it was read
    sheets: Sequence[str] = ()
    has_decimal_commas: bool = False

    def __post_init__(self) -> None:
        check_size(len(self), len(self.columns))

    def __len__(self) -> int:
        return len(self.columns[0])

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def nbytes(self) -> int:
        words = [self.name, *self.notes, *self.sheets]
        return sum(column.nbytes for column in self.columns) + sum(sys.getsizeof(text) + 8 for text in words)

    def column(self, name: str, setting: str | None = None) -> Column:
        return self.columns[find_name(name, self.names, setting, f"{self.name} has no column")]


def find_name(name: str, names: list[str], setting: str | None, lack: str) -> int:
    """The position of a name. Letter case, and spaces for underscores, count only where they must."""
    if name in names:
        return names.index(name)
    alike = [i for i, other in enumerate(names) if _loosely(other) == _loosely(name)]
    if len(alike) == 1:
        return alike[0]
    prefix = f"{setting}: " if setting else ""
    raise Refusal(f"{prefix}{lack} {quoted(name)}. There are: {listed(names)}.", setting)


def check_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise Refusal(f"The table has more rows than the limit of {MOST_ROWS:,}.", "data")
    if columns > MOST_COLUMNS:
        raise Refusal(f"The table has more columns than the limit of {MOST_COLUMNS}.", "data")


def check_bytes(size: int, name: str) -> None:
    if size > MOST_BYTES:
        raise Refusal(f"{name} is larger than the limit of {MOST_BYTES >> 20} MB.", "data")


def in_class_order(names: Iterable[str]) -> list[str]:
    """Numeric if every name is a number, and else alphabetical."""
    ordered = sorted(names, key=lambda name: (name.casefold(), name))
    try:
        return sorted(ordered, key=lambda name: number(name.replace(",", ".")))
    except ValueError:
        return ordered


def distinct_names(names: Iterable[str]) -> list[str]:
    """Unnamed columns become c1, c2, … by position, and a repeated name gets a count."""
    taken: list[str] = []
    for position, given in enumerate(names, 1):
        name = base = " ".join(given.split())[:LONGEST_NAME] or f"c{position}"
        copies = 1
        while name in taken:
            copies += 1
            name = f"{base} ({copies})"
        taken.append(name)
    return taken


def _loosely(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())
