"""Uploading, pasting and drawing."""

import csv

import numpy as np
import pytest
from playwright.sync_api import expect

from boundary_lab import report
from tests.support.lab import PHONE

HOSTILE = "<img src=x onerror=console.error(1)>$$x$$"
GRADES = "student;hours;sleep;result\n" + "".join(
    f"Secret{i};{i * 7 % 13},5;{i * 5 % 9};{'pass' if i * 7 % 13 > 5 else 'fail'}\n" for i in range(30)
)


def upload(lab, path):
    lab.page.locator("[data-upload]").set_input_files(path)
    return lab.settle()


def save(lab, button):
    with lab.page.expect_download() as download:
        lab.click("Share").button(button).click()
    lab.click("Close")
    return download.value.path()


def test_an_upload_stays_private_and_survives_a_reload(lab, new_lab, write):
    upload(lab.open("view=data"), write(GRADES))
    expect(lab.sentence).to_contain_text("30 rows and 4 columns")
    lab.page.get_by_label("Feature across").select_option("sleep")
    words = lab.settle().go_to("split").press("ArrowLeft").sentence.text_content()
    assert lab.address.keys() == {"view", "data"}
    lab.page.reload()
    expect(lab.settle().sentence).to_have_text(words)
    stranger = new_lab().open(lab.page.url)
    expect(stranger.messages).to_contain_text("stays in the tab")
    assert "sleep" not in stranger.page.locator("main").text_content()

    student = new_lab().open(lab.click("Share").page.locator("[data-shares=link]").text_content())
    expect(student.sentence).to_have_text(words)
    assert "student" not in student.go_to("data").area("columns").text_content()


def test_pasted_cells_are_read_and_a_failed_upload_changes_nothing(new_lab, write):
    lab = new_lab(permissions=["clipboard-read", "clipboard-write"]).open("view=data")
    lab.page.evaluate("text => navigator.clipboard.writeText(text)", GRADES.replace(";", "\t"))
    lab.page.get_by_label("Paste cells").press("Control+v")
    expect(lab.sentence).to_contain_text("Pasted cells has 30 rows")
    before = lab.set("label", "sleep").address
    upload(lab, write(b"PK\x03\x04 not a workbook", "broken.xlsx"))
    expect(lab.messages).to_contain_text("broken.xlsx is damaged")
    expect(lab.sentence).to_contain_text("sleep has 9 classes")
    assert lab.address == before


def test_a_large_table_is_saved_as_a_scene_which_the_page_and_the_command_reopen(lab, new_lab, write):
    rows = np.random.default_rng(0).normal(size=(20_000, 9))
    table = "a,b,c,d,e,f,g,h,i,kind\n" + "".join(
        f"{','.join(map(str, row))},{'pq'[int(row[0] > row[1])]}\n" for row in rows
    )
    assert len(table) > 3 * 2**20  # more than the tab's session storage takes
    upload(lab.open("view=data"), write(table)).go_to("tree").press("ArrowRight")
    words = lab.sentence.text_content()
    assert lab.address["depth"] == "4"
    lab.page.reload()
    expect(lab.settle().sentence).to_have_text(words)
    expect(lab.click("Share").page.get_by_role("dialog")).to_contain_text("too large for a link")
    scene = save(lab.click("Close"), "Scene")
    expect(upload(new_lab().open("view=data"), scene).sentence).to_have_text(words)
    assert f"{report('tree', scene)['tree']['leaves']} leaves" in words


def test_names_stay_text_in_the_page_and_in_a_spreadsheet(lab, write):
    rows = "".join(f"{i},{i * i % 7},{HOSTILE if i % 2 else '=1+1'}\n" for i in range(0, 30, 3))
    upload(lab.open("view=data"), write(f"{HOSTILE},@cmd,kind\n{rows}", f"{HOSTILE[:9]}.csv"))
    for view in ("knn", "split", "tree"):
        lab.go_to(view).click("Numbers").click("Close")
        expect(lab.page.locator("#legend")).to_contain_text(HOSTILE)
        expect(lab.page.locator("img")).to_have_count(0)
    cells = {cell for row in csv.reader(save(lab, "Data as CSV").read_text("utf-8-sig").splitlines()) for cell in row}
    assert {"'=1+1", "'@cmd", HOSTILE} <= cells


def points(lab):
    lines = save(lab, "Data as CSV").read_text("utf-8-sig").splitlines()[1:]
    return [(round(float(x)), round(float(y)), name) for _, x, y, name in csv.reader(lines)]


