"""Data that a user brings: a file, a scene or a Python object. It is only ever held in memory."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from boundary_lab.datasets.reading.tables import Hints, read_table, table_of
from boundary_lab.datasets.saving import is_scene, read_scene
from boundary_lab.datasets.table import LONGEST_NAME, MOST_BYTES, Table, check_bytes
from boundary_lab.errors import Refusal
from boundary_lab.settings.text import Fields


@dataclass
class UserTable:
    name: str
    content: bytes | Table
    _last_read: tuple[Hints, Table] | None = field(default=None, repr=False)

    def table(self, hints: Hints) -> Table:
        if isinstance(self.content, Table):
            return self.content
        last = self._last_read
        if last is None or last[0] != hints:
            last = self._last_read = None  # so that two tables are never held at once
            last = self._last_read = hints, read_table(self.content, self.name, hints)
        return last[1]

    @property
    def nbytes(self) -> int:
        """An upper estimate of the memory that it holds: the content, and the table last read from it."""
        last = self._last_read
        content = self.content.nbytes if isinstance(self.content, Table) else len(self.content)
        return content + (last[1].nbytes if last else 0)


def open_bytes(content: bytes, name: str) -> tuple[UserTable | None, Fields]:
    """The data in a file and, from a scene, its settings. A scene of built-in data has only settings."""
    name = " ".join(name.split())[:LONGEST_NAME]
    check_bytes(len(content), name)
    if not is_scene(content):
        return UserTable(name, content), {}
    scene = read_scene(content, name)
    return None if scene.table is None else UserTable(name, scene.table), dict(scene.settings)


def open_data(given: Any, role: str) -> tuple[UserTable | None, Fields]:
    """From a path or a Python object. Only commands and scripts get here: a URL never names a file."""
    if not isinstance(given, str | Path):
        return UserTable(role, table_of(given, role)), {}
    path = Path(given).expanduser()
    try:
        check_bytes(path.stat().st_size, path.name)
        with path.open("rb") as file:
            return open_bytes(file.read(MOST_BYTES + 1), path.name)
    except OSError as error:
        raise Refusal(f"Cannot read {given}: {error.strerror}.") from None
