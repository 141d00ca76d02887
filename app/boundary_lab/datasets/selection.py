"""From a source and the data settings to a Dataset: choose columns, leave out gaps, hold rows out."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from boundary_lab.datasets.dataset import Dataset, Feature, Rows
from boundary_lab.datasets.edits import Edit, apply_edits, classes_drawn
from boundary_lab.datasets.source import Source, Truth
from boundary_lab.datasets.table import Column, Table, in_class_order
from boundary_lab.errors import Refusal, out_of_range, quoted
from boundary_lab.ml.arrays import Array, Floats, canonical_order
from boundary_lab.ml.validation import hold_out
from boundary_lab.settings.shared import Settings
from boundary_lab.settings.text import number, written


def select(source: Source, settings: Settings, edits: Sequence[Edit], *, measure: bool) -> Dataset:
    """Never refuses a readable table for its kinds of column: each view says what it needs.

    With `measure`, a numeric label is a measurement however few values it has.
    """
    table = source.table
    label = table.column(settings.label, "label") if settings.label else table.columns[-1]
    chosen = _choose_features(table, label, settings.features)
    parts = [[*chosen, label]]
    if source.validation:
        parts.append([_counterpart(column, table, source.validation) for column in parts[0]])
    by_column = list(zip(*parts, strict=True))
    values = [None if column[0].numbers is not None else _values(column) for column in by_column[:-1]]
    classes: list[str] = []
    generated = source.generator is not None and label is table.columns[-1]
    measured = label.is_continuous or measure or (generated and not source.classes)
    if label.numbers is None or not measured:
        offered = source.classes if label is table.columns[-1] else ()
        classes = in_class_order({*_values(by_column[-1]), *offered, *classes_drawn(edits)})
    cells = np.column_stack(
        [_numbers(column, names) for column, names in zip(by_column, [*values, classes or None], strict=True)]
    )

    notes = [
        *table.notes,
        *(f"Validation file: {note}" for note in (source.validation.notes if source.validation else ())),
    ]
    gaps, own = np.isnan(cells), np.arange(len(cells)) < len(table)
    notes += _gap_notes(gaps[own], parts[0], "row") + _gap_notes(gaps[~own], parts[0], "validation row")
    notes += [] if settings.features else _row_id_notes(table, chosen)
    notes += _lookalike_notes(label.name, classes)
    ids = np.flatnonzero(~gaps.any(axis=1))
    y = cells[ids, -1]
    rows = _in_order(Rows(cells[ids, :-1], y.astype(np.intp) if classes else y, ids))
    strata = rows.y if classes else np.zeros(len(rows), int)
    validation = (
        rows.ids >= len(table) if source.validation else hold_out(rows.x, strata, settings.validation, settings.seed)
    )

    names = [column.name for column in chosen]
    shown = _renamed(names, settings.axis_names, "axis_names")
    limits = dict(zip(table.names, source.limits, strict=False))
    before = rows
    if edits:
        rows, validation = apply_edits(edits, rows, validation, names, classes, first_new_id=len(cells))
        order = canonical_order(rows.x, rows.y)
        rows, validation = rows[order], validation[order]
    features = [
        Feature(name, shown[f], values[f], *_extent(before.x[:, f], rows.x[:, f], values[f], limits.get(name)))
        for f, name in enumerate(names)
    ]
    truth = Truth(source.generator, source.noise, names) if source.generator and generated and not edits else None
    used = int((~validation).sum()) if source.validation else len(rows)
    # Beside a count or a threshold, a bare number would not read as a class.
    spoken = [f"class {name}" for name in classes] if label.numbers is not None else classes
    shown_classes = _renamed(spoken, settings.class_names, "class_names")
    return Dataset(
        source, features, label, classes, shown_classes, rows[~validation], rows[validation], used, notes, truth
    )


def _choose_features(table: Table, label: Column, wanted: list[str] | None) -> list[Column]:
    if wanted:
        # A column's own name may hold a comma.
        whole = [name for name in table.names if [part.strip() for part in name.split(",")] == wanted]
        chosen = [table.column(name, "features") for name in whole[:1] or wanted]
        if any(column is label for column in chosen):
            raise Refusal(f"features cannot include {quoted(label.name)}: it is the label.", "features")
        if len({column.name for column in chosen}) < len(chosen):
            raise out_of_range("features", written(wanted), "different columns")
        return chosen
    others = [column for column in table.columns if column is not label]
    numeric = [column for column in others if column.numbers is not None]
    if numeric:
        return ([column for column in numeric if not column.is_row_id] or numeric)[:2]
    return [column for column in others if not column.is_row_id] or others


def _counterpart(column: Column, table: Table, validation: Table) -> Column:
    """The same column in the validation file: by position if either has no header, and else by name."""
    numbered = [f"c{i}" for i in range(1, len(table.columns) + 1)]
    unnamed = len(validation.columns) == len(numbered) and numbered in (validation.names, table.names)
    other = validation.columns[table.names.index(column.name)] if unnamed else validation.column(column.name)
    if other.doubt:
        raise Refusal(other.doubt)
    if column.numbers is not None and other.numbers is None and column is not table.columns[-1]:
        raise Refusal(f"{column.name} holds numbers in {table.name}, but text in {validation.name}.")
    return other


def _values(columns: Sequence[Column]) -> list[str]:
    return columns[0].values if len(columns) == 1 else in_class_order({value for c in columns for value in c.values})


def _numbers(columns: Sequence[Column], values: Sequence[str] | None) -> Floats:
    """Numbers, or positions among `values`. NaN where a cell is missing."""
    if values is None:
        return np.concatenate([np.full(len(c), np.nan) if c.numbers is None else c.numbers for c in columns])
    codes = np.concatenate([column.codes(values) for column in columns])
    return np.where(codes < 0, np.nan, codes)


def _in_order(rows: Rows) -> Rows:
    return rows[canonical_order(rows.x, rows.y)] if rows.x.size else rows


def _gap_notes(gaps: Array, columns: Sequence[Column], noun: str) -> list[str]:
    """Each left-out row is counted once, under the first column that it lacks."""
    counts = np.bincount(gaps.argmax(axis=1)[gaps.any(axis=1)], minlength=len(columns))
    return [
        f"1 {noun} has no {column.name} and was left out."
        if count == 1
        else f"{count:,} {noun}s have no {column.name} and were left out."
        for column, count in zip(columns, counts, strict=True)
        if count
    ]


def _row_id_notes(table: Table, chosen: Sequence[Column]) -> list[str]:
    """For the numeric columns that the default features passed over."""
    names = [column.name for column in chosen]
    first_two = [column for column in table.columns[:-1] if column.numbers is not None][:2]
    skipped = [column.name for column in first_two if column.name not in names and column.is_row_id]
    return [f"{name} only numbers the rows, so it is no feature unless you choose it." for name in skipped]


def _lookalike_notes(label: str, classes: Sequence[str]) -> list[str]:
    alike = defaultdict(list)
    for name in classes[:1000]:
        key: object = name.casefold().rstrip(".")
        with suppress(ValueError):
            key = number(name)
        alike[key].append(quoted(name))
    return [
        f"In {label}, {' and '.join(names)} are written differently, so they are separate classes."
        for names in alike.values()
        if len(names) > 1
    ][:3]


def _renamed(names: Sequence[str], given: list[str] | None, setting: str) -> list[str]:
    given = given or []
    if len(given) > len(names):
        raise out_of_range(setting, written(given), f"at most {len(names)} names")
    return [(given[i] if i < len(given) else "") or name for i, name in enumerate(names)]


def _extent(
    before: Floats, after: Floats, values: Sequence[str] | None, limits: tuple[float, float] | None
) -> tuple[float, float]:
    """The range to draw, with a margin. Edits can widen it but never shift it, so the plane holds still."""
    if values is not None:
        return -0.5, len(values) - 0.5
    low, high = limits or ((before.min(), before.max()) if len(before) else (0.0, 1.0))
    margin = (0.025 if limits else 0.05) * (high - low) or abs(low) / 10 or 1.0
    return float(after.min(initial=low - margin)), float(after.max(initial=high + margin))
