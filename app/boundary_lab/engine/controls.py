"""A view's controls, described from its parameters. The browser builds them as native form fields."""

from functools import cache
from typing import Any

import numpy as np
import param

from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.datasets.dataset import Dataset
from boundary_lab.datasets.selection import default_label, select
from boundary_lab.datasets.table import MOST_CLASSES
from boundary_lab.engine.pipeline import Run
from boundary_lab.plots.plane import Plane
from boundary_lab.plots.thumbnail import thumbnail
from boundary_lab.settings.shared import DataSettings, PageSettings, Settings
from boundary_lab.settings.text import build, number, parameters, written_setting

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


def describe_controls(found: Run) -> list[Control]:
    """The controls that have an effect on this data. `main` is a control's place beside the title, or −1."""
    main = list(found.settings.controls or found.view.controls)
    if not found.settings.controls and not found.data.has_numbers:
        main = ["rank" if name == "thresholds" else name for name in main]
    picker = {"name": "data", "label": "Data", "kind": "data", "group": "", "value": found.data.source.table.name}
    controls: list[Control] = [] if "data" in found.view.unused else [picker]
    for name, parameter in parameters(found.view.settings).items():
        if parameter.label and name not in found.unused and _can_be_changed(name, found):
            group = (
                "Page" if name in parameters(PageSettings) else "Data" if name in parameters(DataSettings) else "Model"
            )
            about = {"name": name, "label": parameter.label, "doc": parameter.doc.replace("`", ""), "group": group}
            controls.append(about | _field(parameter, found))
    return [control | {"main": main.index(control["name"]) if control["name"] in main else -1} for control in controls]


def _can_be_changed(name: str, found: Run) -> bool:
    return {"against": found.data.truth is not None, "sheet": len(found.data.source.table.sheets) > 1}.get(name, True)


def describe_drawing(data: Dataset) -> dict[str, Any]:
    """The classes to draw with, and a name for one more. It sorts last, so that the others keep their colours."""
    last = data.classes[-1] if data.classes else "@"
    try:
        fresh = str(int(max(number(name) for name in data.classes) // 1) + 1)
    except ValueError:
        fresh = chr(ord(last) + 1) if len(last) == 1 and "@" <= last < "Z" else f"{last}+"
    classes = list(zip(data.classes[:MOST_CLASSES], data.shown_classes, strict=False))
    return {"classes": classes, "new_class": fresh if len(classes) < MOST_CLASSES else None}


def _field(parameter: Any, found: Run) -> Control:
    data, table = found.data, found.data.source.table
    value = written_setting(parameter, getattr(found.settings, parameter.name))
    if parameter.name == "label":
        # The default goes unnamed, so that choosing it again is the way back to it, and to a drawing made with it.
        default = default_label(table, found.settings.features or ()).name
        options = [("" if name == default else name, name) for name in table.names]
        return {"kind": "choice", "value": options[table.names.index(data.label.name)][0], "options": options}
    if parameter.name == "sheet":
        return {
            "kind": "choice",
            "value": value,
            "options": [(name, name or "automatic") for name in ["", *table.sheets]],
        }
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
        "title": found.view.title,
    }
    return {
        "kind": "number" if isinstance(parameter, param.Number) else "text",
        "value": value,
        "example": examples.get(parameter.name, ""),
    }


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
