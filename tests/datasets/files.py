"""One small table, in the many forms that files take."""

import io

import numpy as np
import openpyxl
import xlwt

from boundary_lab.datasets.reading.tables import Hints, read_table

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
    "bars and decimal commas": SEMICOLONS.replace(";", " | "),
    "tabs under a title of three words": "In the park\n" + CLEAN.replace(",", "\t"),
    "tabs that end some rows": CLEAN.replace(",", "\t").replace("oak", "oak\t"),
    "a source above the header": "Trees\n\nSource: parks office\n\n" + SEMICOLONS,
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
