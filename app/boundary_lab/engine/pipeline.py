"""From settings to data to a view's numbers. Every way in goes through `run`."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.datasets.dataset import Dataset
from boundary_lab.datasets.edits import classes_drawn, unpack_edits
from boundary_lab.datasets.packing import check_version, unpack
from boundary_lab.datasets.reading.tables import Hints
from boundary_lab.datasets.saving import table_from_json
from boundary_lab.datasets.selection import select
from boundary_lab.datasets.sharing import for_sharing
from boundary_lab.datasets.source import Source
from boundary_lab.datasets.table import Table
from boundary_lab.datasets.user_data import UserTable
from boundary_lab.engine.registry import FIRST_VIEW, every_parameter, find_view, scope_of
from boundary_lab.engine.suitability import check_suitable
from boundary_lab.errors import Refusal, Unfit, listed, out_of_range, quoted
from boundary_lab.settings.scopes import SOURCE
from boundary_lab.settings.shared import Settings
from boundary_lab.settings.text import Fields, build, parameters, parse, written_setting
from boundary_lab.view import View

NOT_SETTINGS = ("view", "v", "tour", "step")
OWN = "own-"  # begins the `data` of a table that stays with its owner
NOT_HERE = "That table stays in the tab that opened it. Its owner can send a link or a scene from Share."


@dataclass(frozen=True)
class UserData:
    """What the user brought, beyond settings. A table is found by the `data` that stands for it, and read late."""

    tables: Mapping[str, Callable[[], UserTable | None]] = field(default_factory=dict)
    validation: UserTable | None = None


@dataclass(frozen=True)
class Run:
    view: View[Any, Any]
    fields: Fields  # those that were given, and hold
    settings: Settings
    data: Dataset
    data_name: str | None  # of a built-in data set
    is_file: bool
    result: Any = None
    unfit: Unfit | None = None  # why there is no result
    given_up: Mapping[str, Refusal] = field(default_factory=dict)

    def required(self) -> "Run":
        if self.unfit:
            raise self.unfit
        return self

    @cached_property
    def unused(self) -> set[str]:
        """The settings that make no difference to this view of this data."""
        data, source, settings = self.data, self.data.source, self.settings
        acts = {
            "data": "table" not in self.fields,
            "rows": source.generator is not None,
            "noise": source.generator is not None and source.generator.noise_is != "fixed",
            "validation": source.validation is None or not settings.validation,
            "header": self.is_file,
            "decimal": self.is_file,
            "sheet": bool(source.table.sheets),
            "class_names": bool(data.classes),
            "bandwidth": getattr(settings, "weights", "gaussian") == "gaussian",
            "branches": data.has_categories,
            "thresholds": data.has_numbers,
            "test": data.has_numbers,
        }
        idle = self.view.idle(self.result) if self.result is not None else ()
        elsewhere = every_parameter().keys() - parameters(self.view.settings).keys()
        return {*elsewhere, *self.view.unused, *idle, *(name for name, does in acts.items() if not does)}


def unused_notes(fields: Fields, unused: Collection[str]) -> list[str]:
    names = [name for name in fields if name in unused]
    return [f"Here the {fields.get('view', FIRST_VIEW)} view does not use {listed(names, 60)}."] if names else []


def is_private(fields: Mapping[str, str]) -> bool:
    return fields.get("data", "").startswith(OWN)


def defaults_for(fields: Mapping[str, str]) -> Fields:
    """What each setting is where it is not given, for this view and this data."""
    view = find_view(fields.get("view", FIRST_VIEW))
    name = "" if "table" in fields else fields.get("data", view.data).strip().lower()
    return {**_declared_defaults(), **getattr(CATALOGUE.get(name), "defaults", {}), **view.defaults, "data": name}


@cache
def _declared_defaults() -> Fields:
    declared = {name: written_setting(found, found.default) for name, found in every_parameter().items()}
    return {name: text for name, text in declared.items() if text}


def run(
    fields: Fields,
    user: UserData,
    soft: Collection[str] = (),
    *,
    page: bool = False,
    sharing: bool = False,
    then: Callable[[Run], object] = lambda _: None,
) -> Run:
    """A given setting must hold, or it is refused. Defaults, and the `soft` settings, give way where they do not fit.

    A `page` opens a file's tree at depth 3, since a full tree is rarely the picture to open on. With `sharing`,
    a user's table is first stripped of all that the picture does not use. A refusal from `then`, which is
    handed the result, counts as the view's own.
    """
    view, given, given_up, misfits = (
        find_view(fields.get("view", FIRST_VIEW)),
        dict(fields),
        dict[str, Refusal](),
        set[str](),
    )
    while True:
        defaults = {name: text for name, text in defaults_for(given).items() if text != _declared_defaults().get(name)}
        defaults = {"depth": "3"} | defaults if page and "depth" not in view.defaults else defaults
        defaults = {name: text for name, text in defaults.items() if text and name not in misfits}
        try:
            then(found := replace(_compute(view, given, defaults, user, sharing), given_up=given_up))
            return found
        except Refusal as refusal:
            name = refusal.setting or ""
            if name in given and name in soft:
                gone = [
                    other for other in given if other == name or (name in SOURCE and name in scope_of(other).goes_with)
                ]
                given_up |= dict.fromkeys(gone, refusal)
                given = {other: text for other, text in given.items() if other not in gone}
            elif name in defaults and name not in given:
                misfits.add(name)
            else:
                raise


def _compute(view: View[Any, Any], given: Fields, defaults: Fields, user: UserData, sharing: bool) -> Run:
    _check_names(given, view)
    used = {name: text for name, text in given.items() if name not in view.unused}
    if "data" in view.unused:
        used["data"], user = view.data, UserData()
    settings = build(view.settings, defaults | used)
    if settings.controls and (unknown := set(settings.controls) - {"none", *every_parameter()}):
        raise out_of_range("controls", min(unknown), "names of settings, or none")
    table = _user_table(settings.data or "", user) if is_private(used) and not settings.table else None
    name = None if table or settings.table else _built_in(settings.data or "")
    edits, measure = unpack_edits(settings.edits), view.label == "measurement"
    has_classes_drawn = measure and bool(classes_drawn(edits))
    data = select(_source(settings, name, table, user), settings, [] if has_classes_drawn else edits, measure=measure)
    if has_classes_drawn:
        data = replace(data, picture_notes=[*data.picture_notes, "Your drawing is of classes, so it is left out here."])
    data = for_sharing(data) if sharing and not name else data
    found = Run(view, given, settings, data, name, is_file=bool(table and isinstance(table.content, bytes)))
    try:
        check_suitable(view, data)
        return replace(found, result=view.compute(settings, data))
    except Unfit as unfit:
        return replace(found, unfit=unfit)


def _check_names(fields: Fields, view: View[Any, Any]) -> None:
    """Other views' settings may come along. They must still be valid."""
    check_version(fields.get("v", "1"), "v")
    for name, text in fields.items():
        if name in every_parameter():
            parse(every_parameter()[name], text)
        elif name not in NOT_SETTINGS:
            known = listed(sorted(parameters(view.settings)), 60)
            raise Refusal(f"There is no setting {quoted(name)}. The {view.name} view has: {known}.", name)


