"""Whether a view can show some data and, if it cannot, the screen that says why and offers choices."""

from typing import Any

from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.datasets.dataset import Dataset
from boundary_lab.datasets.table import MOST_CLASSES, Table
from boundary_lab.engine.registry import VIEWS
from boundary_lab.errors import Unfit, listed, quoted
from boundary_lab.picture.page import Card, Layout, Picture
from boundary_lab.picture.text import Text, button, inside
from boundary_lab.view import View

MOST_CATEGORY_VALUES = 200
MOST_LABELS_OFFERED = 24


def check_suitable(view: View[Any, Any], data: Dataset) -> None:
    if view.label == "any":
        return
    label, table = data.label, data.source.table
    for column in [label, *map(table.column, data.names)]:
        if column.doubt:
            raise Unfit(column.doubt)
    if not data.features:
        need = "It needs a feature and a label, with a separator between."
        raise Unfit(f"{table.name} has only the column {quoted(label.name)}. {need}")
    if view.label == "measurement" and label.numbers is None:
        numeric = [column for column in table.columns if column.numbers is not None and not column.is_row_id]
        names = [column.name for column in sorted(numeric, key=lambda column: not column.is_continuous) if len(column)]
        cure = f"Set label to a numeric column: {listed(names)}." if names else f"{table.name} has no numeric column."
        raise Unfit(f"The label {label.name} is not a number. {cure}", better_labels=names)
    if view.label == "classes" and not data.classes and label.numbers is not None:
        cause = f"The label {label.name} is continuous, and {view.name} predicts classes."
        raise Unfit(f"{cause} Use the regression view, or set another label.", "regression", _class_columns(table))
    if data.n_classes > MOST_CLASSES:
        limit = f"the limit is {MOST_CLASSES}. Set label to another column."
        raise Unfit(
            f"The label {label.name} has {data.n_classes:,} classes, and {limit}", better_labels=_class_columns(table)
        )
    for name, values in ((feature.name, feature.values) for feature in data.features if feature.values is not None):
        if view.numbers_only:
            why = next((n for n in data.notes if n.startswith(f"{name} was read as text")), "A tree can use it.")
            cause = f"{name} is a category, and {view.name} needs numbers: there is no distance between its values."
            raise Unfit(f"{cause} {why}", "tree")
        if len(values) > MOST_CATEGORY_VALUES:
            raise Unfit(f"{name} has {len(values):,} different values, and the limit is {MOST_CATEGORY_VALUES}.")
    if not len(data.train):
        raise Unfit(f"{table.name} has no usable training row. {' '.join(data.notes[-2:])}".strip())


def _class_columns(table: Table) -> list[str]:
    """Those that could be a label of classes, the last first."""
    return [c.name for c in table.columns[::-1] if not c.is_continuous and 1 < len(c.values) <= MOST_CLASSES]


def choices_picture(view: View[Any, Any], data: Dataset, unfit: Unfit) -> Picture:
    """The data stays as it is until the reader chooses."""
    name, example, other = data.source.table.name, CATALOGUE[view.data].title, VIEWS[unfit.better_view]
    labels = [button(label, "primary", label=label) for label in unfit.better_labels[:MOST_LABELS_OFFERED]]
    offers: list[tuple[str, Text]] = [
        (f"Predict another column of {name}", labels),
        (f"Keep {name} as it is", button(f"Open it in {other.menu}", view=other.name)),
        ("Use data that suits this view", button(f"Open {example}", data=view.data)),
    ]
    body = [[inside("h2", heading), inside("div", ways, css="buttons")] for heading, ways in offers if ways]
    return Picture(sentence=str(unfit), layout=Layout(["choices"], "1fr"), blocks=[Card("choices", body)])
