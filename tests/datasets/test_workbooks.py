"""What only a workbook can hold."""

import io

import openpyxl
import pytest

from boundary_lab import report
from boundary_lab.datasets.reading.tables import Hints, read_table
from tests.datasets.files import TABLE, read, with_cell, workbook, xls_with_date


def test_a_workbooks_own_decimals_are_never_thousands():
    assert read(workbook([["a", "b"], [1.234, "1,5"], [250, "2,5"]])) == {"a": [1.234, 250], "b": [1.5, 2.5]}


def test_merged_class_cells_fill_their_rows_and_keep_their_names(write):
    book, saved = (
        openpyxl.load_workbook(io.BytesIO(workbook([["x", "kind"], [1.5, 1.125], [4], [7, 2], [9]]))),
        io.BytesIO(),
    )
    book["S0"].merge_cells("B2:B3")
    book["S0"].merge_cells("B4:B5")
    book.save(saved)
    assert report("data", write(saved.getvalue()))["data"]["classes"] == {"1.125": 2, "2": 2}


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
