"""Features used out of order: detours, pins, hiding, tours, rounds, drawing, Share and a lost connection."""

import re

import pytest
from playwright.sync_api import expect

from boundary_lab import report
from tests.support.server import Server

TABLE = "a,b,size,kind\n1,5,3.5,p\n2,7,1.5,q\n4,1,2.5,p\n8,2,4.5,q\n9,9,7.5,q\n3,3,6.5,p\n"


def words(lab):
    return lab.page.locator("main").inner_text()


def tour(lab):
    return lab.page.get_by_role("region", name="Tour")


@pytest.mark.parametrize("data", ["penguins", "picnic", "auto_mpg"])
def test_a_view_that_cannot_use_the_data_leaves_it_alone(lab, data):
    before = words(lab.open(f"view=tree&data={data}"))
    for view in ("regression", "knn", "quiz", "tree"):
        assert lab.go_to(view).address.get("data", data) == data
    assert words(lab) == before


def test_one_views_own_settings_stay_there(lab):
    before = lab.open("view=tree&data=moons").press("ArrowRight").sentence.inner_text()
    lab.go_to("prune").press("End").go_to("forest").go_to("quiz").press("End").click("Show solution").click(
        "Another quiz"
    )
    assert lab.go_to("tree").sentence.inner_text() == before and "seed" not in lab.address


def test_a_pin_holds_against_the_pointer_and_goes_with_its_data(lab):
    verdict = lab.open("view=knn").click_at(0.1, 0.9).area("vote").inner_text()
    lab.hover_at(0.5, 0.5).page.keyboard.press("ArrowDown")
    assert "Unpin" in verdict and lab.area("vote").inner_text() == verdict
    lab.click("Data: Band").page.get_by_role("button", name="Penguins").click()
    assert "point" not in lab.settle().address
    assert "point" in lab.open("view=compare").click_at(0.4, 0.4, "knn").address
    lab.page.get_by_role("button", name="Stretch").click()
    assert "point" not in lab.settle().address


@pytest.mark.parametrize("data", ["rectangles", "penguins", "picnic"])
def test_no_feature_button_brings_the_hidden_best_question_back(lab, data):
    best = f"gains {report('split', data)['best']['gain']:.3f}"
    assert best in words(lab.open(f"view=split&data={data}"))
    lab.page.keyboard.press("b")
    assert best not in words(lab.settle())
    # Picnic's best feature has only the one question, and whoever presses that feature has asked to see it.
    for number in range(data == "picnic", lab.page.locator("#actions .segments button").count()):
        lab.page.locator("#actions .segments button").nth(number).click()
        assert best not in words(lab.settle()) and "Best question" not in words(lab)


def test_what_waits_for_the_server_is_shown_and_goes_on_top_of_what_came_later(new_lab):
    with Server() as server:
        lab = new_lab(server.url).open("tour=knn&step=2")
        server.stop()
        expect(lab.page.locator("#status")).to_contain_text("No connection")
        lab.area("plane").locator("canvas").click(position=lab.spot(0.5, 0.5))
        lab.page.locator("[name=metric]").select_option("manhattan")
        expect(lab.page.locator("#status")).to_contain_text("Not shown yet: the test point, distance = Manhattan")
        expect(lab.page.locator("[name=metric]")).to_have_class("pending")
        for key in ("PageDown", "l", "r"):
            lab.page.keyboard.press(key)
        server.start()
        expect(lab.page.locator("#notes")).to_contain_text("Manhattan")
        address = lab.settle().address
        assert address.items() >= {"tour": "knn", "step": "3", "lecture": "1"}.items()
        assert "regions" in address["hide"] and "point" in address
        lab.page.close()
    lab.problems[:] = [problem for problem in lab.problems if "ERR_CONNECTION" not in problem]


def test_a_slider_that_moves_while_python_works_stays_moved(lab):
    lab.open("view=knn&data=moons&rows=2000&k=1").page.locator("[name=metric]").select_option("chebyshev")
    lab.press("ArrowRight", "ArrowRight", "v")
    assert lab.settle().address.items() >= {"k": "5", "metric": "chebyshev", "hide": "validation"}.items()


