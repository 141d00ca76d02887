"""A change shows in stages, and a point redraws the picture while it is dragged."""

import json

import pytest
from playwright.sync_api import expect

from boundary_lab import report
from boundary_lab.datasets.edits import unpack_edits
from tests.support.pictures import place_of_point


class Gate:
    """Stands between a page and its server, and holds back the requests for some stages."""

    def __init__(self, page):
        self.closed_to, self.held = (), []
        page.route_web_socket(lambda _: True, self._stand_between)

    def _stand_between(self, socket):
        self.server, parts = socket.connect_to_server(), []

        def pass_on(part):
            parts.append(part)
            if len(parts) == 3:  # a Bokeh message
                is_held = any(json.dumps(f'"stage":"{stage}"')[1:-1] in part for stage in self.closed_to)
                self.held.extend(parts) if is_held else [self.server.send(one) for one in parts]
                parts.clear()

        socket.on_message(pass_on)

    def open(self):
        self.closed_to = ()
        while self.held:
            self.server.send(self.held.pop(0))


def test_the_first_stage_has_exact_numbers_and_no_frame_of_the_old_settings(lab, new_lab):
    gate, fresh = Gate(lab.page), new_lab().open("view=knn&metric=manhattan&k=3")
    lab.open("view=knn")
    gate.closed_to = ["frames", "final"]
    lab.page.locator("[name=metric]").select_option("manhattan")
    expect(lab.page.locator("#notes")).to_contain_text("Manhattan")
    wrong = report("knn", metric="manhattan")["curve"][0]["validation_wrong"]
    assert f"{wrong / 2:g}% of new points" in lab.sentence.text_content() and lab.color_at(0.5, 0.995)[3] > 0
    assert lab.press("ArrowRight").sentence.text_content() == fresh.sentence.text_content()
    assert lab.color_at(0.5, 0.995)[3] == 0
    expect(lab.page.locator("#status")).to_contain_text("other frames")
    gate.open()
    assert lab.settle().pixels() == fresh.pixels() and lab.address == fresh.address


def test_a_newer_change_passes_the_stages_that_are_left_and_a_saved_picture_is_final(lab, new_lab):
    gate, fresh = Gate(lab.page), new_lab().open("view=knn&metric=chebyshev")
    lab.open("view=knn")
    gate.closed_to = ["frames"]
    for metric in ("manhattan", "chebyshev"):
        lab.page.locator("[name=metric]").select_option(metric)
        expect(lab.page.locator("#notes")).to_contain_text(metric.capitalize())
    lab.button("Share").click()
    lab.saved("SVG")
    assert lab.pixels("plane") == fresh.pixels("plane")


def test_pinning_a_point_keeps_the_fine_regions(lab):
    gate = Gate(lab.page)
    lab.open("view=knn").press("ArrowRight")
    gate.closed_to = ["frames", "final"]
    lab.area("plane").locator("canvas").click(position=lab.spot(0.5, 0.5))
    expect(lab.button("Unpin")).to_be_visible()
    assert lab.press("ArrowRight").color_at(0.5, 0.995)[3] > 0


@pytest.mark.parametrize(("view", "data"), [("knn", "penguins"), ("tree", "rectangles"), ("split", "rectangles")])
def test_a_mouse_drags_a_point_and_the_picture_follows_before_the_drop(lab, new_lab, view, data):
    start = place_of_point(view, data, 0)
    lab.open(f"view={view}&data={data}").press("ArrowLeft" if view == "knn" else "End")
    before, frame = lab.pixels(), lab.area("plane").locator("canvas").get_attribute("data-frame")
    words = lab.page.locator("#stage").text_content()
    lab.hover_at(*start).page.mouse.down()
    lab.hover_at(0.85, 0.7).settle()
    assert lab.page.locator("#stage").text_content() != words and "edits" not in lab.address
    assert lab.area("plane").locator("canvas").get_attribute("data-frame") == frame
    lab.page.keyboard.press("Escape")
    lab.page.mouse.up()
    lab.page.mouse.move(0, 0)
    assert lab.settle().pixels() == before and "edits" not in lab.address

    lab.hover_at(*start).page.mouse.down()
    in_mid_air = lab.hover_at(0.85, 0.7).settle().sentence.text_content()
    lab.page.mouse.up()
    assert lab.settle().sentence.text_content() == in_mid_air and "edits" in lab.address
    assert new_lab().open(lab.page.url).sentence.text_content() == in_mid_air
    assert "edits" not in lab.click("Undo").address
    expect(lab.button("Undo")).to_be_hidden()


def test_a_click_on_a_point_still_pins_and_a_hidden_point_cannot_be_picked_up(lab):
    assert "point" in lab.open("view=knn").click_at(*place_of_point("knn", "band", 0)).address
    last = place_of_point("knn", "band", -1)
    assert "edits" not in lab.open("view=knn&hide=held").drag(last, (0.5, 0.5)).address
    assert "edits" in lab.open("view=knn").drag(last, (0.5, 0.5)).address


def test_a_drag_is_called_off_by_another_change_and_undo_outlasts_a_reload(lab):
    start = place_of_point("knn", "band", 0)
    lab.open("view=knn").hover_at(*start).page.mouse.down()
    lab.hover_at(0.5, 0.5).settle().page.keyboard.press("PageDown")
    lab.hover_at(0.6, 0.6).page.mouse.up()
    assert lab.settle().address == {"view": "knn", "data": "band", "k": "3"}
    lab.page.keyboard.down("Shift")
    assert "edits" not in lab.drag(start, (0.5, 0.5)).address
    lab.page.keyboard.up("Shift")
    edits = lab.drag(start, (0.5, 0.5)).address["edits"]
    lab.page.reload()
    assert "edits" not in lab.settle().click("Put the points back").address
    assert lab.click("Undo").address["edits"] == edits


def test_a_point_can_be_picked_up_again_before_its_picture_has_come(lab):
    gate = Gate(lab.page)
    lab.open("view=tree").hover_at(*place_of_point("tree", "rectangles", 0))
    gate.closed_to = ["frame"]
    for end in ((0.5, 0.5), (0.7, 0.9)):
        lab.page.mouse.down()
        lab.hover_at(*end).page.mouse.up()
    gate.open()
    first, second = unpack_edits(lab.settle().address["edits"])
    assert first[:2] == second[:2] and first[2] != second[2]


def test_a_drag_on_the_linked_screen_reaches_all_three(lab):
    lab.page.goto(f"{lab.base}/app?view=linked")
    knn, tree, split = (lab.component(number).settle() for number in range(3))
    before = split.sentence.text_content()
    tree.drag(place_of_point("tree", "rectangles", 0), (0.9, 0.5))
    expect(split.sentence).not_to_have_text(before)
    dragged = split.sentence.text_content()
    for data, words in (("iris", "105 rows"), ("rectangles", dragged)):
        lab.page.get_by_label("Data", exact=True).select_option(data)
        expect(split.sentence).to_contain_text(words)
    tree.settle().click("Undo")
    expect(split.sentence).to_have_text(before)
    assert "went wrong" not in knn.settle().messages.text_content()