def _built_in(name: str) -> str:
    if name.lower() not in CATALOGUE:
        raise out_of_range("data", name, f"one of {', '.join(CATALOGUE)}")
    return name.lower()


def _user_table(key: str, user: UserData) -> UserTable:
    table = user.tables[key]() if key in user.tables else None
    if table is None:
        raise Refusal(NOT_HERE, "data")
    return table


def _source(settings: Settings, name: str | None, table: UserTable | None, user: UserData) -> Source:
    hints = Hints(settings.header, settings.decimal, settings.sheet)
    if name:
        source = CATALOGUE[name].load(settings)
    elif table:
        source = Source(table.table(hints))
    else:
        source = Source(table_from_json(unpack(settings.table or "", "table"), "table"))
    if user.validation is None:
        return source
    return Source(source.table, _validation_table(user.validation, source.table, hints), credit=source.credit)


def _validation_table(given: UserTable, training: Table, hints: Hints) -> Table:
    """Where it leaves room for doubt, it is read as the training table was."""
    hints = Hints(hints.header, "comma" if training.has_decimal_commas and hints.decimal == "auto" else hints.decimal)
    table = given.table(hints)
    begins_with_data = all(column.holds(name) for name, column in zip(table.names, training.columns, strict=False))
    return given.table(replace(hints, header="no")) if begins_with_data else table
