"""Large and unreadable files: bounded memory, and a refusal that names the cause."""

import io
import tracemalloc
import zipfile

import openpyxl
import pytest

from boundary_lab import Refusal, report
from boundary_lab.datasets.reading.tables import Hints, read_table
from boundary_lab.datasets.saving import Scene, write_scene
from boundary_lab.datasets.user_data import open_bytes
from boundary_lab.ml.cancellation import watched
from tests.datasets.files import CLEAN, FORMS, read, with_cell, workbook, xls_with_date


def far_cell():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    book.save(saved)
    return saved.getvalue()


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