def test_a_tour_can_be_explored_and_left_after_a_reload(lab):
    lab.open("view=knn&data=blank").click_at(0.3, 0.3).click_at(0.7, 0.7)
    drawing = lab.click("Done").address["edits"]
    lab.click("Tour").click("Next step").click_at(0.5, 0.5)
    expect(lab.area("vote")).to_contain_text("Unpin")
    expect(tour(lab).get_by_text("2 of")).to_be_visible()
    lab.press("ArrowRight").click("Back to this step")
    expect(lab.sentence).to_contain_text("k = 1 ")
    assert lab.address["step"] == "2"
    lab.page.reload()
    address = lab.settle().click("Leave").address
    assert address["edits"] == drawing and not address.keys() & {"tour", "hide", "point"}


def test_the_navigation_leads_out_of_a_tour(lab):
    address = lab.open("view=knn&data=moons").click("Tour").click("Next step").go_to("tree").address
    assert address["data"] == "moons" and not address.keys() & {"tour", "hide"}


@pytest.mark.parametrize("look", ["embed=1", "lecture=1"])
def test_why_this_cut_opens_the_trees_own_cut_and_leads_back(lab, look):
    before = words(lab.open(f"view=tree&data=gym&rows=1000&depth=2&point=2.72,20.43&{look}"))
    asked = {round(node["threshold"], 2) for node in report("tree", "gym", rows=1000, depth=2)["nodes"] if node["gain"]}
    lab.page.get_by_role("button", name="Why").click()
    assert lab.settle().address["view"] == "split" and round(float(lab.address["threshold"]), 2) in asked
    assert words(lab.click("← Back to Tree")) == before


def test_back_to_the_root_works_while_a_point_is_pinned(lab):
    lab.open("view=tree&data=spiral&depth=full&point=0.1,0.1").click("Back to the root")
    expect(lab.button("Back to the root")).to_have_count(0)


def test_an_embed_leads_back_to_its_authors_table(lab, write):
    lab.open("view=data").page.locator("[data-upload]").set_input_files(write(TABLE))
    link = lab.settle().go_to("knn").click("Share").page.locator("[data-shares=link]").text_content()
    expect(lab.open(f"{link}&embed=1").page.locator(".opens")).to_be_hidden()
    before = words(lab.open(f"{link}&embed=1&controls=data"))
    lab.page.locator(".opens").click()
    lab.page.get_by_role("button", name="Moons").click()
    assert words(lab.settle().click("Data: Moons").click("Back to the table in this link")) == before


def test_a_double_click_does_not_end_or_leave_a_round(lab):
    lab.open("view=tree").click("You pick the split")
    for name, shown in (("Cut here", "Finish"), ("Finish", "Play again")):
        box = lab.button(name).bounding_box()
        lab.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        for count in (1, 2):
            lab.page.mouse.down(click_count=count)
            lab.page.mouse.up(click_count=count)
            lab.settle()
        expect(lab.button(shown)).to_be_visible()
        assert lab.address["picks"].count(":") == 2
    picks = lab.address["picks"]
    assert lab.set("test", "lt").address["picks"] == picks


@pytest.mark.parametrize("view", ["knn", "split", "tree"])
def test_the_plane_holds_still_under_the_pen(lab, view):
    def plane():
        return (
            lab.area("plane").locator("canvas").bounding_box(),
            lab.spot(1, 1),
            lab.area("plane").locator("svg").first.text_content(),
        )

    lab.open(f"view={view}&data=blank")
    before = plane()
    for number, (u, v) in enumerate([(0.5, 0.2), (0.45, 0.8), (0.52, 0.3), (0.5, 0.9)]):
        lab.page.locator("#drawing button:has(.glyph)").nth(number % 2).click()
        lab.click_at(u, v)
        assert plane() == before, number


def test_undo_takes_back_a_reset_and_keeps_the_class_names(lab):
    drawing = lab.open("view=knn&data=blank&class_names=cats,dogs").click_at(0.3, 0.3).address["edits"]
    assert lab.click("Reset").click("Undo").address["edits"] == drawing
    lab.click("New class").click_at(0.7, 0.7).click("Undo")
    expect(lab.page.locator("#legend")).to_contain_text("dogs")
    lab.click("Done").go_to("data").click("Draw your own")
    assert lab.address["edits"] == drawing
    expect(lab.page.get_by_role("toolbar", name="Drawing")).to_be_visible()


