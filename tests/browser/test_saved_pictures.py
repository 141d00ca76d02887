"""Pictures for a slide: what they hold, and how a renderer that is no browser shows them."""

import io
import os
import xml.etree.ElementTree as ElementTree

import numpy as np
import openpyxl
import pytest
from PIL import Image

LONG = "a_very_long_name_that_nobody_would_shorten_" * 2


def svg_of(lab):
    drawing = lab.click("Share").saved("SVG").path().read_bytes()
    lab.click("Close")
    return ElementTree.fromstring(drawing)


def texts(svg):
    """Each piece of text, with the group that shifts it."""
    return [(text, group) for group in svg for text in group.iterfind(".//{*}text")]


def rendered(svg):
    try:
        import cairosvg
    except OSError:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This test needs Cairo: apt-get install libcairo2.")

    return np.asarray(Image.open(io.BytesIO(cairosvg.svg2png(ElementTree.tostring(svg)))).convert("L"), int)


@pytest.mark.parametrize(("view", "word"), [("knn", "validation 30%"), ("tree", "yes"), ("split", "gain 0.353")])
def test_another_renderer_shows_the_labels(lab, view, word):
    svg = svg_of(lab.open(f"view={view}"))
    before = rendered(svg)
    for text, _ in texts(svg):
        text.text = "" if text.text == word else text.text
    assert ((before < 140) & (rendered(svg) > 200)).sum() > 3 * len(word)


def test_control_characters_break_neither_picture(lab):
    assert "ab" in "".join(svg_of(lab.open("view=knn&title=a%01b&axis_names=x%02,y&class_names=%03p,q")).itertext())
    assert Image.open(lab.click("Share").saved("PNG").path()).width > 2000


def test_long_names_do_not_overprint_and_thumbnails_are_drawn(lab, write):
    rows = "".join(f"{i * 1.5},{i * 7 % 11},{i * i % 13},{LONG}{i % 2}\n" for i in range(30))
    lab.open("view=data").page.locator("[data-upload]").set_input_files(write(f"{LONG}1,{LONG}2,{LONG}3,kind\n{rows}"))
    svg = svg_of(lab.settle())
    assert sum(path.get("d").count("M") == 15 for path in svg.iterfind(".//{*}path")) >= 6
    for drawing in (svg, svg_of(lab.go_to("knn"))):
        lab.page.evaluate(
            "svg => document.body.insertAdjacentHTML('beforeend', `<div id=saved>${svg}</div>`)", plain(drawing)
        )
        boxes = lab.page.locator("#saved text").evaluate_all(
            "all => all.map(one => ({ ...one.getBoundingClientRect().toJSON(), text: one.textContent }))"
        )
        lab.page.locator("#saved").evaluate("saved => saved.remove()")
        assert len(boxes) > 15
        for number, a in enumerate(boxes):
            for b in boxes[:number]:
                across = min(a["right"], b["right"]) - max(a["left"], b["left"])
                assert across < 5 or min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) < 5, (a["text"], b["text"])


def plain(svg):
    ElementTree.register_namespace("", "http://www.w3.org/2000/svg")
    return ElementTree.tostring(svg, "unicode")


def test_a_saved_picture_holds_nothing_that_it_does_not_use(lab, tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["MARKED title"],
        ["a", "b", "MARKED remarks", "kind"],
        *([i, i * 7 % 11, f"MARKED {i}", "pq"[i % 2]] for i in range(20)),
        [],
        ["MARKED footnote"],
    ]:
        book.active.append(row)
    book.create_sheet("MARKED sheet").append(["MARKED", 1])
    book.save(tmp_path / "book.xlsx")
    lab.open("view=data").page.locator("[data-upload]").set_input_files(tmp_path / "book.xlsx")
    for view in ("data", "knn", "split", "tree"):
        assert "MARKED" in lab.settle().go_to(view).page.locator("main").inner_text()
        assert "MARKED" not in "".join(svg_of(lab).itertext()), view


@pytest.mark.parametrize(
    ("link", "label"),
    [("view=tree&data=moons&folds=5", "Bayes error 7.4%"), ("view=knn&against=rows&k=5", "twice that, 20%")],
)
def test_a_label_stays_with_its_line(lab, link, label):
    lab.open(link).page.keyboard.press("l")
    lab.settle().page.locator("#open-share").dispatch_event("click")
    text, group = next(
        pair for pair in texts(ElementTree.parse(lab.saved("SVG").path()).getroot()) if pair[0].text == label
    )
    ticks = {
        float(tick.text[:-1]): tick
        for tick in group.iterfind(".//{*}text")
        if tick.text[:-1].isdigit() and "%" in tick.text
    }
    levels = sorted(ticks)
    line = np.interp(float(label.split()[-1][:-1]), levels, [height_of(ticks[level]) for level in levels])
    assert abs(height_of(text) - line) < float(text.get("font-size"))


def height_of(text):
    return float(text.get("y"))
