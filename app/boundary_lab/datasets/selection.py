"""From a source and the data settings to a Dataset: choose columns, leave out gaps, hold rows out."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from boundary_lab.datasets.dataset import Dataset, Feature, Rows
from boundary_lab.datasets.edits import Edit, apply_edits, classes_drawn
from boundary_lab.datasets.source import Source, Truth
from boundary_lab.datasets.table import MOST_CLASSES, Column, Table, in_class_order
from boundary_lab.datasets.texts import paced
from boundary_lab.errors import Refusal, out_of_range, quoted
from boundary_lab.ml.arrays import Bools, Floats, canonical_order
from boundary_lab.ml.cancellation import checkpoint
from boundary_lab.ml.validation import hold_out
from boundary_lab.settings.shared import Settings
from boundary_lab.settings.text import number, written
from boundary_lab.settings.zoom import window_of


def select(source: Source, settings: Settings, edits: Sequence[Edit], *, measure: bool) -> Dataset:
    """Never refuses a readable table for its kinds of column: each view says what it needs.

    With `measure`, a numeric label is a measurement however few values it has.
    """
    table = source.table
    chosen, label, roles = _choose_columns(table, settings)
    parts = [[*chosen, label]]
    if source.validation and (settings.validation or source.has_validation_file):
        parts.append(counterparts(parts[0], table, source.validation))
    by_column = list(zip(*parts, strict=True))
    values = [None if column[0].numbers is not None else _values(column) for column in by_column[:-1]]
    classes: list[str] = []
    generated = source.generator is not None and label is table.columns[-1]
    measured = label.is_continuous or measure or (generated and not source.classes)
    if label.numbers is None or not measured:
        offered = source.classes if label is table.columns[-1] else ()
        classes = in_class_order({*_values(by_column[-1]), *offered, *classes_drawn(edits)})
    cells, gaps, usable = _gather(by_column, [*values, classes or None])

    own = np.arange(len(cells)) < len(table)
    notes = _gap_notes(gaps[own], parts[0], "row") + _gap_notes(gaps[~own], parts[0], "validation row")
    if unshared := int((~usable & ~gaps.any(axis=1)).sum()):
        notes.append(f"Rows that were shared without their values were left out: {unshared:,}.")
    ids = np.flatnonzero(usable)
    y = cells[ids, -1]
    rows = _in_order(Rows(cells[ids, :-1], y.astype(np.intp) if classes else y, ids))
    del cells
    if source.validation:
        validation = rows.ids >= len(table)
    elif roles is not None and settings.validation:
        validation = roles.is_validation[rows.ids]
    else:
        strata = rows.y if classes else np.zeros(len(rows), int)
        validation = hold_out(rows.x, strata, settings.validation, settings.seed)

    names = [column.name for column in chosen]
    shown = _renamed(names, settings.axis_names, "axis_names", most=len(names))
    limits = dict(zip(table.names, source.limits, strict=False))
    before = rows
    if edits:
        first_new_id = len(table) + len(source.validation or ())
        rows, validation, drawn_gaps = apply_edits(edits, rows, validation, names, classes, first_new_id)
        notes += _gap_notes(drawn_gaps, chosen, "drawn point") if chosen else []
        order = canonical_order(rows.x, rows.y)
        rows, validation = rows[order], validation[order]
    features = [
        Feature(name, shown[f], values[f], *_extent(before.x[:, f], rows.x[:, f], values[f], limits.get(name)))
        for f, name in paced(enumerate(names), 1)
    ]
    truth = (
        Truth(source.generator, source.noise, tuple(names)) if source.generator and generated and not edits else None
    )
    used = int((~validation).sum()) if source.validation else len(rows)
    # Beside a count or a threshold, a bare number would not read as a class.
    spoken = [f"class {name}" for name in classes] if label.numbers is not None else classes
    shown_classes = _renamed(spoken, settings.class_names, "class_names", most=max(len(classes), MOST_CLASSES))
    reading_notes = [
        *table.notes,
        *(f"Validation file: {note}" for note in (source.validation.notes if source.validation else ())),
        *([] if settings.features else _row_id_notes(table, chosen)),
    ]
    reading_notes += [
        f"{column.name} does not say which rows are held out, since it has {quoted(stray)} beside train and validation."
        for column in table.columns
        if (stray := column.stray_role) is not None
    ]
    if surplus := (settings.class_names or [])[len(classes) :]:
        reading_notes.append(
            f"class_names has more names than there are classes. Not used: {quoted(written(surplus))}."
        )
    notes += _lookalike_notes(label.name, classes)
    train, held_out = rows[~validation], rows[validation]
    about = used, roles, reading_notes, notes, truth, window_of(settings.zoom)
    return Dataset(source, features, label, classes, shown_classes, train, held_out, *about)


def counterparts(columns: Sequence[Column], table: Table, validation: Table) -> list[Column]:
    """The features and the label in the validation file: by position if either has no header, and else by name."""
    numbered = [f"c{i}" for i in range(1, len(table.columns) + 1)]
    unnamed = len(validation.columns) == len(numbered) and numbered in (validation.names, table.names)
    others = [validation.columns[table.names.index(c.name)] if unnamed else validation.column(c.name) for c in columns]
    for column, other in zip(columns, others, strict=True):
        if other.doubt:
            raise Refusal(other.doubt)
        if column.numbers is not None and other.numbers is None and column is not columns[-1]:
            raise Refusal(f"{column.name} holds numbers in {table.name}, but text in {validation.name}.")
    return others


def _choose_columns(table: Table, settings: Settings) -> tuple[list[Column], Column, Column | None]:
    """The features, the label, and the roles. A column that the settings name is never taken for the roles."""
    label = table.column(settings.label, "label") if settings.label else None
    wanted = settings.features or []
    # A column's own name may hold a comma.
    whole = [name for name in table.names if [part.strip() for part in name.split(",")] == wanted]
    chosen = [table.column(name, "features") for name in whole[:1] or wanted]
    named = {column.name for column in [*chosen, label] if column is not None}
    roles = _roles(table, named)
    others = [column for column in table.columns if column is not roles]
    if not others:
        return [], table.columns[0], None
    label = default_label(table, named) if label is None else label
    if any(column is label for column in chosen):
        raise Refusal(f"features cannot include {quoted(label.name)}: it is the label.", "features")
    if len({column.name for column in chosen}) < len(chosen):
        raise out_of_range("features", written(wanted), "different columns")
    return chosen or _default_features([column for column in others if column is not label]), label, roles


def _roles(table: Table, named: Collection[str]) -> Column | None:
    return next((column for column in table.columns if column.name not in named and column.holds_roles), None)


def default_label(table: Table, named: Collection[str]) -> Column:
    """The last column, unless that holds the roles. `named` are the columns that the settings name."""
    roles = _roles(table, named)
    return next((column for column in table.columns[::-1] if column is not roles), table.columns[0])


def _default_features(columns: list[Column]) -> list[Column]:
    numeric = [column for column in columns if column.numbers is not None]
    usable = (column for column in paced(numeric or columns, 1) if not column.is_row_id)
    most = 2 if numeric else None
    return list(islice(usable, most)) or (numeric or columns)[:most]


def _gather(
    by_column: Sequence[Sequence[Column]], kinds: Sequence[Sequence[str] | None]
) -> tuple[Floats, Bools, Bools]:
    """Every cell as a number, the gaps among them, and which rows can be used."""
    cells = np.empty((sum(map(len, by_column[0])), len(by_column)))
    withheld = np.zeros(cells.shape, bool)
    for position, (parts, values) in enumerate(zip(by_column, kinds, strict=True)):
        checkpoint()
        cells[:, position] = np.concatenate([as_numbers(column, values) for column in parts])
        withheld[[*parts[0].withheld, *(len(parts[0]) + row for c in parts[1:] for row in c.withheld)], position] = True
    gaps = np.isnan(cells) & ~withheld
    return cells, gaps, np.asarray(~(gaps | withheld).any(axis=1))


def _values(columns: Sequence[Column]) -> list[str]:
    return columns[0].values if len(columns) == 1 else in_class_order({value for c in columns for value in c.values})


def as_numbers(column: Column, values: Sequence[str] | None) -> Floats:
    """Numbers, or positions among `values`. NaN where a cell is missing."""
    if values is None:
        return np.full(len(column), np.nan) if column.numbers is None else column.numbers
    codes = column.codes(values)
    return np.where(codes < 0, np.nan, codes)


def _in_order(rows: Rows) -> Rows:
    checkpoint()
    return rows[canonical_order(rows.x, rows.y)] if rows.x.size else rows


def _gap_notes(gaps: Bools, columns: Sequence[Column], noun: str) -> list[str]:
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


def _renamed(names: Sequence[str], given: list[str] | None, setting: str, most: int) -> list[str]:
    given = given or []
    if len(given) > most:
        raise out_of_range(setting, written(given), f"at most {most} names")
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
