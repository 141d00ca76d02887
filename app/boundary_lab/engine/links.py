"""Settings as a URL's query."""

from collections.abc import Collection, Iterable
from functools import cache
from itertools import islice
from urllib.parse import urlencode

import param

from boundary_lab.datasets.edits import pack_edits, unpack_edits
from boundary_lab.datasets.packing import VERSION, pack
from boundary_lab.datasets.saving import table_as_json
from boundary_lab.datasets.sharing import shared_edits, shared_table
from boundary_lab.engine.pipeline import NOT_SETTINGS, Run
from boundary_lab.engine.registry import every_parameter
from boundary_lab.settings.scopes import READING
from boundary_lab.settings.text import Fields, written

LONGEST_QUERY = 6_000  # proxies commonly refuse a request line of 8 kB
LONGEST_LINK = 32_000  # the browser puts what a query cannot hold after the #
MOST_CELLS_IN_A_LINK = 100_000
MOST_FIELDS = 100
ADDED_BY_OTHERS = ("utm_", "fbclid", "gclid", "bokeh-")


def link_fields(fields: Iterable[tuple[str, str]]) -> Fields:
    """The settings among a link's fields."""
    return {name: text for name, text in islice(fields, MOST_FIELDS) if text and not name.startswith(ADDED_BY_OTHERS)}


@cache
def harmless_settings() -> list[str]:
    """Those that can say nothing of a private table, and so may stand in the address bar beside it."""
    plain = [
        name
        for name, found in every_parameter().items()
        if isinstance(found, param.Selector | param.Boolean | param.Integer)
        or (isinstance(found, param.Number) and found.bounds)  # a share or a rate, unlike a threshold
    ]
    return [*NOT_SETTINGS, "data", "hide", "show", "controls", "panels", "zoom", *plain]


def link_of(found: Run, unused: Collection[str]) -> Fields:
    """What reopens this picture: the settings that it uses, and the name of its data."""
    named = {"view": found.view.name} | ({"data": found.data_name} if found.data_name else {}) | found.fields
    kept = {"data"} if "tour" in named and "table" not in named else set()
    return {name: text for name, text in named.items() if name not in unused or name in kept}


def shared_fields(found: Run, link: Fields) -> Fields:
    """With no more of a drawing than shows. For a user's file, the settings that go with `shared_table`."""
    data = found.data
    fields = link | {"edits": pack_edits(shared_edits(data, unpack_edits(found.settings.edits)))}
    if not found.data_name:
        fields |= dict.fromkeys(READING, "") | {"label": data.label.name, "features": written(data.names)}
    return {name: text for name, text in fields.items() if text}


def shared_query(found: Run, link: Fields) -> str | None:
    """A query that shows others the same picture and holds no more, or nothing if that is too long for a link."""
    link = shared_fields(found, link)
    if not found.data_name:
        data = found.data
        if len(data.source.table) * (len(data.features) + 1) > MOST_CELLS_IN_A_LINK:
            return None
        link["table"] = pack(table_as_json(shared_table(data)))
    query = urlencode(link | {"v": str(VERSION)}, safe=",")
    return query if len(query) <= LONGEST_LINK else None
