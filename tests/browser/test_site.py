"""The static site, from a plain file server and under a path."""

import shutil

from playwright.sync_api import expect

from boundary_lab import report
from tests.browser.test_own_data import GRADES, save, upload
from tests.datasets.files import ROWS, workbook
from tests.support.static import PATH, StaticHost, build_site


def readouts(lab):
    return [lab.page.locator(part).text_content() for part in ("#sentence", "#notes", "#sliders", "#legend", "#stage")]


def kept(lab):
    expect(lab.page.locator(".lab[data-kept]")).to_be_attached()


def excuse_missing_files(lab):
    lab.problems[:] = [problem for problem in lab.problems if not problem.startswith("Failed to load resource")]


def test_pictures_that_were_computed_ahead_need_no_engine_and_equal_the_servers(host, new_lab):
    site, live = new_lab(), new_lab()
    for query in ("view=split&theme=dark", "k=9&data=moons&view=knn&utm_source=mail", "tour=week-3&step=2"):
        site.open(f"{host.site}index.html?{query}")
        if "tour" in query:
            expect(site.page.locator("#tour")).to_contain_text("And so is one neighbour.")
        else:
            assert readouts(site) == readouts(live.open(query)) and site.address == live.address
    for lab in (site.open(host.site), live.open()):
        lab.press("ArrowRight").go_to("tree").press("Home").go_to("knn").go_to("tree").page.go_back()
        lab.settle().page.reload()
    assert readouts(site.settle()) == readouts(live.settle()) and site.address == live.address
    assert site.pixels("plane") == live.pixels("plane")
    expect(site.click("Tour").click("Next step").page.locator("#tour")).to_contain_text("2 of")
    assert not site.page.workers

    # The engine takes up the state from there.
    for lab in (site, live.click("Tour").click("Next step")):
        lab.click("Leave").set("metric", "manhattan").go_to("tree")
    assert readouts(site) == readouts(live) and site.address == live.address


def test_a_whole_visit_and_then_another_with_no_network(host, new_lab, write):
    lab = new_lab().open(host.site)
    assert sum(file.stat().st_size for file in host.root.rglob("*") if file.name in ("index.html", *host.sent)) < 1e6
    lab.page.locator("[name=metric]").select_option("manhattan")
    expect(lab.page.get_by_role("progressbar")).to_be_visible()
    wrong = report("knn", metric="manhattan")["curve"][0]["validation_wrong"]
    expect(lab.settle().sentence).to_contain_text(f"{wrong / 2:g}% of new points")
    kept(lab)
    host.stop()

    lab.page.reload()
    expect(lab.settle().sentence).to_contain_text(f"{wrong / 2:g}% of new points")
    expect(upload(lab.go_to("data"), write(workbook(ROWS), "trees.xlsx")).sentence).to_contain_text("4 rows and 3")
    expect(upload(lab, write(GRADES)).sentence).to_contain_text("30 rows and 4 columns")
    words = lab.go_to("tree").sentence.text_content()
    expect(
        new_lab().open(f"file://{shutil.copy(save(lab, 'Offline page'), write('', 'a.html'))}").sentence
    ).to_have_text(words)

    lab.page.get_by_role("button", name="Data: ").click()
    lab.page.get_by_role("button", name="Balls").click()
    lab.settle().click("You pick the split").drag((0.2, 0.5), (0.45, 0.5))
    expect(lab.click("Cut here").area("cuts")).to_contain_text("x ≤ 8.5?")
    lab.click("Leave the exercise").go_to("knn").click("Draw").click("Empty plane").click_at(0.2, 0.2)
    lab.click("B").click_at(0.8, 0.8)
    assert lab.color_at(0.1, 0.3) != lab.color_at(0.9, 0.7)
    excuse_missing_files(lab)


