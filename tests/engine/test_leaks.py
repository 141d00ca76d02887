"""Whatever leaves the tab holds only what its picture uses, and still gives the same picture."""

import json
import re
from urllib.parse import parse_qsl

import numpy as np
import pytest
import segno

from boundary_lab import explore, report
from boundary_lab.cli import main
from boundary_lab.datasets.packing import unpack
from boundary_lab.engine.registry import VIEWS
from boundary_lab.hosts.document import offline_document
from boundary_lab.picture.encoding import encode
from tests.engine.tab import Tab, unpacked
from tests.support.workbooks import marked_workbook

SECRET = 98765.25
ROWS = [
    ["MARK title"],
    [],
    ["a", "b", "MARK other", "MARK remark", "kind"],
    *([i * i % 11 + 0.5, i * 7 % 13, SECRET + i % 2, f"MARK {i % 3}", i % 2] for i in range(30)),
    [SECRET, "MARK slip", 1, "MARK", 0],
    [None, SECRET, 1, "MARK", 1],
    [SECRET, SECRET, 1, "MARK", None],
    [],
    ["Source: MARK footnote"],
]
TRACES = [b"MARK", b"98765", b"98,765", np.float64(SECRET).tobytes(), np.float32(SECRET).tobytes()]


@pytest.fixture(scope="module")
def workbook():
    return marked_workbook(ROWS)


def traces(content):
    content = content if isinstance(content, bytes) else content.encode()
    return [trace for trace in TRACES if trace in content]


def in_page(html):
    """Its message unpacked, and its own text. Base64 and scripts can spell anything by chance."""
    packed = re.search(r'id="first-message">(.*?)<', html)
    text = re.sub(r"(?s)<(script|style).*?</\1>", "", html).encode()
    return text + (unpacked(packed[1]) if packed else b"")


def in_settings(fields):
    return json.dumps({n: unpack(text, n) if n in ("table", "edits") else text for n, text in fields.items()})


def worked_on(workbook, view):
    """With a drawing that knows another feature, and with settings that only other views use."""
    tab = Tab("view=data").upload(workbook, "MARK file.xlsx").set(sheet="MARK sheet")
    tab.set(features="a,b,MARK other").edit(["move", 0, {"a": 3.25, "MARK other": SECRET}])
    tab.edit(["add", {"a": SECRET, "MARK other": 1}, "1"] if view != "regression" else ["delete", 1])
    tab.set(features="a,b")
    for other, settings in {"split": {"feature": "MARK other"}, "cost": {"n": "98765"}}.items():
        tab.done += [{"set": {"view": other}}, {"set": settings}] * (other != view)
    assert not tab.set(view=view).error
    return tab


@pytest.mark.parametrize("view", VIEWS)
def test_nothing_from_share_holds_an_unused_place(workbook, view, monkeypatch):
    tab, coded = worked_on(workbook, view), []
    assert traces(unpacked(encode(tab.reply)))
    make_qr = segno.make_qr
    monkeypatch.setattr(segno, "make_qr", lambda address, **how: coded.append(address) or make_qr(address, **how))
    shared, scene = tab.share("http://lab/export"), json.loads(tab.download("scene")["text"])
    link = dict(parse_qsl(shared["query"]))
    assert coded == [shared["class_link"]] == [f"http://lab/export?{shared['query']}"]
    assert ("table" in link) == ("edits" in link) == bool(scene["table"]) == (view != "quiz")
    page = tab.download("page")["page"]
    leaving = {
        "link": in_settings(link),
        "scene": json.dumps(scene["table"]) + in_settings(scene["settings"]),
        "csv": tab.download("csv")["text"],
        "page": in_page(offline_document(page)),
    }
    assert {name: traces(content) for name, content in leaving.items() if traces(content)} == {}
    if view != "data":  # whose picture is the list of columns
        assert hash(encode(page.message["screens"][0]["picture"])) == Tab(link).picture == tab.picture


def test_the_whole_scene_holds_the_whole_table(workbook):
    tab = worked_on(workbook, "knn")
    scene = tab.download("whole scene")["text"]
    assert "MARK remark" in scene and Tab().upload(scene).picture == tab.picture


def test_a_drawing_on_built_in_data_is_stripped_too():
    tab = Tab("view=tree&data=iris").edit(["move", 0, {"other": SECRET}]).edit(["delete", 1])
    link = dict(parse_qsl(tab.share()["query"]))
    assert not traces(in_settings(link)) and Tab(link).picture == tab.picture


def test_no_export_holds_an_unused_place(workbook, write, tmp_path):
    path = write(workbook, "MARK file.xlsx")
    tour = write('[[step]]\ntext = "One"\nk = 3\n[[step]]\ntext = "Two"\nview = "data"', "tour.toml")
    given = ["--data", path, "--validation", path, "--tour", tour, "--set", "sheet=MARK sheet"]
    assert main([str(word) for word in ["export", "all", *given, "-o", tmp_path / "site"]]) == 0
    pages = {page.stem: page.read_text() for page in (tmp_path / "site").iterdir()}
    pages["explore"] = explore("tree", path).page
    assert pages.keys() >= {*VIEWS, "tour", "index"}
    assert [name for name, html in pages.items() if traces(in_page(html))] == []


@pytest.mark.parametrize("link", ["data=band", "data=gym&rows=80"])
def test_saved_csv_gives_the_same_numbers(link, write):
    text = Tab(f"view=knn&scale=none&{link}").download("csv")["text"]
    before = report("knn", scale="none", k=1, **dict(parse_qsl(link)))["curve"]
    assert report("knn", write(text), scale="none", k=1)["curve"] == before


def test_classes_that_look_like_formulas_come_back_from_saved_csv():
    tab = Tab().upload("x,y,sign\n" + "".join(f"{i * i % 13},{i % 5}.5,{'+-'[i % 2]}\n" for i in range(20)))
    text = tab.download("csv")["text"]
    again = Tab().upload(text)
    assert "'+" in text and again.download("csv")["text"] == text
    assert [name for name, _ in again.reply["screens"][0]["drawing"]["classes"]] == ["+", "-"]
