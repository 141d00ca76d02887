"""A workbook with a marker in each place that a picture has no use for."""

import io

import openpyxl


def marked_workbook(rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "MARK sheet"
    for row in rows:
        book.active.append(row)
    book.create_sheet("MARK second")["A1"] = "MARK"
    book.save(saved)
    return saved.getvalue()
