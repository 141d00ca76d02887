"""Zooming and panning the plane."""

import pytest
from playwright.sync_api import expect

from boundary_lab.cli import main
from tests.support.lab import PHONE


def zoom(lab):
    return [float(number) for number in lab.settle().address.get("zoom", "1,0.5,0.5").split(",")]


def pinned_at(lab, u, v):
    return [float(number) for number in lab.click_at(u, v).address["point"].split(",")]


def test_the_wheel_zooms_about_the_pointer_and_the_link_keeps_the_window(lab, new_lab):
    spot = pinned_at(lab.open("view=knn"), 0.25, 0.75)
    ticks = lab.click("Unpin").hover_at(0.25, 0.75).area("plane").locator("svg").first.text_content()
    lab.page.keyboard.down("Control")
    for _ in range(6):
        lab.page.mouse.wheel(0, -100)
    lab.page.keyboard.up("Control")
    assert zoom(lab)[0] > 4 and lab.area("plane").locator("svg").first.text_content() != ticks
    assert pinned_at(lab, 0.25, 0.75) == pytest.approx(spot, abs=0.05)
    assert new_lab().open(lab.page.url).pixels("plane") == lab.pixels("plane")
    assert zoom(lab.click("Reset the zoom")) == [1, 0.5, 0.5]


@pytest.mark.parametrize("view", ["knn", "split", "tree"])
def test_keys_zoom_and_a_drag_pans(lab, view):
    keyboard = lab.open(f"view={view}").page.keyboard
    sentence = lab.sentence.inner_text()
    keyboard.press("+")
    keyboard.press("+")
    assert zoom(lab) == pytest.approx([2.56, 0.5, 0.5], abs=0.01)
    keyboard.down("Shift")
    assert zoom(lab.drag((0.6, 0.5), (0.35, 0.5)))[:2] == pytest.approx([2.56, 0.5 + 0.25 / 2.56], abs=0.01)
    keyboard.up("Shift")
    assert lab.sentence.inner_text() == sentence and "point" not in lab.address
    keyboard.press("0")
    assert zoom(lab)[0] == 1


def test_arrow_keys_pan_when_the_crosshair_reaches_the_edge(lab):
    canvas = lab.open("view=tree&zoom=4,0.5,0.5").area("plane").locator("canvas")
    for _ in range(24):
        canvas.press("ArrowUp")
    assert zoom(lab)[2] > 0.52


def test_a_pinch_zooms_and_plain_scrolling_is_left_to_the_page(new_lab):
    lab = new_lab(viewport=PHONE, has_touch=True).open("view=knn")
    box, touch = lab.area("plane").locator("canvas").bounding_box(), lab.page.context.new_cdp_session(lab.page)
    x, y = box["x"] + lab.spot(0.5, 0.5)["x"], box["y"] + lab.spot(0.5, 0.5)["y"]
    for kind, apart in (("touchStart", 30), ("touchMove", 45), ("touchMove", 60), ("touchEnd", None)):
        fingers = [{"x": x + side * apart, "y": y, "id": side + 1} for side in (-1, 1)] if apart else []
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert zoom(lab)[0] == pytest.approx(2, abs=0.05) and "point" not in lab.address
    lab.hover_at(0.5, 0.5).page.mouse.wheel(0, 200)
    lab.page.wait_for_function("scrollY > 0")
    assert zoom(lab)[0] == pytest.approx(2, abs=0.05)


def test_an_offline_page_zooms_a_little_and_says_what_it_cannot_change(lab, tmp_path):
    assert main(["export", "knn", "-o", str(tmp_path / "knn.html")]) == 0
    lab.open(f"{(tmp_path / 'knn.html').as_uri()}?metric=manhattan&k=9&utm_source=mail")
    expect(lab.messages).to_contain_text("cannot change metric as its address asks. It shows metric = euclidean.")
    for _ in range(5):
        lab.page.keyboard.press("+")
    assert zoom(lab)[0] == 4
    pixels = lab.press("ArrowRight").pixels("plane")
    assert lab.address["k"] == "11"
    lab.page.reload()
    assert lab.settle().pixels("plane") == pixels
