"""Every view, for readers with other screens, other eyes and no mouse."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from boundary_lab import explore
from boundary_lab.engine.registry import VIEWS
from tests.support.lab import PHONE, PROJECTOR

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "resultTypes": ["violations"]}
every_view = pytest.mark.parametrize("view", VIEWS)


def violations(lab):
    found = Axe().run(lab.page, options=WCAG).response["violations"]
    return [(rule["id"], node["target"], node["failureSummary"]) for rule in found for node in rule["nodes"]]


def violations_light_and_dark(lab):
    found = []
    for scheme in ("light", "dark"):
        lab.page.emulate_media(color_scheme=scheme)
        found += violations(lab)
    return found


@every_view
def test_a_view_meets_wcag_and_fits_a_projector_and_a_phone(lab, view, tmp_path):
    assert violations_light_and_dark(lab.open(f"view={view}")) == []
    assert lab.page.evaluate("document.documentElement.scrollHeight") == PROJECTOR["height"]
    for canvas in lab.page.locator("canvas").all():
        expect(canvas).not_to_have_accessible_name("")
    lab.page.set_viewport_size(PHONE)
    assert violations(lab.settle()) == []
    assert lab.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    lab.page.set_viewport_size(PROJECTOR)
    explore(view, embed=False).save(tmp_path / "page.html")
    assert violations_light_and_dark(lab.open((tmp_path / "page.html").as_uri())) == []


def test_panels_and_dialogs_meet_wcag(lab):
    lab.open("tour=knn&k=0").click("Settings").click("Draw").click("Confusion matrix")
    lab.page.locator("nav summary").click()
    assert violations_light_and_dark(lab) == []
    for opener in ("Share", "Keys", "Numbers", "Data: Band"):
        assert violations_light_and_dark(lab.click(opener)) == [], opener
        lab.click("Close")


def test_descriptions_follow_the_slider_and_the_numbers_are_a_table(lab):
    curve = lab.open("view=knn&k=1").area("curve").locator("canvas")
    expect(curve).to_have_accessible_name("Error against k. Now: training 0%. validation 30%.")
    lab.press("ArrowRight").click("Numbers")
    expect(lab.page.get_by_role("row", name="3 11.5% 21.5%")).to_be_visible()
    lab.click("Close")
    expect(curve).to_have_accessible_name("Error against k. Now: training 11.5%. validation 21.5%.")


def test_the_keyboard_pins_a_test_point_and_picks_a_node(lab):
    plane = lab.open("view=knn").area("plane").locator("canvas")
    for key in ("ArrowUp", "ArrowUp", "Enter"):
        plane.press(key)
    assert lab.settle().address["point"] == "5,5.26"
    diagram = lab.go_to("tree").area("diagram").locator("canvas")
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        diagram.press(key)
    assert lab.settle().address["node"] == "y"
