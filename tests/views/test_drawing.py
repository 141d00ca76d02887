"""Drawing on an empty plane: it holds still, and nothing that was drawn goes without a word."""

import re

import pytest

from boundary_lab.datasets.edits import pack_edits
from boundary_lab.engine.controls import describe_controls
from boundary_lab.engine.registry import VIEWS
from boundary_lab.picture.layers import Labels, Marks
from tests.support.pictures import Page, block, buttons, html_at, picture_of, readouts, run_of, text_at

POINTS = [["add", {"x1": 2, "x2": 1}, "A"], ["add", {"x1": 2, "x2": 9}, "B"], ["add", {"x1": 7, "x2": 3}, "A"]]


def place(picture):
    plot = block(picture)
    return picture.layout, len(picture.sliders), plot.x, plot.y, plot.aspect, plot.stacked_height


@pytest.mark.parametrize("view", ["knn", "split", "tree", "prune", "forest", "linear"])
def test_the_plane_holds_still_from_no_points_on(view):
    blank = picture_of(view, "blank")
    keeps = block(blank).handles.keeps
    for n in (1, 2, 3):
        picture = picture_of(view, "blank", edits=pack_edits(POINTS[:n]), **keeps)
        assert place(picture) == place(blank)
        assert not picture.is_blank


@pytest.mark.parametrize("view", [name for name, view in VIEWS.items() if view.label == "classes"])
def test_nothing_made_up_shows_on_an_empty_plane(view):
    picture = picture_of(view, "blank", k=7)
    plot = block(picture)
    assert picture.is_blank and not picture.notes and not plot.scrub and not plot.pins
    assert not any(plot.numbers.values()) and not len(plot.handles.ids)
    assert all(isinstance(layer, Labels) or (isinstance(layer, Marks) and not len(layer.x)) for layer in plot.layers)
    words = text_at(picture, [picture.sentence, picture.legend, plot.description, plot.title, plot.caption])
    assert not any(map(str.isdigit, words))


def test_the_default_label_goes_unnamed_even_before_a_role_column():
    table = {"x": [1.5, 2, 3, 4], "kind": list("abab"), "role": ["train"] * 3 + ["validation"]}
    label = next(control for control in describe_controls(run_of("data", table)) if control["name"] == "label")
    assert (label["value"], label["options"]) == ("", [("x", "x"), ("", "kind"), ("role", "role")])


def test_undoing_a_new_classs_only_point_keeps_the_class_names():
    page = Page(view="knn", data="blank", edits=pack_edits(POINTS))
    page.act({"edit": ["add", {"x1": 5, "x2": 5}, "C"]})
    page.set(class_names="Cats,Dogs,Owls")
    page.act({"edit": "undo"})
    assert page.link["class_names"] == "Cats,Dogs,Owls" and "Dogs" in text_at(page.picture, page.picture.legend)


@pytest.mark.parametrize("view", ["knn", "data"])
def test_drawn_points_that_lack_a_new_feature_are_announced_and_come_back(view):
    first, second, third = (column["name"] for column in run_of("data", "iris").data.summary()["columns"][:3])
    page = Page(view=view, data="iris", features=f"{first},{second}")
    page.act({"edit": ["add", {first: 5, second: 3}, "setosa"]})
    before = len(block(page.picture).handles.ids)
    page.set(features=f"{first},{third}")
    assert f"1 drawn point has no {third}" in text_at(page.picture, [page.screen["notes"], readouts(page.picture)])
    page.set(features=f"{first},{second}")
    assert len(block(page.picture).handles.ids) == before


def test_draw_your_own_leads_to_the_drawing_that_exists():
    page = Page(view="data", data="blank", edits=pack_edits(POINTS))
    page.set(**buttons(page.picture)["Draw your own"])
    assert len(block(page.picture).handles.ids) == len(POINTS)


def test_what_a_picture_does_not_use_is_marked_for_the_author(write):
    rows = "".join(f"{n + 1},{n % 3}.5,{n % 4}.5,SECRET,{'ab'[n % 2]}\n" for n in range(12))
    picture = picture_of("data", write(f"SECRET_id,x,y,remark,kind\n{rows}"))
    page = html_at(picture, block(picture, "columns").body)
    saved = re.sub(r'<(li|tr) class="for-the-author">.*?</\1>', "", page)
    assert page.count("SECRET") == 3 and "SECRET" not in saved and "kind" in saved
