"""A view's controls, described from its parameters. The browser builds them as native form fields."""

from functools import cache
from typing import Any

import numpy as np
import param

from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.datasets.selection import select
from boundary_lab.engine.pipeline import Run
from boundary_lab.plots.plane import Plane
from boundary_lab.plots.thumbnail import thumbnail
from boundary_lab.settings.shared import DataSettings, PageSettings, Settings
from boundary_lab.settings.text import build, parameters, written_setting

Control = dict[str, Any]

OPTION_NAMES = {
    "le": "x ≤ θ",
    "lt": "x < θ",
    "minmax": "min-max",
    "gini": "Gini",
    "error": "misclassification",
    "euclidean": "Euclidean",
    "manhattan": "Manhattan",
    "chebyshev": "Chebyshev",
    "gaussian": "Gaussian",
    "inverse": "1 / distance",
    "changes": "class changes",
    "subset": "two subsets (CART)",
    "each": "a branch each (ID3)",
    "ratio": "gain ratio",
}


def describe_controls(run: Run) -> list[Control]:
    """The controls that have an effect on this data. `main` is a control's place beside the title, or −1."""
    main = list(run.settings.controls or ([] if run.settings.embed else run.view.controls))
    if run.settings.controls is None and not run.settings.embed and run.data.has_categories:
        numeric = run.data.has_numbers
        main = [name if numeric or name != "thresholds" else "rank" for name in main]
    picker = {"name": "data", "label": "Data", "kind": "data", "group": "", "value": run.data.source.table.name}
    controls: list[Control] = [] if "data" in run.view.unused else [picker]
    for name, parameter in parameters(type(run.settings)).items():
        if parameter.label and name not in run.view.unused and _has_an_effect(name, run):
            group = (
                "Page" if name in parameters(PageSettings) else "Data" if name in parameters(DataSettings) else "Model"
            )
            about = {"name": name, "label": parameter.label, "doc": parameter.doc.replace("`", ""), "group": group}
            controls.append(about | _field(parameter, run))
    return [control | {"main": main.index(control["name"]) if control["name"] in main else -1} for control in controls]


def _has_an_effect(name: str, run: Run) -> bool:
    source = run.data.source
    is_file = run.data_name is None and run.settings.table is None
    return {
        "rows": source.generator is not None,
        "noise": source.generator is not None and source.generator.noise_is != "fixed",
        "against": run.data.truth is not None,
        "validation": source.validation is None,
        "header": is_file,
        "decimal": is_file,
        "sheet": len(source.table.sheets) > 1,
        "class_names": bool(run.data.classes),
        "bandwidth": getattr(run.settings, "weights", "gaussian") == "gaussian",
        "branches": run.data.has_categories,
    }.get(name, True)


def _field(parameter: Any, run: Run) -> Control:
    data, table = run.data, run.data.source.table
    value = written_setting(parameter, getattr(run.settings, parameter.name))
    if parameter.name == "label":
        return _choice(data.label.name, table.names)
    if parameter.name == "sheet":
        return _choice(value, ["", *table.sheets])
    if parameter.name == "features":
        return {
            "kind": "features",
            "value": data.names,
            "options": [name for name in table.names if name != data.label.name],
        }
    if isinstance(parameter, param.Selector):
        return {
            "kind": "choice",
            "value": value,
            "options": [(option, OPTION_NAMES.get(option, option)) for option in parameter.objects],
        }
    if isinstance(parameter, param.Boolean):
        return {"kind": "switch", "value": value}
    examples = {
        "axis_names": ", ".join(data.names),
        "class_names": ", ".join(data.classes[:20]),
        "title": run.view.title,
    }
    return {
        "kind": "number" if isinstance(parameter, param.Number) else "text",
        "value": value,
        "example": examples.get(parameter.name, ""),
    }


def _choice(value: str, options: list[str]) -> Control:
    return {"kind": "choice", "value": value, "options": [(option, option or "automatic") for option in options]}


@cache
def data_tiles() -> list[dict[str, Any]]:
    """The built-in data sets, with thumbnails and with what a view needs to know to offer them."""
    tiles = []
    for name, entry in CATALOGUE.items():
        settings = build(Settings, entry.defaults)
        data = select(entry.load(settings), settings, [], measure=False)
        x, y = Plane.of(data).positions(data.train)
        picture = thumbnail(x, y, data.train.y) if data.classes else thumbnail(x, data.train.y, np.zeros(len(x), int))
        kinds = {"label": "classes" if data.classes else "measurement", "categories": data.has_categories}
        tiles.append({"name": name, "title": entry.title, "about": entry.about, "thumbnail": picture} | kinds)
    return tiles
