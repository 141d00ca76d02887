"""Links, embeds, offline files and the lecture hall."""

import xml.etree.ElementTree as ElementTree
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from PIL import Image
from playwright.sync_api import expect

from boundary_lab import report
from boundary_lab.cli import main
from boundary_lab.engine.registry import VIEWS
from tests.support.lab import Lab
from tests.support.server import Server


def test_reload_back_and_a_pasted_link_restore_the_state(lab, new_lab):
    lab.open("view=knn&data=moons").press("ArrowRight", "r")
    first = lab.address, lab.sentence.text_content()
    lab.set("metric", "chebyshev").press("ArrowRight")
    assert lab.address.items() >= {"data": "moons", "metric": "chebyshev", "k": "11", "hide": "regions"}.items()
    words = lab.sentence.text_content()
    expect(new_lab().open(lab.page.url).sentence).to_have_text(words)
    lab.page.reload()
    expect(lab.settle().sentence).to_have_text(words)
    lab.page.go_back()
    expect(lab.sentence).to_have_text(first[1])
    assert lab.settle().address == first[0]


def test_a_bad_field_gets_a_message_and_the_good_ones_apply(lab):
    lab.open("view=knn&k=9999&data=iris&metric=<b>x</b>&scale=none")
    expect(lab.messages).to_contain_text("k cannot be “9999”: it must be from 1 to 105")
    expect(lab.messages).to_contain_text("<b>x</b>")
    assert lab.address.items() >= {"data": "iris", "scale": "none", "k": "5"}.items()
    lab.set("validation", 0.5).set("validation", 3)
    expect(lab.messages).to_contain_text("from 0 to 0.9")
    expect(lab.page.locator("[name=validation]")).to_have_value("0.5")


def test_changing_the_data_is_never_an_error(lab):
    lab.open("view=knn&data=penguins&k=101&features=body_mass_g,bill_depth_mm").click("Data: Penguins")
    lab.page.get_by_role("button", name="Balls").click()
    assert lab.settle().address == {"view": "knn", "data": "balls", "k": "3"}
    expect(lab.messages).to_be_empty()


