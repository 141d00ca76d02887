"""What is shared rebuilds the picture, and holds nothing else."""

import csv
import io
import json
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boundary_lab.datasets.reading.tables import Hints, read_table, table_of
from boundary_lab.datasets.saving import table_as_json, table_from_json
from boundary_lab.datasets.selection import select
from boundary_lab.datasets.sharing import for_sharing, shared_edits, shared_table
from boundary_lab.datasets.source import Source
from boundary_lab.settings.shared import Settings
from tests.support.workbooks import marked_workbook

SECRET = 987654.25
ROWS = [
    ["MARK title"],
    [],
    ["MARK id", "a", "b", "MARK other", "MARK remark", "kind"],
    *([i, i * i % 11 + 0.5, i % 4, SECRET, f"MARK {i}", "pq"[i % 2]] for i in range(30)),
    [30, SECRET, "MARK slip", 1, "MARK", "p"],
    [31, None, SECRET, 1, "MARK", "q"],
    [32, SECRET, SECRET, 1, "MARK", None],
    [],
    ["Source: MARK footnote"],
]
EDITS = [
    ["add", {"a": 1, "b": 2, "MARK other": SECRET}, "p"],
    ["add", {"a": SECRET, "MARK other": 1}, "q"],
    ["move", 0, {"MARK other": SECRET}],
    ["move", 30, {"a": SECRET}],
]


def as_text():
    text = io.StringIO()
    csv.writer(text).writerows(ROWS)
    return text.getvalue().encode()


def as_workbook():
    return marked_workbook(ROWS)


def through_a_link(table):
    return table_from_json(json.loads(json.dumps(table_as_json(table))), "table")


def picture(data):
    rows = [part.tolist() for rows in (data.train, data.validation) for part in (rows.x, rows.y, rows.ids)]
    return rows, data.features, data.shown_classes, data.picture_notes, data.summary()["classes"]


@pytest.mark.parametrize("make", [as_text, as_workbook])
def test_no_unused_place_of_a_file_is_shared(make):
    table = read_table(make(), "MARK file", Hints())
    data = select(Source(table, table), Settings(), EDITS, measure=False)
    assert data.names == ["a", "b"] and "MARK" in str(data.reading_notes)
    link = json.dumps([table_as_json(shared_table(data)), shared_edits(data, EDITS)])
    assert "MARK" not in link and "987654" not in link
    whole, offline = pickle.dumps(data), pickle.dumps(for_sharing(data))
    for trace in b"MARK", b"987654", np.float64(SECRET).tobytes():
        assert trace in whole and trace not in offline
    again = select(for_sharing(data).source, Settings(features=["a", "b"]), shared_edits(data, EDITS), measure=False)
    assert picture(again) == picture(for_sharing(data)) == picture(data)


@settings(max_examples=200)
@given(st.integers(0, 10**6))
def test_a_shared_table_and_drawing_rebuild_the_picture(seed):
    random = np.random.default_rng(seed)
    count, gaps = random.choice([4, 26]), random.choice([0, 0.1, 0.5])

    def column(kind):
        pool = [random.normal(size=count).round(4), ["0", "01", "2", "2"] * 9 + ["slip"], list("abcdefghij")][kind]
        cells = pool if kind == 0 else random.choice(pool, count)
        return ["" if random.random() < gaps else str(cell) for cell in cells]

    frame = {"role": random.choice(["train", "validation"], count).tolist()} if random.random() < 0.4 else {}
    frame |= {name: column(random.integers(3)) for name in "uvwy"}
    source, measure = Source(table_of(frame, "t")), random.random() < 0.2
    names = random.choice(list("uvw"), random.integers(1, 4), replace=False).tolist()
    chosen = Settings(features=names, label="y", validation=random.choice([0, 0.3]).item(), seed=seed)
    edits = []
    for action in random.choice(["add", "move", "label", "delete"], 8).tolist():
        row, spot = int(random.integers(count + 3)), {name: 1 for name in "uvw" if random.random() < 0.7}
        edits += [[action, *{"add": [spot, "2"], "move": [row, spot], "label": [row, "z"], "delete": [row]}[action]]]
    edits = edits if select(source, chosen, [], measure=measure).classes else []
    data = select(source, chosen, edits, measure=measure)
    shared = data
    for _ in range(2):  # whoever gets a link can share it again
        table, edits = through_a_link(shared_table(shared)), shared_edits(shared, edits)
        shared = select(Source(table), chosen, edits, measure=measure)
        assert picture(shared) == picture(data)
        assert table.names == ["role"] * ("role" in frame) + [*names, "y"]


def test_a_row_that_was_left_out_does_not_return_with_other_features():
    table = table_of({"a": [1.5, np.nan, 4], "sky": ["wet", "fog", "dry"], "kind": ["p", "q", "q"]}, "t")
    shared = through_a_link(shared_table(select(Source(table), Settings(features=["a", "sky"]), [], measure=False)))
    data = select(Source(shared), Settings(features=["sky"], validation=0), [], measure=False)
    assert sorted(data.train.ids) == [0, 2]
    assert data.notes == ["Rows that were shared without their values were left out: 1."]
