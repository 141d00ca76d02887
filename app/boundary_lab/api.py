"""Boundary Lab from a script or a notebook."""

import html
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.datasets.user_data import open_data
from boundary_lab.engine.pipeline import UserData, run
from boundary_lab.errors import Refusal
from boundary_lab.settings.text import State, written


@dataclass(frozen=True)
class Explorer:
    """A view as one self-contained page. A notebook shows it, and it keeps moving with no kernel."""

    page: str

    def save(self, path: str | Path) -> None:
        Path(path).write_text(self.page, encoding="utf-8")

    def _repr_html_(self) -> str:
        frame = 'title="Boundary Lab" style="width:100%;height:720px;border:0" allow="fullscreen"'
        return f'<iframe {frame} srcdoc="{html.escape(self.page)}"></iframe>'

    def __repr__(self) -> str:
        return f"<Boundary Lab page of {len(self.page) // 1000:,} kB. Show it in a notebook, or call .save(path).>"


def explore(view: str = "knn", data: Any = None, **settings: Any) -> Explorer:
    """Show a view. Raises `Refusal`, a ValueError, for input that cannot be used.

    `data` is a built-in name, a path, a DataFrame or a pair (X, y). `validation` is a share to hold out,
    or validation rows in any of those forms. The other keywords are the settings of a link.
    """
    from boundary_lab.hosts.export import export_page

    return Explorer(export_page(*_from_keywords(view, data, {"embed": True} | settings)))


def report(view: str = "knn", data: Any = None, *, query: Any = (), **settings: Any) -> dict[str, Any]:
    """The numbers of a view, as `boundary-lab report` prints them. `query` is a point, or a list of points."""
    points = list(query) if isinstance(query, Iterable) and not isinstance(query, str) else [query]
    if points and (isinstance(points[0], str) or not hasattr(points[0], "__len__")):
        points = [points]
    return run(*_from_keywords(view, data, settings)).report([list(point) for point in points])


def gather(view: str, data: Any, validation: Any, settings: Mapping[str, str]) -> tuple[State, UserData]:
    """Open whatever was given, and lay the settings over those of a scene."""
    given = {name: text for name, text in settings.items() if text}
    data = given.pop("data", None) if data is None else data
    own_data, state = None, {}
    if isinstance(data, str) and data.lower() in CATALOGUE:
        state = {"data": data}
    elif isinstance(data, str) and not Path(data).suffix and "/" not in data and not os.path.lexists(data):
        raise Refusal(f"There is no file and no built-in data named {data}. Built in: {', '.join(CATALOGUE)}.")
    elif data is not None:
        own_data, state = open_data(data, "data")
    own_validation = None if validation is None else open_data(validation, "validation")[0]
    return state | given | {"view": view}, UserData(own_data, own_validation)


def _from_keywords(view: str, data: Any, settings: dict[str, Any]) -> tuple[State, UserData]:
    validation = settings.get("validation")
    is_share = isinstance(validation, Real | None) or (
        isinstance(validation, str) and validation.replace(".", "").isdigit()
    )
    rows = None if is_share else settings.pop("validation")
    return gather(view, data, rows, {name: written(value) for name, value in settings.items()})
