"""Points that the user added, moved, relabelled or deleted, kept as a list of steps. Undo drops the last.

A step is ["add", {feature: value}, class], ["move", id, {feature: value}], ["label", id, class] or
["delete", id]. An id is a row's position in the table. Added rows are numbered after all the others.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from boundary_lab.datasets.dataset import Rows
from boundary_lab.datasets.packing import pack, unpack
from boundary_lab.datasets.table import LONGEST_NAME
from boundary_lab.datasets.texts import paced
from boundary_lab.errors import Refusal
from boundary_lab.ml.arrays import Bools
from boundary_lab.settings.text import LARGEST_NUMBER

Edit = list[Any]

MOST_EDITS = 5_000


def pack_edits(edits: Sequence[Edit]) -> str:
    if len(edits) > MOST_EDITS:
        raise Refusal(f"A drawing is limited to {MOST_EDITS:,} steps. Download it as CSV and open that.", "edits")
    return pack(edits) if edits else ""


def unpack_edits(text: str | None) -> list[Edit]:
    edits = unpack(text, "edits") if text else []
    if not isinstance(edits, list) or len(edits) > MOST_EDITS or not all(map(_well_formed, edits)):
        raise Refusal("edits is damaged: it holds no list of steps.", "edits")
    return edits


def classes_drawn(edits: Sequence[Edit]) -> set[str]:
    return {edit[2] for edit in edits if edit[0] in ("add", "label")}


def apply_edits(
    edits: Sequence[Edit],
    rows: Rows,
    validation: Bools,
    features: Sequence[str],
    classes: Sequence[str],
    first_new_id: int,
) -> tuple[Rows, Bools, Bools]:
    """The rows, their roles, and the gaps of the new rows that lack a feature in use and are left out.

    Every row keeps its role, and new rows train.
    """
    if not classes and classes_drawn(edits):
        raise Refusal("edits gives points a class, but this label is a measurement.", "edits")
    added = sum(edit[0] == "add" for edit in edits)
    x = np.vstack([rows.x, np.full((added, len(features)), np.nan)])
    y = np.concatenate([rows.y, np.zeros(added, rows.y.dtype)])
    ids = np.concatenate([rows.ids, first_new_id + np.arange(added)])
    position = {row_id: i for i, row_id in enumerate(ids.tolist())}
    kept, next_new = np.ones(len(ids), bool), len(rows)
    for action, *details in paced(edits, 100):
        if action == "add":
            row, next_new = next_new, next_new + 1
        elif (row := position.get(details.pop(0), -1)) < 0:
            continue
        kept[row] &= action != "delete"
        for detail in details:
            if isinstance(detail, str):
                y[row] = classes.index(detail)
            else:
                x[row] = [detail.get(name, value) for name, value in zip(features, x[row], strict=True)]
    gaps = np.isnan(x[len(rows) :]) & kept[len(rows) :, None]
    kept[len(rows) :] &= ~gaps.any(axis=1)
    return Rows(x, y, ids)[kept], np.concatenate([validation, np.zeros(added, bool)])[kept], gaps


def _well_formed(edit: object) -> bool:
    match edit:
        case ["add", dict(values), str(name)]:
            return _are_numbers(values) and 0 < len(name) <= LONGEST_NAME
        case ["move", int(), dict(values)]:
            return _are_numbers(values)
        case ["label", int(), str(name)]:
            return 0 < len(name) <= LONGEST_NAME
        case ["delete", int()]:
            return True
    return False


def _are_numbers(values: dict[str, object]) -> bool:
    return all(isinstance(value, int | float) and abs(value) <= LARGEST_NUMBER for value in values.values())
