"""Every visitor's uploads, under one limit on memory. Any can be dropped, since the browser can send it again."""

import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from boundary_lab.datasets.reading.workbook import is_workbook
from boundary_lab.datasets.table import LONGEST_NAME, check_bytes
from boundary_lab.engine.handlers import Upload
from boundary_lab.hosts.workers import Busy

MOST_BYTES_HELD = 512 * 2**20
READING_TAKES, READING_A_WORKBOOK_TAKES = 8, 26  # times a file's size at the worst moment, as in docs/data.md
LEAST_BYTES = 2**16  # that a file counts for, so that their number is bounded too
SECONDS_BETWEEN_PARTS = 5  # a file that is on its way in, or about to be read, is not dropped for another


@dataclass(eq=False)
class _Held:
    name: str
    touched: float
    arriving: bytearray = field(default_factory=bytearray)
    upload: Upload | None = None
    readers: int = 0

    @property
    def nbytes(self) -> int:
        if self.upload is None:
            return max(LEAST_BYTES, len(self.arriving))
        takes = READING_A_WORKBOOK_TAKES if is_workbook(self.upload.content) else READING_TAKES
        return max(LEAST_BYTES, self.upload.nbytes, takes * len(self.upload.content) * bool(self.readers))


class Uploads:
    """Each belongs to an owner, and no other owner can reach it. For use on the event loop only."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._held: dict[tuple[object, str], _Held] = {}

    @property
    def nbytes(self) -> int:
        return sum(held.nbytes for held in self._held.values())

    def receive(self, owner: object, key: str, name: str, part: bytes, *, first: bool, last: bool) -> None:
        """A file comes in parts, since one large message would close the socket."""
        key, name = key[:LONGEST_NAME], name[:LONGEST_NAME]
        if first:
            self._held[owner, key] = _Held(name, self._clock())
        held = self._held.get((owner, key))
        if held is None or held.upload:
            raise Busy
        try:
            held.arriving += part
            held.touched = self._clock()
            check_bytes(len(held.arriving), name)
            self._make_room([held])
        except Exception:
            del self._held[owner, key]
            raise
        if last:
            held.upload, held.arriving = Upload(bytes(held.arriving), name), bytearray()

    @contextmanager
    def lent(self, owner: object, is_wanted: Callable[[str], bool]) -> Iterator[dict[str, Upload]]:
        """An owner's uploads, with room set aside for reading them."""
        wanted = {key: held for (who, key), held in self._held.items() if who is owner and is_wanted(key)}
        for held in wanted.values():
            held.readers += 1
        try:
            if wanted:
                self._make_room(list(wanted.values()))
            yield {key: held.upload for key, held in wanted.items() if held.upload}
        finally:
            for held in wanted.values():
                held.readers -= 1
                held.touched = self._clock() - SECONDS_BETWEEN_PARTS

    def forget(self, owner: object) -> None:
        self._held = {place: held for place, held in self._held.copy().items() if place[0] is not owner}

    def _make_room(self, needed: list[_Held]) -> None:
        """Drops those that have lain longest."""
        excess, idle_since = self.nbytes - MOST_BYTES_HELD, self._clock() - SECONDS_BETWEEN_PARTS
        for place, held in sorted(self._held.items(), key=lambda item: item[1].touched):
            if excess > 0 and not held.readers and held.touched <= idle_since and held not in needed:
                excess -= self._held.pop(place).nbytes
        if excess > 0 and len(self._held) > len(needed):
            raise Busy


UPLOADS = Uploads()


class Owner:
    """For uploads that outlive any one session. They are dropped once nothing refers to this."""

    def __init__(self) -> None:
        self.token = object()
        weakref.finalize(self, UPLOADS.forget, self.token)
