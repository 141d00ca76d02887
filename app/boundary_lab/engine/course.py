"""An author's own tables and tours, under short names. They join the built-in ones, for everyone who visits."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from boundary_lab.datasets.catalogue import CATALOGUE, Entry
from boundary_lab.datasets.reading.tables import Hints
from boundary_lab.datasets.saving import Scene, read_scene, write_scene
from boundary_lab.datasets.source import Source
from boundary_lab.datasets.table import Table
from boundary_lab.datasets.user_data import open_data
from boundary_lab.engine.pipeline import OWN, UserData, run
from boundary_lab.engine.registry import every_parameter, scope_of
from boundary_lab.engine.screens import steps_of
from boundary_lab.engine.state import LINKED_TABLE
from boundary_lab.engine.tours import Tour, open_tour, shipped_tours
from boundary_lab.errors import Refusal, quoted
from boundary_lab.settings.scopes import READING
from boundary_lab.settings.text import Fields

SHORT_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")


@dataclass(frozen=True)
class CourseTable:
    """Its cells and no more: a workbook's other sheets, titles and footnotes stay behind."""

    title: str
    defaults: Fields
    scene: bytes

    def read(self) -> Table:
        table = read_scene(self.scene, self.title).table
        assert table is not None
        return table


@dataclass(frozen=True)
class Course:
    tables: Mapping[str, CourseTable] = field(default_factory=dict)
    tours: Mapping[str, Tour] = field(default_factory=dict)

    def install(self) -> None:
        """Once for a process, before it answers anyone."""
        for name, table in self.tables.items():
            CATALOGUE[name] = _entry(table)
        shipped_tours().update(self.tours)


def open_course(tables: Sequence[str], tours: Sequence[str]) -> Course:
    """Reads, installs and checks what was given as `FILE` or `NAME=FILE`."""
    course = Course(
        {name: _table(*given) for name, given in _named(tables, "table", [*CATALOGUE, LINKED_TABLE]).items()},
        {name: open_tour(path, title) for name, (title, path) in _named(tours, "tour", list(shipped_tours())).items()},
    )
    course.install()
    for name in (*course.tables, *course.tours):
        try:
            if name in course.tables:
                run({"view": "data", "data": name}, UserData())
            if name in course.tours:
                steps_of(course.tours[name], {"tour": name}, UserData())
        except Refusal as refusal:
            raise Refusal(f"In {name}: {refusal}") from None
    return course


def _named(given: Sequence[str], kind: str, taken: Sequence[str]) -> dict[str, tuple[str, Path]]:
    """Each one's title and file, by its name in links. A name that is given keeps the file's own private."""
    named: dict[str, tuple[str, Path]] = {}
    for text in given:
        title, equals, file = text.partition("=")
        name = title.lower()
        if not equals or Path(text).exists():
            title, file = Path(text).name.partition(".")[0], text
            letters = unicodedata.normalize("NFKD", title.casefold()).encode("ascii", "ignore").decode()
            name = re.sub(r"[^a-z0-9_]+", "-", letters).strip("-_")
        cure = f"Give it another, as in --{kind} week-3={file}."
        if not SHORT_NAME.fullmatch(name) or name.startswith(OWN):
            raise Refusal(f"{quoted(title)} is no name for a link: it takes up to 40 of a-z, 0-9, - and _. {cure}")
        if name in (*taken, *named):
            raise Refusal(f"There is a {kind} named {name} already. {cure}")
        named[name] = title, Path(file)
    return named


def _table(title: str, path: Path) -> CourseTable:
    """A scene's choice of columns and model becomes what its table opens on."""
    opened, settings = open_data(path, "table")
    if opened is None or "edits" in settings:
        raise Refusal(f"{path.name} is a scene of built-in data, or has a drawing. Save it with Data as CSV instead.")
    defaults = {
        name: text
        for name, text in settings.items()
        if name in every_parameter() and name not in READING and scope_of(name).kind in ("data", "model")
    }
    return CourseTable(title, defaults, write_scene(Scene({}, Table(title, opened.table(Hints()).columns))).encode())


def _entry(table: CourseTable) -> Entry:
    read = cache(table.read)
    return Entry(table.title, "From this course.", lambda _: Source(read()), table.defaults, is_built_in=False)
