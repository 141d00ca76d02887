"""Drawing on an empty plane: it holds still, and nothing that was drawn goes without a word."""

import pytest

from boundary_lab.datasets.edits import pack_edits
from boundary_lab.engine.controls import describe_controls
from boundary_lab.engine.registry import VIEWS
from boundary_lab.picture.layers import Labels, Marks
from tests.support.pictures import picture_of, plot_of, run_of, text_at

POINTS = [["add", {"x1": 2, "x2": 1}, "A"], ["add", {"x1": 2, "x2": 9}, "B"], ["add", {"x1": 7, "x2": 3}, "A"]]


def place(picture):
    plot = plot_of(picture)
    return picture.layout, len(picture.sliders), plot.x, plot.y, plot.aspect, plot.stacked_height


@pytest.mark.parametrize("view", ["knn", "split", "tree", "prune", "forest", "linear"])
def test_the_plane_holds_still_from_no_points_on(view):
    blank = picture_of(view, "blank")
    keeps = plot_of(blank).handles.keeps
    for n in (1, 2, 3):
        picture = picture_of(view, "blank", edits=pack_edits(POINTS[:n]), **keeps)
        assert place(picture) == place(blank)
        assert not picture.is_blank


@pytest.mark.parametrize("view", [name for name, view in VIEWS.items() if view.label == "classes"])
def test_nothing_made_up_shows_on_an_empty_plane(view):
    picture = picture_of(view, "blank", k=7)
    plot = plot_of(picture)
    assert picture.is_blank and not picture.notes and not plot.scrub and not plot.pins
    assert not any(plot.numbers.values()) and not len(plot.handles.ids)
    assert all(isinstance(layer, Labels) or (isinstance(layer, Marks) and not len(layer.x)) for layer in plot.layers)
    words = text_at(picture, [picture.sentence, picture.legend, plot.description, plot.title, plot.caption])
    assert not any(map(str.isdigit, words))


def test_the_default_label_goes_unnamed_even_before_a_role_column():
    table = {"x": [1.5, 2, 3, 4], "kind": list("abab"), "role": ["train"] * 3 + ["validation"]}
    label = next(control for control in describe_controls(run_of("data", table)) if control["name"] == "label")
    assert (label["value"], label["options"]) == ("", [("x", "x"), ("", "kind"), ("role", "role")])
