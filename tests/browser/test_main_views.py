import signal

import pytest
from playwright.sync_api import expect

from boundary_lab import report
from boundary_lab.picture.text import percent
from tests.support.server import Server, panel_serve


def is_orange(color):
    return color[0] > color[2]


def test_the_k_slider_recolours_the_plane_and_moves_both_errors(lab):
    numbers = report("knn")
    lab.open("view=knn")
    expect(lab.slider("k")).to_have_attribute("aria-valuemax", str(len(numbers["curve"]) - 1))
    seen = set()
    for position, entry in enumerate(numbers["curve"][:6]):
        expect(lab.slider("k")).to_have_attribute("aria-valuenow", str(position))
        expect(lab.sentence).to_contain_text(f"k = {entry['k']} ")
        expect(lab.sentence).to_contain_text(percent(entry["validation_wrong"] / 200))
        seen |= set(lab.pixels())
        lab.press("ArrowRight")
    assert len(seen) == 12


def test_the_painted_regions_are_the_models_predictions(lab):
    spots = [(u / 8, v / 8) for u in range(1, 8) for v in range(1, 8)]
    answers = report("knn", k=9, query=[(10.5 * u - 0.25, 10.5 * v - 0.25) for u, v in spots])["queries"]
    lab.open("view=knn&k=1&hide=held,truth,mistakes").press(*["ArrowRight"] * 4)
    tints = [(lab.color_at(*spot), answer["prediction"]) for spot, answer in zip(spots, answers, strict=True)]
    clear = [is_orange(color) == (prediction == "1") for color, prediction in tints if color[3] < 80]
    assert len(clear) > 35 and all(clear)
    lab.press("End")
    tints = [color for spot in spots if (color := lab.color_at(*spot))[3] < 80]
    assert len(tints) > 35 and len(set(map(is_orange, tints))) == 1


def test_choosing_k_by_validation(lab):
    lab.open("view=knn").click("Choose k by validation")
    expect(lab.sentence).to_contain_text(f"k = {report('knn')['best']['k']} ")


def test_a_test_point_shows_its_vote_and_a_click_pins_it_exactly(lab):
    before = lab.open("view=knn&k=7").pixels("plane")
    lab.hover_at(0.3, 0.6)
    expect(lab.area("vote")).to_contain_text("predicts")
    assert lab.pixels("plane") != before
    point = [float(value) for value in lab.click_at(0.3, 0.6).address["point"].split(",")]
    assert point == pytest.approx([2.9, 6.05], abs=0.05)
    for name, share in report("knn", k=7, query=point)["queries"][0]["shares"].items():
        expect(lab.area("vote")).to_contain_text(f"{round(7 * share)} for class {name}")


def test_the_threshold_sweeps_every_candidate_of_either_feature(lab):
    numbers = report("split")
    lab.open("view=split")
    for feature in ("f2", "f1"):
        lab.click(feature).press("Home")
        for candidate in (one for one in numbers["candidates"] if one["feature"] == feature):
            expect(lab.sentence).to_contain_text(f"gains {candidate['gain']:.3f} bits")
            expect(lab.area("sums")).to_contain_text(f"{candidate['yes']} / 41")
            lab.press("ArrowRight", slider="threshold")
    at_the_end = lab.pixels("gap")
    lab.click("f2").click("Best question")
    expect(lab.sentence).to_contain_text(f"gains {numbers['best']['gain']:.3f} bits")
    assert lab.pixels("gap") != at_the_end


def test_dragging_the_cut_moves_the_threshold(lab):
    assert 7 < float(lab.open("view=split").drag((0.5, 0.5), (0.8, 0.5)).address["threshold"]) < 9


def test_depth_grows_the_tree_and_next_adds_one_cut(lab):
    lab.open("view=tree&depth=0")
    assert is_orange(lab.color_at(0.4, 0.03))
    for entry in report("tree")["curve"][1:4]:
        lab.press("ArrowRight", slider="depth")
        expect(lab.sentence).to_contain_text(f"{entry['leaves']} leaves")
    assert not is_orange(lab.color_at(0.4, 0.03))
    lab.click("Back")
    expect(lab.sentence).to_contain_text(f"{entry['leaves'] - 1} leaves")
    assert lab.address.items() >= {"depth": "3", "cuts": "1"}.items()


def test_a_path_reads_out_as_a_rule_and_its_cut_opens_in_split(lab):
    diagram = lab.open("view=tree&depth=2").pixels("diagram")
    lab.click_at(0.15, 0.3)
    expect(lab.area("path")).to_contain_text("If f1 ≤ 4.97 and f1 ≤ 3.02, then predict class 1")
    assert lab.pixels("diagram") != diagram
    lab.click("Why this cut?")
    expect(lab.sentence).to_contain_text("f1 ≤ 3.02? splits 18 rows")


def test_the_views_share_their_data(lab):
    lab.open("view=knn").click("Data: Band")
    lab.page.get_by_role("button", name="Penguins").click()
    for view in ("split", "tree"):
        expect(lab.settle().go_to(view).page.locator("#legend")).to_contain_text("Gentoo")


def test_sliders_work_while_the_server_is_paused(new_lab):
    with Server() as server:
        labs = [new_lab(server.url).open(f"view={view}") for view in ("knn", "split", "tree")]
        server.send(signal.SIGSTOP)
        for lab in labs:
            before = lab.pixels(), lab.sentence.text_content()
            lab.press("ArrowRight")
            assert lab.pixels() != before[0] and lab.sentence.text_content() != before[1]
            lab.page.close()


def test_panel_serve_runs_the_same_app(new_lab):
    with panel_serve() as server:
        lab = new_lab(server.url).open("view=knn&data=moons&k=15").set("metric", "manhattan")
        expect(lab.page.locator("#notes")).to_contain_text("Manhattan")
        expect(lab.sentence).to_contain_text("k = 15 ")
        lab.page.close()
