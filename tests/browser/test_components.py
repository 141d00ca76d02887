"""The views as Panel components: in an app of one's own, on the linked screen, and in JupyterLab."""

import os
import re
import signal

import nbformat
import pytest
from playwright.sync_api import expect

from boundary_lab import report
from tests.support.lab import PHONE
from tests.support.server import BIN, Server, panel_serve


@pytest.fixture(scope="module")
def own_server():
    with panel_serve("tests/browser/apps/two_views.py") as server:
        yield server


@pytest.fixture
def app(new_lab, own_server):
    lab = new_lab(viewport={"width": 1366, "height": 1500})
    lab.page.goto(f"{own_server.url}/two_views")
    return lab.page, lab.component(0).settle(), lab.component(1).settle()


def type_k(page, k):
    page.get_by_label("k from Panel").fill(str(k))
    page.keyboard.press("Enter")


def test_a_widget_drives_a_component_and_follows_it(app):
    page, knn, _ = app
    knn.set("metric", "manhattan").click_at(0.5, 0.5)
    expect(page.get_by_text(re.compile(r"point=\["))).to_be_visible()
    for k in (9, 8):  # one of the slider's own frames, and one that needs Python
        type_k(page, k)
        expect(knn.sentence).to_contain_text(f"k = {k} ")
    expect(knn.root.locator("#notes")).to_contain_text("Manhattan")
    expect(knn.area("vote")).to_contain_text("Unpin")
    knn.press("Home")
    expect(page.get_by_label("k from Panel")).to_have_value("1")
    expect(page.get_by_text("k=1 point=[")).to_be_visible()


def test_a_value_that_the_data_cannot_take_is_refused_and_the_widget_goes_back(app):
    page, knn, _ = app
    type_k(page, 5000)
    expect(knn.messages).to_contain_text("from 1 to 210")
    expect(page.get_by_label("k from Panel")).to_have_value("3")


def test_a_components_slider_needs_no_server(app, own_server):
    _, knn, _ = app
    before = knn.pixels()
    own_server.send(signal.SIGSTOP)
    try:
        assert "k = 5 " in knn.press("ArrowRight").sentence.inner_text() and knn.pixels() != before
    finally:
        own_server.send(signal.SIGCONT)


def test_two_components_share_no_keys_styles_or_size(app):
    page, knn, tree = app
    before = knn.pixels()
    tree.root.locator("#title").click()
    for key in ("r", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.get_by_text("depth=2")).to_be_visible()
    assert knn.pixels() == before
    paper = "lab => getComputedStyle(lab).backgroundColor"
    assert knn.root.locator(".lab").evaluate(paper) != tree.root.locator(".lab").evaluate(paper)
    box = tree.root.locator(".lab").bounding_box()
    assert (box["width"], box["height"]) == (900, 600) and knn.root.bounding_box()["width"] > 1300
    page.get_by_role("checkbox").check()
    expect(tree.root.locator("#notes")).to_contain_text("Gini")
    expect(tree.slider()).to_have_attribute("aria-valuetext", "depth 2")
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        tree.settle().area("diagram").locator("canvas").press(key)
    expect(page.get_by_text("node=y")).to_be_visible()


def test_the_linked_screen(lab):
    lab.page.goto(f"{lab.base}/app?view=tree")
    lab.settle().page.get_by_role("link", name="Linked").click()
    knn, tree, split = (lab.component(number).settle() for number in range(3))
    assert lab.page.evaluate("document.documentElement.scrollHeight") <= 768
    lab.page.get_by_label("Data", exact=True).select_option("moons")
    for view in (knn, tree, split):
        expect(view.root.locator("#legend")).to_be_visible()
    expect(split.sentence).to_contain_text("210 rows")
    before = tree.settle().pixels("plane")
    knn.settle().click_at(0.4, 0.3)
    expect(split.sentence).to_contain_text("The test point")
    assert tree.settle().pixels("plane") != before
    split.press("Home")
    tree.click_at(0.25, 0.62, "diagram")
    node = next(node for node in report("tree", "moons")["nodes"] if node["path"] == "y")
    expect(split.sentence).to_contain_text(re.compile(f"{node['rows']} rows.*{node['gain']:.3f}"))
    expect(knn.area("vote")).to_contain_text("Unpin")
    knn.click("Unpin")
    expect(split.sentence).not_to_contain_text("The test point")
    lab.page.reload()
    expect(split.sentence).to_contain_text("210 rows")


def test_the_linked_screen_stacks_on_a_phone_and_names_a_bad_setting(new_lab):
    lab = new_lab(viewport=PHONE)
    lab.page.goto(f"{lab.base}/app?view=linked&data=<b>x")
    assert {lab.component(number).settle().root.bounding_box()["width"] > 340 for number in range(3)} == {True}
    assert lab.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    expect(lab.messages.first).to_contain_text("data cannot be “<b>x”")


def test_a_link_to_the_linked_screen_cannot_name_a_file(lab, write):
    lab.page.goto(f"{lab.base}/app?view=linked&data={write('a,kind' + chr(10) + '1,secret')}")
    expect(lab.messages.first).to_contain_text("it must be a built-in name")
    expect(lab.component(2).settle().sentence).to_contain_text("41 rows")


def test_a_component_is_live_in_jupyterlab(new_lab, tmp_path):
    cells = [
        "import panel as pn\nfrom boundary_lab.components import KnnExplorer\npn.extension(inline=True)",
        "knn = KnnExplorer(data='moons', k=3)\nknn",
        "print('heard', knn.k, knn.report()['settings']['metric'])\nknn.k = 15",
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)], metadata=kernel)
    nbformat.write(notebook, tmp_path / "lesson.ipynb")
    home = {name: str(tmp_path / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")}
    command = [BIN / "jupyter-lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--IdentityProvider.token=test"]
    command += ["--LabApp.news_url=", "--LabApp.extension_manager=readonly", "--expose-app-in-browser"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with Server(command=command, ready="is running at", cwd=tmp_path, env=os.environ | home) as jupyter:
        lab = new_lab(viewport={"width": 1366, "height": 1200})
        lab.page.goto(f"http://127.0.0.1:{jupyter.port}/lab/tree/lesson.ipynb?token=test")
        expect(lab.page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible(timeout=60_000)

        def run(number):
            lab.page.locator(".jp-Cell .cm-content").nth(number).press("Control+Enter")
            expect(lab.page.locator(".jp-InputPrompt").nth(number)).to_have_text(f"[{number + 1}]:")

        run(0)
        run(1)
        knn = lab.component(0).settle().press("ArrowRight").set("metric", "manhattan")
        expect(knn.root.locator("#notes")).to_contain_text("Manhattan")
        knn.root.locator("#title").click()
        lab.page.keyboard.press("b")  # JupyterLab's own key for a new cell
        lab.page.keyboard.press("v")
        expect(knn.sentence).to_contain_text("And new points?")
        expect(lab.page.locator(".jp-Cell")).to_have_count(3)
        run(2)
        expect(lab.page.get_by_text("heard 5 manhattan")).to_be_visible()
        expect(knn.sentence).to_contain_text("k = 15 ")
        lab.page.request.post(f"http://127.0.0.1:{jupyter.port}/api/shutdown?token=test")
        jupyter.process.wait()  # it ends its kernel, which a kill would leave running
        lab.page.close()
    lab.problems[:] = [problem for problem in lab.problems if problem.startswith("request to")]
