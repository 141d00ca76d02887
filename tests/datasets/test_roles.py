"""Which rows are held out: a role column, built-in validation rows, and a saved CSV that is opened again."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boundary_lab import Refusal, report
from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.datasets.packing import pack
from boundary_lab.datasets.reading.tables import Hints, read_table, table_of
from boundary_lab.datasets.saving import as_csv
from boundary_lab.datasets.selection import select
from boundary_lab.datasets.source import Source
from boundary_lab.settings.shared import Settings
from boundary_lab.settings.text import build, written

ROLES = "x,kind,role\n1.5,a,train\n2.5,a,validation\n4.5,b,train\n7.5,b,train\n9.5,b,train\n0.5,a,validation\n"


def sizes(numbers):
    return numbers["data"]["train"], numbers["data"]["validation"]


def results(numbers):
    return {name: part for name, part in numbers.items() if name not in ("settings", "data", "notes")}, sizes(numbers)


def rows_of(data):
    names = [*(feature.values for feature in data.features), data.classes or None]
    return [
        sorted(
            [value if values is None else values[int(value)] for value, values in zip(row, names, strict=True)]
            for row in np.column_stack([rows.x, rows.y]).tolist()
        )
        for rows in (data.train, data.validation)
    ]


def test_a_role_column_holds_rows_out_and_is_neither_label_nor_feature(write):
    numbers = report("tree", write(ROLES), validation=0.9)
    assert (numbers["data"]["label"], numbers["data"]["features"], sizes(numbers)) == ("kind", ["x"], (4, 2))
    assert report("data", write("role,sky,go\ntrain,wet,no\nvalidation,dry,yes\n"))["data"]["features"] == ["sky"]


def test_roles_give_way_to_validation_0_and_to_a_validation_file(write):
    assert sizes(report("tree", write(ROLES), validation=0)) == (6, 0)
    held = write("x,kind\n3.5,a\n", "held.csv")
    assert sizes(report("tree", write(ROLES), validation=held)) == (6, 1)


def test_a_role_column_with_other_words_is_an_ordinary_column(write):
    assert report("data", write(ROLES.replace("1.5,a,train", "1.5,a,test")))["data"]["label"] == "role"


@pytest.mark.parametrize("named", [{"label": "role", "features": "x"}, {"label": "kind", "features": "x,role"}])
def test_a_link_or_scene_that_names_its_role_column_still_uses_it(write, named):
    x, kind, role = zip(*(line.split(",") for line in ROLES.split()[1:]), strict=True)
    columns = [{"name": "x", "numbers": list(map(float, x))}, {"name": "kind", "text": kind}]
    table = {"name": "t", "columns": [*columns, {"name": "role", "text": role}]}
    scene = {"format": "boundary-lab scene", "version": 1, "settings": named, "table": table}
    for numbers in report("tree", table=pack(table), **named), report("tree", write(json.dumps(scene))):
        assert (numbers["data"]["label"], written(numbers["data"]["features"])) == tuple(named.values())


def test_validation_0_leaves_built_in_validation_rows_out_and_ids_keep_their_meaning():
    source = CATALOGUE["band"].load(Settings(rows=61, noise=0.1))
    edits = [["add", {"x1": 1, "x2": 2}, "0"], ["move", 261, {"x1": 3}], ["delete", 61], ["delete", 0]]
    usual, without = (select(source, Settings(validation=share), edits, measure=False) for share in (0.3, 0))
    assert (len(usual.validation), len(without.validation), without.has_own_validation) == (199, 0, True)
    assert without.train.ids.tolist() == usual.train.ids.tolist()
    assert without.train.x[without.train.ids == 261].tolist() == [[3, 2]]


@pytest.mark.parametrize("name", CATALOGUE)
def test_built_in_data_gives_the_same_numbers_from_its_saved_csv(write, name):
    state = {key: text for key, text in CATALOGUE[name].defaults.items() if key not in ("k", "depth")}
    edits = [["add", {"x1": i / 8, "x2": i * i % 7}, "AB"[i % 2]] for i in range(9)] if name == "blank" else []
    chosen, measure = build(Settings, state), name in ("wave", "auto_mpg")
    data = select(CATALOGUE[name].load(chosen), chosen, edits, measure=measure)
    path = write(as_csv(data))
    same = {"features": written(data.names), "scale": "none", "k": 3, "depth": 3}
    same |= {key: state[key] for key in ("thresholds", "branches") if key in state}
    for view in ["regression"] if measure else ["tree"] if data.has_categories else ["tree", "knn"]:
        original, again = results(report(view, name, edits=pack(edits), **same)), results(report(view, path, **same))
        assert again[1] == original[1] and again[0]["curve"] == original[0]["curve"]
        assert again[0].get("nodes") == original[0].get("nodes")


NAMES = [
    "role",
    "role (2)",
    "=sum",
    "+",
    "-x",
    "@a",
    "'=b",
    "a;b;c",
    'say "hi"',
    "a, b",
    "2019",
    "1",
    "1.5",
    "# n",
    "%",
]
CATEGORIES = [["train", "validation"], ["+", "-", "'-", "=1+1"], ["a;b", "c|d", "e f g", "x,y"], ["Total", "max", "NA"]]
CLASSES = [*CATEGORIES, ["007", "7", "7.0"], ["-1", "+1"], ["1,5", "2,5"], ["1.234", "1e3"], ["0", "1"], ["1%", "2%"]]


@settings(max_examples=300)
@given(st.integers(0, 10**6))
def test_any_table_comes_back_from_its_saved_csv(seed):
    random = np.random.default_rng(seed)
    *names, label = random.choice(NAMES, random.integers(2, 5), replace=False).tolist()
    count = random.choice([2, 3, 8, 60])

    def words(choices):
        return random.choice(choices[random.integers(len(choices))], count).tolist()

    def numbers():
        return np.round(random.normal(size=count) * random.choice([1, 200, 1e12]), random.choice([0, 3, 17]))

    frame = {name: numbers() if random.random() < 0.6 else words(CATEGORIES) for name in names}
    frame[label] = words(CLASSES)
    chosen = Settings(features=names, label=label, validation=random.choice([0, 0.3]).item(), seed=seed)
    data = select(Source(table_of(frame, "t")), chosen, [["delete", 7], ["move", 6, {}]], measure=False)
    table = read_table(as_csv(data).encode(), "t", Hints())
    again = select(Source(table), Settings(features=names), [], measure=False)
    assert (again.names, again.label.name, rows_of(again)) == (names, label, rows_of(data))


def test_drawn_points_that_lack_a_feature_are_counted_in_a_note():
    edits = [["add", {"x1": 0, "x2": 0}, "0"]] * 3 + [["delete", 500]]
    numbers = report("data", "circle", features="x1,x3", edits=pack(edits))
    assert numbers["notes"] == ["2 drawn points have no x3 and were left out."]


def test_surplus_class_names_are_ignored_with_a_note():
    source = CATALOGUE["blank"].load(Settings())
    data = select(source, Settings(class_names=["cats", "dogs", "owls"]), [], measure=False)
    assert data.shown_classes == ["cats", "dogs"] and "owls" in data.reading_notes[0] and not data.picture_notes
    with pytest.raises(Refusal, match="at most 20"):
        report("knn", class_names=",".join("n" * 21))


def test_roles_may_be_in_any_letter_case_and_a_stray_one_is_named(write):
    shouted = report("data", write(ROLES.replace("role", "Role").replace("validation", "VALIDATION", 1)))
    assert (shouted["data"]["validation"], shouted["data"]["label"], shouted["notes"]) == (2, "kind", [])
    assert "since it has “test” beside" in report("data", write(ROLES + "3.5,b,test\n"))["notes"][-1]