@pytest.fixture
def other_site(tmp_path):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    site = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path))
    Thread(target=site.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{site.server_port}/"
    site.shutdown()


def test_two_embeds_in_another_sites_page_one_of_them_sandboxed(lab, new_lab, other_site, write):
    lab.open("view=knn&title=Week+3&axis_names=width,height&class_names=cats,dogs").click("Share")
    lab.page.get_by_role("checkbox", name="Distance").check()
    snippet = lab.page.locator("[data-shares='embed code']").text_content()
    sandboxed = snippet.replace("<iframe", '<iframe sandbox="allow-scripts allow-same-origin"')
    write(f'<link rel="icon" href="data:,">{snippet}{sandboxed}'.replace('loading="lazy"', ""), "index.html")
    course = new_lab().page
    course.goto(other_site)
    first, second = (Lab(frame).settle() for frame in course.main_frame.child_frames)
    expect(first.page.locator("#site")).to_be_hidden()
    expect(first.page.get_by_role("heading", level=1)).to_have_text("Week 3")
    expect(first.page.locator("#legend")).to_contain_text("dogs")
    expect(first.page.locator("#controls select")).to_have_count(1)
    second.set("metric", "cosine").press("End")
    expect(second.sentence).to_contain_text("k = 61 ")
    expect(first.sentence).to_contain_text("k = 1 ")
    height = first.page.evaluate("Math.ceil(document.body.getBoundingClientRect().height)")
    expect(course.locator("iframe").first).to_have_attribute("height", str(height))
    assert course.url == other_site


def test_an_export_opens_from_disk_and_makes_no_request(new_lab, tmp_path):
    assert main(["export", "knn", "--data", "penguins", "--set", "k=7", "-o", str(tmp_path / "knn.html")]) == 0
    lab, requests = new_lab(offline=True), []
    lab.page.on("request", lambda request: requests.append(request.url))
    before = lab.open((tmp_path / "knn.html").as_uri()).pixels()
    lab.press("ArrowRight").hover_at(0.5, 0.5)
    expect(lab.sentence).to_contain_text("k = 9 ")
    expect(lab.area("vote")).to_contain_text("predicts")
    assert lab.click("Choose k by validation").pixels() != before
    expect(lab.page.locator("#controls > *")).to_have_count(0)
    assert requests == [(tmp_path / "knn.html").as_uri()]


def test_the_exported_site_has_every_view_and_each_one_moves(new_lab, tmp_path):
    assert main(["export", "all", "-o", str(tmp_path)]) == 0
    assert max(page.stat().st_size for page in tmp_path.iterdir()) < 3_000_000
    lab = new_lab(offline=True)
    lab.page.goto((tmp_path / "index.html").as_uri())
    lab.page.get_by_role("link", name="Growing a decision tree").click()
    expect(lab.settle().page.get_by_role("button", name="Why")).to_have_count(0)
    for view in VIEWS:
        lab.go_to(view)
        expect(lab.page.get_by_role("heading", level=1)).to_have_text(VIEWS[view].title)
        if lab.slider().count():
            before = lab.press("Home").pixels()
            assert lab.press("End").pixels() != before, view


def test_share_gives_a_class_link_a_qr_code_and_pictures(lab, new_lab, tmp_path):
    lab.open("view=split&axis_names=a<b%26c").press("ArrowLeft").click("Share")
    words = lab.sentence.text_content()
    expect(lab.page.get_by_role("img", name="QR code")).to_be_visible()
    expect(new_lab().open(lab.page.locator("[data-shares='class link']").text_content()).sentence).to_have_text(words)
    lab.saved("Offline page").save_as(tmp_path / "page.html")
    expect(new_lab().open((tmp_path / "page.html").as_uri()).sentence).to_have_text(words)
    drawing = ElementTree.parse(lab.saved("SVG").path()).getroot()
    assert "threshold on a<b&c" in "".join(drawing.itertext()) and len(drawing.findall(".//{*}path")) > 41
    assert len(Image.open(lab.saved("PNG").path()).getcolors(2**24)) > 100


def test_a_clicker_steps_and_single_keys_hide_and_reveal(lab):
    keyboard = lab.open("view=knn").page.keyboard
    keyboard.press("l")
    expect(lab.page.locator("#site")).to_be_hidden()
    for key, k in (("PageDown", 3), ("PageDown", 5), ("PageUp", 3)):
        keyboard.press(key)
        expect(lab.sentence).to_contain_text(f"k = {k} ")
    assert lab.settle().color_at(0.5, 0.99)[3] > 0
    keyboard.press("r")
    keyboard.press("v")
    assert lab.color_at(0.5, 0.99)[3] == 0
    expect(lab.sentence).to_contain_text("And new points?")
    keyboard.press("Space")
    expect(lab.slider()).not_to_have_attribute("aria-valuenow", "1")
    keyboard.press("Space")
    expect(lab.button("Sweep k")).to_have_attribute("aria-pressed", "false")
    keyboard.press("?")
    expect(lab.page.get_by_role("dialog")).to_contain_text("Hide or reveal: regions")


def test_the_page_outlives_a_restart_of_the_server(new_lab, write):
    with Server() as server:
        lab = new_lab(server.url).open("view=data")
        lab.page.locator("[data-upload]").set_input_files(write("a,b,kind\n1,5,p\n2,7,q\n4,1,p\n8,2,q\n9,9,q\n"))
        expect(lab.sentence).to_contain_text("5 rows")
        lab.go_to("knn")
        server.stop()
        expect(lab.page.get_by_role("status").last).to_contain_text("No connection")
        lab.press("Home")
        expect(lab.sentence).to_contain_text("k = 1 ")
        server.start()
        expect(lab.page.locator("#status")).to_be_empty()
        lab.set("metric", "manhattan")
        expect(lab.page.locator("#notes")).to_contain_text("Manhattan")
        expect(lab.sentence).to_contain_text("k = 1 ")
        expect(lab.button("Data: table.csv")).to_be_visible()
        lab.page.close()
    lab.problems = [problem for problem in lab.problems if "ERR_CONNECTION" not in problem]


def test_slow_work_shows_progress_can_be_cancelled_and_holds_nobody_else_up(lab, new_lab):
    lab.open("view=knn&data=moons&rows=10000").click("Settings")
    lab.page.locator("[name=folds]").fill("7000")
    lab.page.keyboard.press("Enter")
    expect(lab.page.locator("#status")).to_contain_text("Working")
    expect(new_lab().open("view=tree").set("criterion", "gini").page.locator("#notes")).to_contain_text("Gini")
    assert "folds" not in lab.click("Cancel").address


def test_hiding_the_best_split_leaves_no_trace_of_it(lab):
    best = f"{report('split', 'penguins')['best']['gain']:.3f}"
    assert best not in lab.open("view=split&data=penguins&hide=best").page.locator("main").inner_text()
    lab.open("view=split&data=penguins").page.keyboard.press("b")
    assert best not in lab.click("Numbers").page.locator("body").inner_text()


def test_an_offline_page_takes_its_look_and_position_from_its_address(lab, server, tmp_path):
    assert main(["export", "knn", "-o", str(tmp_path / "knn.html")]) == 0
    expect(lab.open(f"{(tmp_path / 'knn.html').as_uri()}?embed=1&k=9").sentence).to_contain_text("k = 9 ")
    expect(lab.page.locator("#site")).to_be_hidden()
    lab.open(f"{server.url}/export?view=tree&depth=2&cuts=1")
    expect(lab.slider("depth")).to_have_attribute("aria-valuetext", "depth 2, cut 1 of 2")
