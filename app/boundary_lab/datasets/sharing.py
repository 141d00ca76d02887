"""What may leave its owner's tab: a table and a drawing, cut down to what their picture uses."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.datasets.edits import Edit
from boundary_lab.datasets.selection import as_numbers, counterparts
from boundary_lab.datasets.table import ROLES, Column, Table
from boundary_lab.datasets.texts import Texts, paced
from boundary_lab.ml.arrays import Bools


def shared_table(data: Dataset) -> Table:
    """Given the label, the features and the same settings, it yields the same rows."""
    columns, left_out = _stripped(data, _in_use(data))
    if data.roles is not None:
        roles = (ROLES[0] if out else role for role, out in zip(data.roles.cells, left_out.tolist(), strict=True))
        columns.insert(0, Column.of_text(data.roles.name, roles))
    return Table("Shared table", columns)


def for_sharing(data: Dataset) -> Dataset:
    """The same rows, on tables that hold nothing else."""
    source, table, validation = data.source, shared_table(data), None
    if source.validation:
        columns, _ = _stripped(data, counterparts(_in_use(data), source.table, source.validation))
        validation = Table("Shared validation table", columns)
    return replace(
        data,
        source=replace(source, table=table, validation=validation),
        label=table.columns[-1],
        roles=None if data.roles is None else table.columns[0],
        reading_notes=[],
    )


def shared_edits(data: Dataset, edits: Sequence[Edit]) -> list[Edit]:
    """Without other features, and without the positions of rows that are left out."""
    names = set(data.names)
    new_ids = count(data.first_drawn_id)
    rows = [next(new_ids) if edit[0] == "add" else edit[1] for edit in edits]
    given = {row: set[str]() for row in range(data.first_drawn_id, next(new_ids))}  # each drawn point's features
    for row, edit in zip(rows, edits, strict=True):
        if row in given and edit[0] in ("add", "move"):
            given[row].update(edit[1 if edit[0] == "add" else 2])
    shown = {*data.train.ids.tolist(), *data.validation.ids.tolist()}

    shared = []
    for row, edit in paced(zip(rows, edits, strict=True), 100):
        # A point that lacks a feature keeps its steps, for its id and for the note that says what it lacks.
        hidden = row in given and not names <= given[row]
        step = [
            {name: 0 if hidden else value for name, value in part.items() if name in names}
            if isinstance(part, dict)
            else part
            for part in edit
        ]
        if step[0] != "move" or (step[2] and (row in shown or row in given)):
            shared.append(step)
    return shared


def _in_use(data: Dataset) -> list[Column]:
    return [*map(data.source.table.column, data.names), data.label]


def _stripped(data: Dataset, columns: Sequence[Column]) -> tuple[list[Column], Bools]:
    """The features and the label without the values of rows that are left out, and which rows those are."""
    kinds = [*(feature.values for feature in data.features), data.classes or None]
    left_out, present = np.zeros(len(columns[0]), bool), []
    for column, values in paced(zip(columns, kinds, strict=True), 1):
        present.append(~np.isnan(as_numbers(column, values)))
        present[-1][list(column.withheld)] = True
        left_out[list(column.withheld)] = True
        left_out |= ~present[-1]

    stripped = []
    for name, column, values, there in paced(
        zip([*data.names, data.label.name], columns, kinds, present, strict=True), 1
    ):
        kept, withheld = there & ~left_out, there & left_out
        numbers = None if column.numbers is None else np.where(kept, column.numbers, np.nan)
        text = None
        if values is not None or not column.is_continuous:
            cells = np.array(list(column.cells), object)
            # The picture still lists a category or class that only such rows have, and a report counts classes.
            pooled = cells[withheld].tolist() if values is not None else []
            pooled = pooled if column is columns[-1] else list(set(pooled) - set(cells[kept].tolist()))
            cells[~kept] = ""
            cells[np.flatnonzero(withheld)[: len(pooled)]] = sorted(pooled)
            text = Texts(cells.tolist())
        stripped.append(Column(name, numbers, text, withheld=np.flatnonzero(withheld).tolist()))
    return stripped, left_out
