"""One view, on one set of data and settings, worked out. Every way in goes through here."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.datasets.dataset import Dataset
from boundary_lab.datasets.edits import unpack_edits
from boundary_lab.datasets.packing import check_version, unpack
from boundary_lab.datasets.reading.tables import Hints
from boundary_lab.datasets.saving import table_from_json
from boundary_lab.datasets.selection import select
from boundary_lab.datasets.source import Source
from boundary_lab.datasets.table import MOST_CLASSES, Table
from boundary_lab.datasets.user_data import UserTable
from boundary_lab.engine.registry import VIEWS, find_view
from boundary_lab.errors import Refusal, Unfit, listed, out_of_range, quoted
from boundary_lab.settings.shared import FULL, PageSettings, Settings
from boundary_lab.settings.text import PACKED, State, build, parameters, parse
from boundary_lab.view import Report, View

NOT_SETTINGS = ("view", "v", "tour", "step")
MOST_CATEGORY_VALUES = 200


@dataclass(frozen=True)
class UserData:
    """What the user brought, beyond settings."""

    data: UserTable | None = None
    validation: UserTable | None = None


@dataclass(frozen=True)
class Run:
    view: View[Any, Any]
    settings: Settings
    data: Dataset
    result: Any
    data_name: str | None  # of a built-in data set

    def report(self, queries: Sequence[Sequence[object]] = ()) -> Report:
        own = self.view.report(self.result)
        numbers = {"view": self.view.name, "settings": self._in_force() | own.pop("settings", {})}
        numbers |= {"data": self.data.summary(), "notes": self.data.notes, **own}
        if self.view.answer:
            rows = self.data.read_queries(queries)
            answers = self.view.answer(self.result, rows) if queries else []
            spots = [
                [v if f.values is None else given for f, v, given in zip(self.data.features, row, query, strict=True)]
                for row, query in zip(rows, queries, strict=True)
            ]
            numbers["queries"] = [{"at": spot, **answer} for spot, answer in zip(spots, answers, strict=True)]
        elif queries:
            asking = [name for name, view in VIEWS.items() if view.answer]
            raise Refusal(f"The {self.view.name} view answers no query. These do: {listed(asking)}.")
        return dict(_plain(numbers))

    def _in_force(self) -> dict[str, Any]:
        skipped = {*parameters(PageSettings), *PACKED, *self.view.unused}
        values = {name: getattr(self.settings, name) for name in parameters(type(self.settings))}
        values |= {
            "data": self.data_name or self.data.source.table.name,
            "label": self.data.label.name,
            "features": self.data.names,
        }
        values |= {"depth": "full"} if values.get("depth") == FULL else {}
        return {name: value for name, value in values.items() if name not in skipped}


class NoRows(Unfit):
    """Nothing to train on. A page can still offer the plane to draw on."""

    def __init__(self, run: Run) -> None:
        super().__init__(
            f"{run.data.source.table.name} has no usable training row. {' '.join(run.data.notes[-2:])}".strip()
        )
        self.run = run


@cache
def every_parameter() -> dict[str, list[Any]]:
    """Each setting's name, with the parameters that views declare under it."""
    found: dict[str, list[Any]] = {}
    for view in VIEWS.values():
        for name, parameter in parameters(view.settings).items():
            if all(parameter is not other for other in found.setdefault(name, [])):
                found[name].append(parameter)
    return found


def run(state: Mapping[str, str], own: UserData, fallbacks: Mapping[str, str] | None = None) -> Run:
    """A setting that is given must hold, or it is refused. A default that does not fit gives way."""
    view = find_view(state.get("view", "knn"))
    _check_others(state, view)
    name = None if own.data or "table" in state else _built_in(state.get("data", view.data))
    defaults: State = {**(fallbacks or {}), **(CATALOGUE[name].defaults if name else {}), **view.defaults}
    while True:
        try:
            return _work_out(view, build(view.settings, defaults | dict(state)), name, own)
        except Refusal as refusal:
            if refusal.setting in state or refusal.setting not in defaults:
                raise
            del defaults[refusal.setting]


def _built_in(name: str) -> str:
    if name.strip().lower() not in CATALOGUE:
        raise out_of_range("data", name, f"one of {', '.join(CATALOGUE)}")
    return name.strip().lower()


