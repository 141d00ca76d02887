"""Files as people save them give the same table as a clean file, or a message that names the cause."""

import csv
import io
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from boundary_lab import Refusal, report
from boundary_lab.datasets.reading.tables import Hints, read_table
from boundary_lab.datasets.saving import Scene, write_scene
from boundary_lab.datasets.user_data import open_bytes
from boundary_lab.ml.cancellation import watched

CLEAN = "size,weight,kind\n1.5,1200,oak\n2.25,950,elm\n-3,15300,oak\n4.5,2100,elm\n"
TABLE = {"size": [1.5, 2.25, -3, 4.5], "weight": [1200, 950, 15300, 2100], "kind": ["oak", "elm", "oak", "elm"]}
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def read(content, **hints):
    table = read_table(content if isinstance(content, bytes) else content.encode(), "table", Hints(**hints))
    return {
        column.name: list(column.cells)
        if column.numbers is None
        else [None if np.isnan(v) else v for v in column.numbers]
        for column in table.columns
    }


def workbook(*sheets, kind="xlsx"):
    book = xlwt.Workbook() if kind == "xls" else openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.add_sheet(f"S{number}") if kind == "xls" else book.create_sheet(f"S{number}")
        for r, row in enumerate(rows):
            for c, value in enumerate(row):
                sheet.write(r, c, value) if kind == "xls" else sheet.cell(r + 1, c + 1, value)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


ROWS = [list(TABLE), *zip(*TABLE.values(), strict=True)]
FORMS = {
    "semicolons and decimal commas": SEMICOLONS,
    "thousands points": SEMICOLONS.replace("1200", "1.200").replace("15300", "15.300").replace("2100", "2.100"),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("15300", '"15,300"'),
    "thousands spaces": SEMICOLONS.replace("15300", "15\u00a0300,0").replace("1200", "1 200"),
    "thousands apostrophes": CLEAN.replace("15300", "15'300"),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("2.25", '"2,25"').replace("4.5", '"4,5"'),
    "a true minus sign": CLEAN.replace("-", "−"),
    "currency": CLEAN.replace("1200", "$1200")
    .replace("950", "$950")
    .replace("15300", '"$15,300"')
    .replace("2100", "$2100"),
    "sep line": "sep=;\r\n" + SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "uneven tabs": CLEAN.replace(",", "\t").replace("950\t", "950\t\t"),
    "aligned": " size  weight kind\n  1.5    1200  oak\n 2.25     950  elm\n   -3   15300  oak\n  4.5    2100  elm\n",
    "markdown": "| size | weight | kind |\n|---|---|---|\n"
    + "".join(f"|{line.replace(',', ' | ')}|\n" for line in CLEAN.split()[1:]),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "bom": CLEAN.encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r"),
    "title": "Trees in the park, 2024\n\n" + CLEAN,
    "title in cells": "Trees,,\n,,\n" + CLEAN,
    "details": "Exported by,Parks office\nRows,4\n\n" + CLEAN,
    "units row": CLEAN.replace("kind\n", "kind\n(m),(kg),\n"),
    "group row": "Measures,,Species\n" + CLEAN,
    "total and source": CLEAN + "Total,19550,\n\nSource: parks office\n",
    "empty rows and columns": "\n".join(f",{line},," for line in CLEAN.replace(",", ",,").split()) + "\n,,,\n\n",
    "padded": CLEAN.replace(",", " ,  "),
    "index": "\n".join(f"{i - 1 if i else ''},{line}" for i, line in enumerate(CLEAN.split())),
    "row names from R": "\n".join(
        f'"{i}" {line}' if i else line for i, line in enumerate(CLEAN.replace(",", " ").splitlines())
    ),
    "a title with as many cells as the header": "Biology 101, Lab 3, Fall\n" + CLEAN,
    "comments": "# made by me, on monday, at home\n# units: m\n" + CLEAN,
    "a header in a comment": "# " + CLEAN,
    "a title with commas over aligned text": "Table 1: Sizes, weights, and kinds\n" + CLEAN.replace(",", "   "),
    "spaces and tabs mixed": CLEAN.replace(",", " ").replace(" oak", "\toak").replace(" elm", "\telm"),
    "spaces and decimal commas": SEMICOLONS.replace(";", " "),
    "a total named in the label": CLEAN + "5.25,19550,Total\n",
    "summaries and notes": CLEAN + "Mean,4887,\nSD,6900,\n\nNotes:\n1. Measured in May, by Parks, twice, badly\n",
    "xlsx after a summary sheet": workbook([["Export", "Summary"], ["Sheet", "Trees"]], ROWS),
    "xlsx with a side calculation": workbook([[*ROWS[0], None, "Mean"], [*ROWS[1], None, 1.3], *ROWS[2:]]),
    "header repeated": CLEAN.replace("-3", "size,weight,kind\n-3"),
    "xlsx": workbook(ROWS),
    "xlsx with numbers typed as text": workbook(
        [line.split(";") for line in SEMICOLONS.replace("2100", "2.100").split()]
    ),
    "xls": workbook(ROWS, kind="xls"),
    "xlsx with a cover and a title": workbook([["Read me"]], [["Trees"], [], *([None, *row] for row in ROWS)]),
}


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