def test_drawing_from_an_empty_plane_with_undo_and_a_link(lab, new_lab):
    lab.open("view=knn&data=blank").click_at(0.2, 0.2).click("B").click_at(0.8, 0.8).click_at(0.8, 0.2)
    expect(lab.sentence).to_contain_text("every training point right")
    assert points(lab) == [(2, 2, "A"), (8, 2, "B"), (8, 8, "B")]
    lab.drag((0.8, 0.8), (0.5, 0.8)).click("Relabel").click("A").click_at(0.5, 0.8).click("Delete").click_at(0.2, 0.2)
    assert points(lab) == [(5, 8, "A"), (8, 2, "B")]
    assert points(lab.click("Undo")) == [(2, 2, "A"), (5, 8, "A"), (8, 2, "B")]
    student = new_lab().open(lab.page.url)
    assert points(student) == points(lab)
    expect(student.go_to("tree").sentence).to_contain_text("2 leaves")
    expect(lab.click("Reset").sentence).to_contain_text("no training points")


def test_drawing_by_keyboard(lab):
    plane = lab.open("view=tree&data=blank").area("plane").locator("canvas")
    for keys in (["ArrowUp", "Enter"], ["ArrowLeft"] * 8 + ["Enter"], ["Delete"]):
        for key in keys:
            plane.press(key)
        lab.settle()
    lab.click("Move")
    for key in ["ArrowUp", "Enter", *["ArrowUp"] * 8, "Enter"]:
        plane.press(key)
    assert points(lab.settle()) == [(5, 7, "A")]


@pytest.mark.parametrize("view", ["knn", "split", "tree"])
def test_a_tap_adds_a_point_and_the_other_rows_keep_their_roles(new_lab, view):
    lab = new_lab(viewport=PHONE, has_touch=True).open(f"view={view}&data=iris")
    before = set(save(lab, "Data as CSV").read_text().splitlines())
    lab.click("Draw").area("plane").locator("canvas").tap(position=lab.settle().spot(0.2, 0.9))
    after = set(save(lab.settle(), "Data as CSV").read_text().splitlines())
    (added,) = after - before
    assert before < after and added.startswith("train,")


def test_a_tour_runs_on_its_own_data_and_gives_the_upload_back(lab, write):
    words = upload(lab.open("view=data"), write(GRADES)).go_to("tree").sentence.text_content()
    expect(lab.click("Tour").button("Data: Rectangles")).to_be_visible()
    expect(lab.click("Leave").sentence).to_have_text(words)


def test_an_edited_address_keeps_the_columns_that_were_picked(lab, write):
    upload(lab.open("view=data"), write(GRADES)).set("label", "sleep").go_to("tree")
    lab.open(f"view=tree&depth=1&data={lab.address['data']}")
    expect(lab.page.locator("#legend")).to_contain_text("sleep:")


def test_a_table_too_long_for_a_query_travels_after_the_hash(lab, new_lab, write):
    rows = np.random.default_rng(0).normal(size=(1_500, 2))
    table = "a,b,kind\n" + "".join(f"{a:.3f},{b:.3f},{'pq'[int(a > b)]}\n" for a, b in rows)
    words = upload(lab.open("view=data"), write(table)).go_to("tree").sentence.text_content()
    link = lab.click("Share").page.locator("[data-shares=link]").text_content()
    student = new_lab().open(link)
    assert len(link.split("#")[0]) < 200 and student.sentence.text_content() == words
    assert student.press("ArrowRight").address["depth"] == "4"
    expect(new_lab().open(student.page.url).sentence).to_have_text(student.sentence.text_content())


def test_regression_offers_an_uploads_numeric_columns(lab, write):
    upload(lab.open("view=data"), write(GRADES)).go_to("regression")
    expect(lab.sentence).to_contain_text("The label result is not a number")
    expect(lab.click("hours").sentence).to_contain_text("is off by")


def test_two_tabs_never_share_a_session_even_if_their_link_names_one(new_lab, write):
    first, second = (new_lab() for _ in range(2))
    heard = []
    second.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: heard.append(str(frame))))
    for lab in (first, second):
        lab.page.goto(f"{lab.base}/app?view=data&bokeh-session-id=same", wait_until="commit")
        lab.page.wait_for_url(lambda url: "bokeh-session-id" not in url)
        lab.settle()
    upload(first, write(GRADES))
    second.set("seed", 1)
    assert heard and "table.csv" not in "".join(heard)
