"""State as a URL's query, and what a change of one setting does to the others."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import islice
from urllib.parse import urlencode

import param

from boundary_lab.datasets.packing import VERSION, pack
from boundary_lab.datasets.saving import table_as_json
from boundary_lab.engine.pipeline import NOT_SETTINGS, Run, every_parameter
from boundary_lab.engine.registry import VIEWS
from boundary_lab.settings.text import State, written

OWN = "own-"  # begins the `data` of a table that stays in its owner's tab
LONGEST_QUERY = 6_000  # proxies commonly refuse a request line of 8 kB
LONGEST_LINK = 32_000  # the browser puts what a query cannot hold after the #
MOST_CELLS_IN_A_LINK = 100_000
MOST_FIELDS = 100
ADDED_BY_OTHERS = ("utm_", "fbclid", "gclid", "bokeh-")

READING = ("header", "decimal", "sheet")
ABOUT_THE_COLUMNS = ("label", "features", "edits", "class_names")
ABOUT_THE_DATA = (*READING, *ABOUT_THE_COLUMNS, "table", "rows", "noise")
NEW_ROWS = ("data", "label", "features", *READING)
SAMPLING = ("rows", "noise", "seed")


def link_fields(fields: Iterable[tuple[str, str]]) -> State:
    """The settings among a link's fields."""
    return {name: text for name, text in islice(fields, MOST_FIELDS) if text and not name.startswith(ADDED_BY_OTHERS)}


def is_private(state: Mapping[str, str]) -> bool:
    return state.get("data", "").startswith(OWN)


@cache
def harmless_settings() -> list[str]:
    """Those that can say nothing of a private table, and so may stand in the address bar beside it."""
    plain = [
        name
        for name, (first, *_) in every_parameter().items()
        if isinstance(first, param.Selector | param.Boolean | param.Integer)
        or (isinstance(first, param.Number) and first.bounds)  # a share or a rate, unlike a threshold
    ]
    return [*NOT_SETTINGS, "data", "hide", "show", "controls", *plain]


def changed(state: Mapping[str, str], change: Mapping[str, str], *, generated: bool) -> State:
    """The state after a change, without the settings that the change makes meaningless."""
    differs = {name for name, text in change.items() if state.get(name, "") != text}
    stale = set() if {"tour", "step"} & set(change) else {"tour", "step"}
    if "view" in differs and change["view"] in VIEWS:
        stale |= {*VIEWS[change["view"]].resets}
    if "data" in differs:
        stale |= {*ABOUT_THE_DATA}
    if differs & {*READING}:
        stale |= {*ABOUT_THE_COLUMNS}
    if "label" in differs:
        stale |= {"edits", "class_names"}
    if differs & {*NEW_ROWS}:
        stale |= {"point", "axis_names"}
    if generated and differs & {*SAMPLING}:
        stale |= {"edits"}
    if differs & {*NEW_ROWS, *SAMPLING}:
        stale |= {name for view in VIEWS.values() for name in view.about_the_rows}
    merged = {name: text for name, text in state.items() if name not in stale} | dict(change)
    return {name: text for name, text in merged.items() if text}


def shared_query(state: Mapping[str, str], run: Run) -> str | None:
    """A query that shows others the same picture, or nothing if that is too long for a link.

    Of a private table it carries only the columns in use. The others may hold names.
    """
    fields = {"view": run.view.name, **state, "v": str(VERSION)}
    if is_private(state):
        data, table = run.data, run.data.source.table
        if len(table) * (len(data.features) + 1) > MOST_CELLS_IN_A_LINK:
            return None
        fields = {name: text for name, text in fields.items() if name not in ("data", *READING)}
        fields |= {"label": data.label.name, "features": written(data.names)}
        fields["table"] = pack(table_as_json(table, [*data.names, data.label.name]))
    query = urlencode(fields, safe=",")
    return query if len(query) <= LONGEST_LINK else None
