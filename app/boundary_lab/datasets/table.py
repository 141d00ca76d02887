"""A table as it was read or generated, before a label and features are chosen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from boundary_lab.errors import Refusal, listed, quoted
from boundary_lab.ml.arrays import Array, Floats, Ints
from boundary_lab.settings.shared import MOST_ROWS
from boundary_lab.settings.text import number, written

MOST_COLUMNS = 200
MOST_CLASSES = 20
MOST_BYTES = 50 * 2**20
LONGEST_NAME = 200

TEXT = np.dtypes.StringDType()


@dataclass(frozen=True)
class Column:
    """Numbers, text, or both: the classes of a numeric label are named as they were written."""

    name: str
    numbers: Floats | None = None  # NaN where missing
    text: Array | None = None  # "" where missing
    doubt: str = ""  # why its numbers might be misread. Such a column is refused if it is used

    @classmethod
    def of_text(cls, name: str, cells: Iterable[str]) -> Self:
        return cls(name, text=np.array(list(cells), TEXT))

    def __len__(self) -> int:
        return len(self.cells if self.numbers is None else self.numbers)

    @cached_property
    def cells(self) -> Array:
        if self.text is not None:
            return self.text
        assert self.numbers is not None
        distinct, which = np.unique(self.numbers, return_inverse=True)
        return np.array(["" if np.isnan(value) else written(value) for value in distinct.tolist()], TEXT)[which]

    @cached_property
    def values(self) -> list[str]:
        """The distinct cells, in class order."""
        return in_class_order(set(self.cells.tolist()) - {""})

    @cached_property
    def is_continuous(self) -> bool:
        return self.numbers is not None and len(np.unique(self.numbers[~np.isnan(self.numbers)])) > MOST_CLASSES

    @cached_property
    def is_row_id(self) -> bool:
        """Consecutive integers or texts, each once."""
        if self.numbers is None:
            return len(self.values) == len(self) > 2
        present = self.numbers[~np.isnan(self.numbers)]
        if len(present) < 2 or np.ptp(present) != len(present) - 1 or present[0] % 1:
            return False
        return bool((np.diff(np.sort(present)) == 1).all())

    def codes(self, values: Sequence[str]) -> Ints:
        """Each cell's position among `values`, or −1."""
        position = {value: i for i, value in enumerate(values)}
        return np.array([position.get(cell, -1) for cell in self.cells.tolist()], np.intp)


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