def test_a_workbooks_own_decimals_are_never_thousands():
    assert read(workbook([["a", "b"], [1.234, "1,5"], [250, "2,5"]])) == {"a": [1.234, 250], "b": [1.5, 2.5]}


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


def test_merged_class_cells_fill_their_rows_and_keep_their_names(write):
    book, saved = (
        openpyxl.load_workbook(io.BytesIO(workbook([["x", "kind"], [1.5, 1.125], [4], [7, 2], [9]]))),
        io.BytesIO(),
    )
    book["S0"].merge_cells("B2:B3")
    book["S0"].merge_cells("B4:B5")
    book.save(saved)
    assert report("data", write(saved.getvalue()))["data"]["classes"] == {"1.125": 2, "2": 2}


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


def far_cell():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    book.save(saved)
    return saved.getvalue()


def with_cell(sheet, place, value, form="General"):
    book, saved = openpyxl.load_workbook(io.BytesIO(workbook(ROWS, [["a", "b"], ["c", "d"]]))), io.BytesIO()
    book[sheet][place] = value
    book[sheet][place].number_format = form
    book.save(saved)
    return saved.getvalue()


def xls_with_date(sheet):
    book, saved = xlwt.Workbook(), io.BytesIO()
    sheets = [book.add_sheet("S0"), book.add_sheet("S1")]
    for r, row in enumerate(ROWS):
        for c, value in enumerate(row):
            sheets[0].write(r, c, value)
    sheets[1].write(0, 0, "Dates")
    sheets[sheet].write(5, 1, -1e18, xlwt.easyxf(num_format_str="yyyy-mm-dd"))
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("place", ["AAA1", "ZZ99999", "A1048576", "XFD1048576"])
@pytest.mark.parametrize("sheet", ["S0", "S1"])
def test_a_stray_cell_costs_nothing_and_is_named_on_the_sheet_in_use(sheet, place):
    content = with_cell(sheet, place, "stray")
    assert read(content) == TABLE
    assert (f"Cell {place} " in str(read_table(content, "t", Hints()).notes)) == (sheet == "S0")


@pytest.mark.parametrize("form", ["yyyy-mm-dd", "mm-dd-yy", "[h]:mm:ss"])
def test_an_impossible_date_is_a_gap(form):
    content = with_cell("S0", "B3", -1e18, form)
    assert read(content)["weight"] == [1200, None, 15300, 2100]
    assert "Cell B3 holds an impossible date" in read_table(content, "t", Hints()).notes[1]


def test_a_large_debt_is_no_date_and_an_unused_sheets_dates_do_not_matter():
    assert read(with_cell("S0", "B3", -1e18, '[Red]0.0 "days"'))["weight"][1] == -1e18
    assert read(with_cell("S1", "B2", -1e18, "yyyy-mm-dd")) == read(with_cell("S1", "B2", 1e18, "[h]:mm")) == TABLE
    assert read(xls_with_date(1)) == TABLE


