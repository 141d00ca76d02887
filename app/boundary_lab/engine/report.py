"""A run's numbers, as `report` gives them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from boundary_lab.engine.pipeline import Run, unused_notes
from boundary_lab.engine.registry import VIEWS
from boundary_lab.errors import Refusal, listed
from boundary_lab.settings.shared import FULL, PageSettings
from boundary_lab.settings.text import PACKED, parameters
from boundary_lab.view import Report


def report_of(found: Run, queries: Sequence[Sequence[object]] = ()) -> Report:
    view, data = found.required().view, found.data
    own = view.report(found.result)
    unused = unused_notes(found.fields, (found.unused | {"tour", "step"}) - parameters(PageSettings).keys())
    numbers = {"view": view.name, "settings": _in_force(found) | own.pop("settings", {}), "data": data.summary()}
    numbers |= {"notes": [*own.pop("notes", data.notes), *unused], **own}
    if view.answer:
        rows = data.read_queries(queries)
        answers = view.answer(found.result, rows) if queries else []
        spots = [
            [v if f.values is None else given for f, v, given in zip(data.features, row, query, strict=True)]
            for row, query in zip(rows, queries, strict=True)
        ]
        numbers["queries"] = [{"at": spot, **answer} for spot, answer in zip(spots, answers, strict=True)]
    elif queries:
        asking = [name for name, other in VIEWS.items() if other.answer]
        raise Refusal(f"The {view.name} view answers no query. These do: {listed(asking)}.")
    return dict(_plain(numbers))


def _in_force(found: Run) -> dict[str, Any]:
    data, skipped = found.data, {*parameters(PageSettings), *PACKED, *found.view.unused}
    values = {name: getattr(found.settings, name) for name in parameters(found.view.settings)}
    values |= {"data": found.data_name or data.source.table.name, "label": data.label.name, "features": data.names}
    values |= {"depth": "full"} if values.get("depth") == FULL else {}
    return {name: value for name, value in values.items() if name not in skipped}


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