def test_long_work_is_cancelled_and_a_courses_names_open(host, new_lab):
    lab = new_lab().open(f"{host.site}?view=knn&data=moons&rows=20000")
    lab.click("Settings").page.locator("[name=folds]").fill("7000")
    lab.page.keyboard.press("Enter")
    expect(lab.page.locator("#status")).to_contain_text("Not shown yet: folds")
    before = lab.sentence.text_content()
    assert lab.press("ArrowRight").sentence.text_content() != before
    lab.click("Cancel").page.get_by_role("button", name="Data: ").click()
    lab.page.get_by_role("button", name="Exam Marks").click()
    assert lab.settle().address["data"] == "exam-marks" and "folds" not in lab.address
    link = lab.click("Share").page.locator("[data-shares=link]").text_content()
    assert link.startswith(f"{host.site}?view=knn&data=exam-marks") and len(link) < 150
    expect(lab.page.get_by_alt_text("QR code")).to_be_visible()
    scene = save(lab.click("Close"), "Scene")
    assert report("knn", scene)["data"]["rows"] == 30  # away from the course


def test_embeds_share_one_engine_which_outlives_its_frame(host, new_lab, tmp_path):
    links = ["view=knn&data=moons&k=15", "view=tree&data=iris", "view=split&data=xor"]
    frames = "".join(
        f'<iframe src="{host.site}?{link}&embed=1&controls=seed" width=440 height=700></iframe>' for link in links
    )
    (tmp_path / "course.html").write_text(f'<link rel=icon href="data:,">{frames}')
    lab = new_lab()
    with StaticHost(tmp_path) as elsewhere:
        lab.page.goto(f"{elsewhere.url}/course.html")
    embeds = [lab.frame(number).settle() for number in range(3)]
    assert len(lab.page.workers) == host.times_sent("runtime") == 1
    embeds[0].set("seed", 1)
    owner = next(frame for frame in lab.page.frames if frame.evaluate("'boundaryLabEngine' in window"))
    owner.frame_element().evaluate("frame => frame.remove()")
    before = lab.frame(1).sentence.text_content()
    assert lab.frame(1).set("seed", 3).sentence.text_content() != before


def test_without_an_engine_the_picture_stays_and_the_page_says_what_to_do(host, new_lab):
    on_disk, blocked = new_lab().open((host.root / PATH / "index.html").as_uri()), new_lab()
    blocked.page.add_init_script("window.Worker = class { constructor() { throw new DOMException() } }")
    for lab, advice in ((on_disk, "python -m http.server"), (blocked.open(host.site), "tab of its own")):
        expect(lab.set("metric", "cosine").messages).to_contain_text(advice)
        expect(lab.page.locator("[name=metric]")).to_have_value("euclidean")
        expect(lab.press("ArrowRight").sentence).to_contain_text("k = 3")
        expect(lab.go_to("tree").sentence).to_contain_text("A tree with")


def test_a_rebuilt_site_never_mixes_its_files_with_the_old_ones(site_root, new_lab, tmp_path, write):
    shutil.copytree(site_root, root := tmp_path / "www")
    (notes := root / PATH / "boundary-lab-files/notes.txt").write_text("mine")
    with StaticHost(root) as host:
        lab = new_lab()
        lab.page.add_init_script("Object.defineProperty(navigator.connection, 'saveData', {value: true})")
        kept(lab.open(host.site))
        build_site(root / PATH, "--table", f"exam-marks={write(GRADES)}")
        expect(lab.set("metric", "cosine").messages).to_contain_text("Reload the page")
        expect(lab.open(f"{host.site}?view=data&data=exam-marks").sentence).to_contain_text("30 rows and 4 columns")
        kept(lab)
    assert notes.exists() and len(list((root / PATH).glob("*/course-*"))) == 1
    expect(lab.open(f"{host.site}?view=data&data=exam-marks").sentence).to_contain_text("30 rows and 4 columns")
    excuse_missing_files(lab)


def test_what_is_done_while_the_engine_loads_counts(host, new_lab):
    sharing, leaving = new_lab(service_workers="block"), new_lab(service_workers="block")
    held = []
    for lab in (sharing, leaving):
        lab.page.route("**/runtime-*", lambda route: held.append(route))
    sharing.open(host.site).button("Share").click()
    expect(sharing.page.get_by_role("progressbar")).to_be_visible()
    sharing.press("ArrowRight")
    with leaving.page.expect_request("**/runtime-*"):
        leaving.page.goto(f"{host.site}?view=knn&data=iris")
    leaving.page.get_by_role("link", name="Tree", exact=True).click()
    for route in held:
        route.continue_()
    assert "k=3" in sharing.settle().page.locator("[data-shares=link]").text_content()
    assert leaving.settle().address == {"view": "tree", "data": "iris", "depth": "2"}