def test_drawn_points_that_lack_a_new_feature_are_announced(lab):
    lab.open("view=knn&data=iris").click("Draw").click_at(0.5, 0.5).click("Settings")
    lab.page.get_by_label("Feature up").select_option(index=1)
    expect(lab.page.locator("#notes")).to_contain_text(re.compile("drawn point"))


def test_typing_in_the_paste_box_waits_for_its_button(lab):
    before = lab.open("view=data").sentence.inner_text()
    lab.page.locator("[data-paste]").press_sequentially("a,kind\n1,p\n2,q\n3,p")
    assert lab.settle().sentence.inner_text() == before
    expect(lab.click("Use these cells").sentence).to_contain_text("3 rows")


def test_wording_that_was_just_typed_is_in_what_share_gives(new_lab):
    lab = new_lab(permissions=["clipboard-read", "clipboard-write"]).open("view=knn").click("Share")
    lab.page.locator("dialog [name=title]").fill("Week three")
    expect(lab.click("Copy the link").button("Copy the link")).to_have_text("Copied")
    assert "title=Week+three" in lab.page.evaluate("navigator.clipboard.readText()")
    lab.page.locator("dialog [name=class_names]").fill("cats,dogs")
    drawing = lab.saved("SVG").path().read_text()
    assert "Week three" in drawing and "dogs" in drawing


def test_keys_work_in_a_select_and_full_screen_follows_the_lecture(lab):
    def is_full_screen(holds):
        lab.page.wait_for_function(f"Boolean(document.fullscreenElement) === {holds}")

    lab.open("view=knn").click("Tour").page.locator("[name=metric]").press("l")
    is_full_screen("true")
    assert lab.click("Leave").address["lecture"] == "1"
    lab.page.go_back()
    lab.page.go_back()
    is_full_screen("false")
    expect(lab.page.locator("#site")).to_be_visible()


def test_a_browser_that_refuses_to_change_the_address_costs_nothing_else(lab):
    lab.page.add_init_script("history.replaceState = history.pushState = () => { throw new Error('refused') }")
    expect(lab.open("view=knn").press("ArrowRight").set("metric", "cosine").sentence).to_contain_text("k = 3 ")
    expect(lab.messages).to_be_empty()


def test_a_named_threshold_stays_while_the_best_is_hidden(lab, server):
    for link in (
        "view=split&hide=best&feature=f1&threshold=8",
        f"{server.url}/export?view=split&hide=best&threshold=8",
    ):
        expect(lab.open(link).sentence).to_contain_text("≤ 8?")
    expect(lab.open("tour=split").button("Back to this step")).to_be_hidden()
    guess = lab.open("view=split&hide=best").press("ArrowRight").slider().get_attribute("aria-valuetext")
    expect(lab.set("criterion", "gini").go_to("tree").go_to("split").slider()).to_have_attribute(
        "aria-valuetext", guess
    )


def test_a_visit_to_the_linked_screen_loses_and_reveals_nothing(lab, write):
    def there_and_back():
        lab.page.get_by_role("link", name="Linked").click()
        said = lab.component(0).settle().sentence.inner_text()
        lab.page.get_by_role("link", name="k-NN").click()
        lab.page.wait_for_url(lambda url: "linked" not in url)
        return said

    before = words(lab.open("view=knn&data=moons&k=15&hide=validation").click("Draw").click_at(0.5, 0.5).click("Done"))
    assert there_and_back() in before and words(lab.settle()) == before
    lab.go_to("data").page.locator("[data-upload]").set_input_files(write(TABLE))
    before = words(lab.settle().go_to("knn"))
    there_and_back()
    assert words(lab.settle()) == before


def test_a_double_click_on_a_tool_counts_once(lab):
    lab.open("view=knn&zoom=1.6,0.5,0.5").button("Zoom out").dblclick()
    assert not lab.settle().address.keys() & {"zoom", "point"}
    lab.button("Lecture").dblclick()
    assert lab.address["lecture"] == "1"