@pytest.mark.parametrize(
    "make",
    [
        lambda: CLEAN.encode(),
        lambda: with_cell("S0", "AAA1", 1),
        lambda: write_scene(Scene({}, read_table(CLEAN.encode(), "t", Hints()))).encode(),
    ],
)
def test_what_a_checkpoint_raises_is_never_swallowed(make):
    content, passed = make(), []
    with watched(lambda: passed.append(None)):
        open_bytes(content, "t")[0].table(Hints())
    assert passed
    for stop in range(len(passed)):
        countdown = iter(range(stop, -(10**6), -1))

        def watcher(countdown=countdown):
            if next(countdown) == 0:
                raise Refusal("Out of time.")

        with watched(watcher), pytest.raises(Refusal, match="Out of time") as raised:
            open_bytes(content, "t")[0].table(Hints())
        assert raised.value.setting is None


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_long_file_keeps_every_row_and_its_line_numbers(end):
    lines = ["x,remark,kind", *(f'{i}.5,"é 😀{end}{"ab" * (i % 40)}.",k{i % 3}' for i in range(12_000)), "slip,a,k0"]
    table = read_table(end.join(lines).encode(), "t", Hints())
    assert table.columns[0].numbers[:-1].tolist() == [i + 0.5 for i in range(12_000)]
    assert list(table.columns[1].cells)[:-1] == [f"é 😀\n{'ab' * (i % 40)}." for i in range(12_000)]
    assert "row 24002 has “slip”" in table.notes[0]


@pytest.mark.parametrize(("cell", "most"), [("{}.25", 2.5), ("7", 6.5), ("remark {} 😀", 2.3)])
def test_a_table_holds_a_few_times_its_files_size_and_says_how_much(cell, most):
    content = "".join(",".join([cell.format(i)] * 8) + "\n" for i in range(1000, 11_000)).encode()
    tracemalloc.start()
    own, _ = open_bytes(content, "t")
    for column in own.table(Hints()).columns:
        assert column.values
    estimate, with_it = own.nbytes, tracemalloc.get_traced_memory()[0]
    del own, column
    held = len(content) + with_it - tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 1.5 * len(content) < held <= estimate < most * len(content)


def expands_hugely():
    saved = io.BytesIO()
    with (
        zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("sheet1.xml", "w") as part,
    ):
        for _ in range(301):
            part.write(bytes(2**20))
    return saved.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "", "empty"),
        (lambda: "x,y,kind\n", "no rows"),
        (lambda: CLEAN.replace("950", "9,50"), "Row 3 has 4 cells"),
        (lambda: "income,age,buys\n45,000,34,yes\n52,500,45,no\n38,250,29,yes\n", "Row 2 has 4 cells"),
        (lambda: CLEAN.replace("950", '"950'), "Row 3 has a quotation mark"),
        (lambda: CLEAN.replace("elm", '"elm', 1), "Row 3 has a quotation mark"),
        (lambda: FORMS["aligned"].replace("950", "   "), "Row 3 has 2 cells"),
        (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0\x08\x06\x81", "neither a text table"),
        (lambda: FORMS["xlsx"][:900], "damaged"),
        (lambda: "x,kind\n" + "1,a\n" * 100_001, "100,000"),
        (lambda: (",".join(["1.5"] * 201) + "\n") * 3, "200"),
        (far_cell, "XFD1048576"),
        (lambda: "x" * 2_000_000, "Line 1 is over 1,000,000 characters"),
        (lambda: CLEAN + "1.5," * 500_000, "Line 6 is over 1,000,000 characters"),
        (lambda: CLEAN.replace("oak", "o" * 200_000), "Row 2 has a cell of over 131,072"),
        (lambda: workbook([range(500)] * 3), "beyond the limits"),
        (lambda: with_cell("S0", "B3", 1e18, "[h]:mm"), "Row 3 of sheet “S0” has an impossible date or duration"),
        (lambda: xls_with_date(0), "Row 6 of sheet “S0” has an impossible date"),
        (expands_hugely, "unpacks to more"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(make, cause):
    with pytest.raises(Refusal, match=cause):
        read(make())


def test_size_is_checked_before_a_file_is_read(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2**40)
    with pytest.raises(Refusal, match="50 MB"):
        report("data", tmp_path / "huge.csv")
