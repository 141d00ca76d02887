"""Files as people save them give the same table as a clean file, or a message that names the cause."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boundary_lab import Refusal, report
from tests.datasets.files import CLEAN, FORMS, SEMICOLONS, TABLE, read


@pytest.mark.parametrize("form", FORMS)
def test_a_form_reads_as_the_clean_file(form):
    assert read(FORMS[form]) == TABLE


names = st.sampled_from(["Größe", "poids (kg)", "x1", "x2", "Année", "unit price", "été", "score"])
words = st.sampled_from(["oak", "élan", "NA", "no lenses", "it's", "Señor", "a/b", "None", "très bien"])


@settings(max_examples=400)
@given(st.data(), st.integers(0, 10**6))
def test_random_tables_in_random_forms_read_back(data, seed):
    random, pick = np.random.default_rng(seed), lambda *options: data.draw(st.sampled_from(options))
    heads = data.draw(st.lists(names, min_size=2, max_size=6, unique=True))
    classes, count = data.draw(st.lists(words, min_size=2, max_size=3, unique=True)), pick(4, 9, 60)
    table = {
        name: np.round(random.normal(size=count) * pick(1, 50, 9000), pick(0, 1, 2, 4)).tolist() for name in heads[:-1]
    }
    table[heads[-1]] = [classes[i % 2 - 1] for i in range(count)]
    separator = pick(",", ";", "\t", "|")
    mark, gap, header = (
        pick(".", ",") if separator in ";\t" else ".",
        pick(None, "", "?", "NA"),
        pick(True, True, False),
    )
    cells = [
        [f"{value:.10g}".replace(".", mark) for value in row[:-1]] + [row[-1]]
        for row in zip(*table.values(), strict=True)
    ]
    if gap is not None:
        row = random.integers(count)
        cells[row][0], table[heads[0]][row] = gap, None
    text = io.StringIO()
    writer = csv.writer(
        text,
        delimiter=separator,
        lineterminator=pick("\n", "\r\n", "\r"),
        quoting=pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    )
    title, padding = pick([], [], [["Survey of the park"], []], [["Results"]]), pick([], [""])
    writer.writerows(title + [row + padding for row in [heads] * header + cells] + pick([], [[], []]))
    expected = table if header else {f"c{i}": values for i, values in enumerate(table.values(), 1)}
    assert read(text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252"))) == expected


@settings(max_examples=300)
@given(st.sampled_from(sorted(FORMS)), st.integers(0, 10**6))
def test_a_damaged_file_gets_a_table_or_a_refusal(tmp_path_factory, form, seed):
    random = np.random.default_rng(seed)
    content = bytearray(FORMS[form] if isinstance(FORMS[form], bytes) else FORMS[form].encode())
    for _ in range(random.integers(1, 6)):
        start = random.integers(len(content) + 1)
        content[start : start + random.choice([0, 1, 30])] = random.choice(
            [*b'",;\n\t\0 -.e1\xff'], random.integers(3)
        ).tolist()
    path = tmp_path_factory.getbasetemp() / "damaged.csv"
    path.write_bytes(content)
    try:
        assert report("tree", path)["data"]["used"] > 0
    except Refusal as refusal:
        assert "\n" not in str(refusal)


def test_with_no_header_columns_are_numbered_and_no_row_is_lost():
    assert read(CLEAN.split("\n", 1)[1]) == dict(zip(["c1", "c2", "c3"], TABLE.values(), strict=True))
    assert read("1,5;2,5;0\n3,5;4,5;1\n")["c2"] == [2.5, 4.5]
    assert read("hot,dry,go\nhot,wet,stay\ncold,dry,go\n")["c1"] == ["hot", "hot", "cold"]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("remark", ["tall, old and dry", "a,b,c,d", "a;b", "a|b|c", "Room 1 of 4", "2024-01-10 10:34"])
def test_another_separator_in_every_row_stays_in_its_cell(separator, header, remark):
    text = io.StringIO()
    rows = [[i + 0.5, remark, 7 * i, "ab"[i % 2]] for i in range(6)]
    csv.writer(text, delimiter=separator).writerows([["x", "remark", "y", "kind"]] * header + rows)
    assert list(read(text.getvalue()).values()) == [list(column) for column in zip(*rows, strict=True)]


def test_a_header_or_a_sep_line_settles_an_unclear_separator():
    rows = "1,5 oak\n2,25 elm\n4,5 oak\n"
    with pytest.raises(Refusal, match=r"commas or spaces.*sep="):
        read(rows)
    assert read("size kind\n" + rows)["size"] == read("sep= \n" + rows)["c1"] == [1.5, 2.25, 4.5]
    assert read("size,kind\n" + rows)["size"] == [1, 2, 4]


def test_one_column_keeps_its_spaces():
    assert read("town\nParis\nNew York\nParis\nRome\n") == {"town": ["Paris", "New York", "Paris", "Rome"]}


def test_a_header_of_numbers_is_still_a_header():
    assert list(read("0,1,2\n1.5,2.5,0\n0.5,1.5,1\n2.5,0.1,1\n")) == ["0", "1", "2"]
    assert list(read("2019,2020,kind\n1.5,2.5,a\n0.5,1.5,b\n2.5,0.1,a\n")) == ["2019", "2020", "kind"]


@pytest.mark.parametrize("header", ["0,1,target", "450,550,kind", "100m,400m,kind"])
def test_number_like_names_do_not_become_a_row(header):
    label = "01" if "target" in header else "ab"
    assert list(read(header + "".join(f"\n{i}.5,{i * i}.25,{label[i % 2]}" for i in range(8)))) == header.split(",")


def test_a_first_row_with_a_gap_or_slips_is_still_data():
    assert read(",b\n2,a\n1,b\n5,a\n")["c2"] == ["b", "a", "b", "a"]
    assert len(read("x,y,kind\n<0.1,<0.1,a\n" + "1.5,2,a\n2.5,4,b\n" * 3)["x"]) == 7


def test_an_unnamed_row_of_sums_is_no_data():
    assert read("id,x,kind\n1,1.5,0\n2,4,1\n3,5.5,1\n,11,2\n")["x"] == [1.5, 4, 5.5]


def test_a_bare_number_among_thousands_is_pointed_out():
    assert read("pay,kind\n50k,a\n60k,b\n45000,a\n70k,b\n")["pay"] == [50, 60, None, 70]


def test_a_validation_file_is_read_with_the_training_files_decimal_mark(write):
    validation = write("size;weight;kind\n1;15.123;oak\n", "held.csv")
    assert (
        report("knn", write(SEMICOLONS), validation=validation, k=1, scale="none")["curve"][0]["validation_wrong"] == 0
    )


def test_in_a_semicolon_file_a_lone_comma_is_the_decimal_mark():
    assert read("x;kind\n1,200;a\n2,500;b\n")["x"] == [1.2, 2.5]


def test_an_ambiguous_number_is_refused_until_the_mark_is_named(write):
    path = write("x\tkind\n1,200\ta\n2,500\tb\n")
    for view in ("data", "knn"):
        with pytest.raises(Refusal, match=r"row 2 has 1,200.*decimal="):
            report(view, path)
    assert report("data", path, decimal="point")["data"]["columns"][0]["max"] == 2500
    assert report("data", path, decimal="comma")["data"]["columns"][0]["max"] == 2.5


@pytest.mark.parametrize("slip", ["2.2S", "2..25", "about 2", "2.25 cm"])
def test_one_mistyped_cell_is_pointed_out_by_row(write, slip):
    numbers = report("knn", write(CLEAN.replace("2.25", slip)), k=1)
    assert numbers["data"]["features"] == ["size", "weight"] and numbers["data"]["used"] == 3
    assert f"row 3 has “{slip}”" in numbers["notes"][0]


def test_a_row_id_is_no_default_feature(write):
    assert report("data", write("id,a,b,kind\n3,0.5,7,p\n1,0.1,2,q\n2,0.9,9,p\n"))["data"]["features"] == ["a", "b"]


def test_columns_that_share_a_name_are_all_kept():
    assert read("x,x,kind\n1,2,a\n5,6,b\n") == {"x": [1, 5], "x (2)": [2, 6], "kind": ["a", "b"]}
