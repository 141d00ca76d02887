"""Boundary Lab from a script or a notebook."""

import html
import warnings
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from boundary_lab.engine.pipeline import run
from boundary_lab.engine.report import report_of
from boundary_lab.hosts.arguments import as_points, from_keywords
from boundary_lab.ml.parallel import lend_threads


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
    """Show a view. Raises `Refusal`, a ValueError, for input that cannot be used, and warns of unused settings.

    `data` is a built-in name, a path, a DataFrame or a pair (X, y). `validation` is a share to hold out,
    or validation rows in any of those forms. The other keywords are the settings of a link.
    """
    from boundary_lab.hosts.export import export_page

    lend_threads()
    tell = partial(warnings.warn, stacklevel=3)
    return Explorer(export_page(*from_keywords(view, data, {"embed": True} | settings), tell))


def report(view: str = "knn", data: Any = None, *, query: Any = (), **settings: Any) -> dict[str, Any]:
    """The numbers of a view, as `boundary-lab report` prints them. `query` is a point, or a list of points."""
    lend_threads()
    return report_of(run(*from_keywords(view, data, settings)), as_points(query))
