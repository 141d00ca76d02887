"""A column of strings in about the space that they take in a file."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

import numpy as np

from boundary_lab.ml.arrays import Bools
from boundary_lab.ml.cancellation import checked, checkpoint

T = TypeVar("T")

END = "\0"
STRETCH = 2**16  # bytes that are unpacked at a time


def paced(items: Iterable[T], step: int = 2_000) -> Iterator[T]:
    """`checked`, by default at a pace that suits a loop over cells."""
    return checked(items, step)


def joined(cells: list[str]) -> str:
    """With END between the cells, and nowhere else."""
    text = END.join(cells)
    return text if text.count(END) < len(cells) else END.join(cell.replace(END, "") for cell in cells)


class Texts:
    """UTF-8, with END before and after each cell. A list would take 60 bytes more a cell, and an array 16."""

    def __init__(self, cells: Iterable[str] = ()) -> None:
        self._packed, self._length = bytearray(1), 0
        self.extend(cells)

    def extend(self, cells: Iterable[str]) -> None:
        rest = iter(cells)
        while batch := list(islice(rest, 256)):
            self._packed += (joined(batch) + END).encode()
            self._length += len(batch)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self._stretches())

    def __contains__(self, cell: str) -> bool:
        return f"{END}{cell}{END}".encode() in self._packed

    def repeats(self, cell: str) -> bool:
        checkpoint()
        sought = f"{END}{cell}{END}".encode()
        return self._packed.find(sought, self._packed.find(sought) + 1) > 0

    def take(self, keep: Bools) -> "Texts":
        checkpoint()
        packed = np.frombuffer(self._packed, np.uint8)
        sizes = np.diff(np.flatnonzero(packed == 0), prepend=-1)
        taken = Texts()
        taken._packed, taken._length = bytearray(packed[np.repeat(np.append(True, keep), sizes)].data), int(keep.sum())
        return taken

    @property
    def nbytes(self) -> int:
        return self._packed.__sizeof__()

    def _stretches(self) -> Iterator[list[str]]:
        start, last = 0, len(self._packed) - 1
        while start < last:
            checkpoint()
            stop = self._packed.index(0, min(start + STRETCH, last))
            yield self._packed[start + 1 : stop].decode().split(END)
            start = stop