def _check_others(state: Mapping[str, str], view: View[Any, Any]) -> None:
    """Other views' settings ride along, since the views share their state. They must still be valid."""
    check_version(state.get("v", "1"), "v")
    own = parameters(view.settings)
    for name, text in state.items():
        if name not in own and name not in NOT_SETTINGS:
            if name not in every_parameter():
                raise Refusal(
                    f"There is no setting {quoted(name)}. The {view.name} view has: {listed(sorted(own), 60)}.", name
                )
            parse(every_parameter()[name][0], text)


def _work_out(view: View[Any, Any], settings: Settings, name: str | None, own: UserData) -> Run:
    if settings.controls and (unknown := set(settings.controls) - {"none", *every_parameter()}):
        raise out_of_range("controls", min(unknown), "names of settings, or none")
    data = select(
        _source(settings, name, own), settings, unpack_edits(settings.edits), measure=view.label == "measurement"
    )
    if view.label != "any":
        _check_fit(view, data)
        if not len(data.train):
            raise NoRows(Run(view, settings, data, None, name))
    return Run(view, settings, data, view.compute(settings, data), name)


def _source(settings: Settings, name: str | None, own: UserData) -> Source:
    hints = Hints(settings.header, settings.decimal, settings.sheet)
    if name:
        source = CATALOGUE[name].load(settings)
    elif own.data:
        source = Source(own.data.table(hints))
    else:
        source = Source(table_from_json(unpack(settings.table or "", "table"), "table"))
    if own.validation is None:
        return source
    return Source(source.table, _validation_table(own.validation, source.table, hints), credit=source.credit)


def _validation_table(given: UserTable, training: Table, hints: Hints) -> Table:
    """Where it leaves room for doubt, it is read as the training table was."""
    hints = Hints(hints.header, "comma" if training.has_decimal_commas and hints.decimal == "auto" else hints.decimal)
    table = given.table(hints)
    begins_with_data = all(column.holds(name) for name, column in zip(table.names, training.columns, strict=False))
    return given.table(replace(hints, header="no")) if begins_with_data else table


def _check_fit(view: View[Any, Any], data: Dataset) -> None:
    label, table = data.label, data.source.table
    for column in [label, *map(table.column, data.names)]:
        if column.doubt:
            raise Unfit(column.doubt)
    if not data.features:
        need = "It needs a feature and a label, with a separator between."
        raise Unfit(f"{table.name} has only the column {quoted(label.name)}. {need}")
    if view.label == "measurement" and label.numbers is None:
        numeric = [column.name for column in table.columns if column.numbers is not None and not column.is_row_id]
        cause = f"The label {label.name} is not a number. Set label to a numeric column: {listed(numeric) or 'none'}."
        continuous = [name for name in numeric if table.column(name).is_continuous]
        raise Unfit(cause, better_label=next(iter(continuous or numeric), None))
    if view.label == "classes" and not data.classes and label.numbers is not None:
        cause = f"The label {label.name} is continuous, and {view.name} predicts classes."
        few = (c.name for c in table.columns[::-1] if not c.is_continuous and 1 < len(c.values) <= MOST_CLASSES)
        raise Unfit(f"{cause} Use the regression view, or set another label.", "regression", next(few, None))
    if data.n_classes > MOST_CLASSES:
        limit = f"the limit is {MOST_CLASSES}. Set label to another column."
        raise Unfit(f"The label {label.name} has {data.n_classes:,} classes, and {limit}")
    for name, values in ((feature.name, feature.values) for feature in data.features if feature.values is not None):
        if view.numbers_only:
            why = next(
                (note for note in data.notes if note.startswith(f"{name} was read as text")), "A tree can use it."
            )
            cause = f"{name} is a category, and {view.name} needs numbers: there is no distance between its values."
            raise Unfit(f"{cause} {why}", "tree")
        if len(values) > MOST_CATEGORY_VALUES:
            raise Unfit(f"{name} has {len(values):,} different values, and the limit is {MOST_CATEGORY_VALUES}.")


def _plain(value: Any) -> Any:
    """JSON's own types. What does not exist is null."""
    kind = type(value)
    if kind is float:
        return value if math.isfinite(value) else None
    if kind is dict:
        # A report can list half a million candidates, so what is plain already is not visited.
        return {name: item if type(item) in (str, int) else _plain(item) for name, item in value.items()}
    if kind in (list, tuple, range):
        return [_plain(item) for item in value]
    return _plain(value.tolist()) if isinstance(value, np.ndarray | np.generic) else value
