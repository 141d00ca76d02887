"""What holds in every view: curves, test points and sums say only what was computed."""

import math
import re
from dataclasses import replace
from decimal import Decimal
from importlib import import_module

import numpy as np
import pytest

from boundary_lab import report
from boundary_lab.datasets.edits import pack_edits
from boundary_lab.picture.layers import Labels, Marks, Paths
from boundary_lab.picture.text import Pick, exact, worked
from boundary_lab.plots.curves import UP
from tests.support.pictures import block, parts_of, picture_of, text_at, texts


def strokes(plot):
    """(x0, y0, x1, y1) of every piece of the plot's curves."""
    lines = [layer for layer in plot.layers if isinstance(layer, Paths) and len(layer.x) > 2 and layer.color != "faint"]
    pieces = np.vstack([np.column_stack([line.x[:-1], line.y[:-1], line.x[1:], line.y[1:]]) for line in lines])
    return pieces[~np.isnan(pieces).any(axis=1)]


@pytest.mark.parametrize(
    ("view", "settings", "last"),
    [
        ("knn", {"data": "penguins"}, 101),
        ("knn", {"data": "moons", "k": 150, "folds": 3, "weights": "inverse"}, 101),
        ("knn", {"data": "band"}, 61),
        ("regression", {"data": "auto_mpg", "k": 200, "folds": 2}, 101),
        ("forest", {"data": "band", "trees": 200}, 75),
        ("cost", {"grow": "d", "search_d": 100}, 30),
    ],
)
def test_no_line_reaches_a_far_value(view, settings, last):
    assert strokes(block(picture_of(view, **settings), "curve"))[:, 2].max() == last


def test_a_value_beyond_the_axis_waits_at_its_edge_and_says_so():
    picture = picture_of("knn", "penguins", k=240)
    plot = block(picture, "curve")
    assert plot.y.high < 0.1
    (label,) = (one for one in plot.layers if isinstance(one, Labels) and one.text[-1].startswith("validation"))
    assert label.text[-1] == "validation 55.9%, off the scale" and "scale" not in label.text[-2]
    for marks in (one for one in plot.layers if isinstance(one, Marks) and not one.hollow):
        assert (marks.x[-1], marks.shape[-1]) == (240, UP) and 0.9 < plot.y.share(marks.y[-1]) < 1


@pytest.mark.parametrize("most", [1_000, 12])
def test_error_against_alpha_holds_each_trees_value_until_the_next_alpha(most, monkeypatch):
    monkeypatch.setattr(import_module("boundary_lab.views.prune.draw"), "MOST_DRAWN", most)
    plot, numbers = block(picture_of("prune", "circle"), "curve"), report("prune", "circle")
    alphas, wrong = np.array([(entry["alpha"], entry["train_wrong"]) for entry in numbers["curve"]]).T
    assert len(alphas) > 12 and plot.numbers["α"][0] == "0"
    x0, y0, x1, y1 = strokes(replace(plot, layers=[one for one in plot.layers if one.color == "train"])).T
    assert ((x0 == x1) | (y0 == y1)).all()
    for x in (x0 * 1.000001, x1 / 1.000001):
        true = wrong[np.searchsorted(alphas, x) - 1] / numbers["data"]["train"]
        np.testing.assert_allclose(y0[x0 < x1], true[x0 < x1])


def read(text):
    return float(text.replace("−", "-").replace(",", ""))


@pytest.mark.parametrize("point", [None, 131.5, 131.9, 132, 132.3456789])
def test_regression_predicts_at_the_point_that_it_prints(point):
    settings = {"data": "auto_mpg" if point else "wave", "model": "weighted"}
    picture = picture_of("regression", **settings, **({"point": point} if point else {}))
    at, predicted = re.search(r"= (\S+)\. .* = (\S+)$", text_at(picture, block(picture, "working").body)).groups()
    assert read(at) == point or (point is None and len(at) <= 5)
    assert f"{report('regression', query=[at], **settings)['queries'][0]['prediction']:.3g}" == predicted


@pytest.mark.parametrize("data", ["moons", "income"])
def test_every_spot_of_the_lattice_votes_as_its_printed_point_does(data):
    picture = picture_of("knn", data, k=7, point="0.123456789,41.5")
    said = [text_at(picture, block(picture, "vote").body, spot=spot) for spot in range(picture.pointers[0].count)]
    points = [re.search(r"\((\S+), (\S+)\)", text).groups() for text in said]
    assert points[-1] == ("0.123456789", "41.5") and max(len(x) for point in points[:-1] for x in point) <= 7
    first = next(iter(report("data", data)["data"]["classes"]))
    votes = [round(7 * one["shares"][first]) for one in report("knn", data, k=7, query=points)["queries"]]
    assert [int(re.search(r"\):\s*(\d+) for", text)[1]) for text in said] == votes


@pytest.mark.parametrize(("view", "settings"), [("compare", {}), ("cost", {}), ("dimensions", {"effect": "noise"})])
def test_pinning_the_printed_default_point_changes_nothing(view, settings):
    def marks(picture):
        return [
            (one.x, one.y) for one in picture.blocks[0].layers if isinstance(one, Marks) and str(one.color) == "paper"
        ]

    picture = picture_of(view, "moons", **settings)
    x, y = re.search(r"Test point \((\S+), (\S+)\)", " ".join(texts(picture))).groups()
    assert max(len(x), len(y)) <= 6
    np.testing.assert_equal(marks(picture_of(view, "moons", point=f"{read(x)},{read(y)}", **settings)), marks(picture))
    assert ("<span data-needs-python>Click to move" in str(picture.legend)) == (view != "compare")


NUMBER = r"−?\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?"
SUM = re.compile(rf"(?:=|cost|reduced the variance by) ?((?:[-−+×/^()²\d.,e ]|log₂)+?) = ({NUMBER})(?![\d/]| /)")


def sums_in(picture):
    """Each printed sum, as its left side in Python and its right side as printed, over all frames of all readouts."""
    for part in parts_of(picture):
        if isinstance(part, Pick):
            for option in part.options:
                if isinstance(option, str):
                    text = re.sub(r"<.*?>| from [\d,]+ more", "", re.sub(r"<sup>(.*?)</sup>", r"^(\1)", str(option)))
                    yield from SUM.findall(text)


def check_sum(left, right):
    for old, new in ((",", ""), ("−", "-"), ("×", "*"), ("²", "**2"), ("^", "**"), ("log₂", "log2")):
        left = left.replace(old, new)
    printed = Decimal(right.replace("−", "-").replace(",", ""))
    half_a_digit = 0.5 * 10.0 ** printed.as_tuple().exponent
    assert abs(eval(left, {"log2": math.log2}) - float(printed)) <= half_a_digit * (1 + 1e-9), (left, right)


@pytest.mark.parametrize(
    ("view", "settings", "sets"),
    [
        ("linear", {"lesson": "far"}, "iris sides xor"),
        ("regression", {"model": "mean"}, "wave auto_mpg"),
        ("regression", {"model": "weighted"}, "wave auto_mpg"),
        ("regression", {"model": "weighted", "weights": "gaussian", "bandwidth": 0.01}, "wave"),
        ("regression", {"model": "tree"}, "wave auto_mpg"),
        ("regression", {"features": "model_year,origin", "branches": "each"}, "auto_mpg"),
        ("split", {}, "rectangles moons iris picnic"),
        ("split", {"criterion": "gini"}, "balls wine"),
        ("prune", {}, "moons circle penguins"),
        ("dimensions", {"effect": "cube", "r": 0.012549}, "band"),
    ],
)
def test_printed_sums_work_out_from_their_printed_terms(view, settings, sets):
    for data in sets.split():
        sums = list(sums_in(picture_of(view, data, **settings)))
        assert sums, data
        for left, right in sums:
            check_sum(left, right)


def test_the_sums_in_a_quiz_solution_work_out():
    questions = [question for seed in range(12) for question in report("quiz", seed=seed)["questions"]]
    sums = [found for question in questions for line in question["solution"] for found in SUM.findall(line)]
    assert len(sums) >= 24
    for left, right in sums:
        check_sum(left, right)


def test_terms_get_more_digits_only_when_the_total_needs_them():
    assert worked(lambda s: (s - 1) ** 2, [16.3], 15.3**2, 2) == (["16.3"], "234")
    assert worked(lambda s: (s - 1) ** 2, [3.001], 2.001**2, 2) == (["3"], "4")
    assert worked(lambda a, b: (a + b) / 2, [25.6, 25.7], 25.65) == (["25.6", "25.7"], "25.65")
    assert [exact(value) for value in (131.9, -0.1 - 0.2, 1.7e9 + 0.5)] == [
        "131.9",
        "−0.30000000000000004",
        "1700000000.5",
    ]


def test_the_gap_is_the_printed_parent_less_the_printed_weighted_impurity():
    picture = picture_of("split", "moons")
    for text in block(picture, "gap").description.options:
        parent, weighted, gain = re.findall(r"\d\.\d+", text)
        check_sum(f"{parent} − {weighted}", gain)


@pytest.mark.parametrize("data", ["xor", "moons", "iris"])
def test_both_screens_name_the_same_lowest_step(data):
    turn, far = (report("linear", data, intercept=True, lesson=lesson) for lesson in ("turn", "far"))
    assert far["best"]["train_wrong"] == turn["best"]["train_wrong"] == min(one["train_wrong"] for one in turn["curve"])


def test_a_sheet_keeps_distances_only_where_it_holds_every_feature():
    picture, curve = picture_of("dimensions", effect="sheet"), report("dimensions", effect="sheet")["curve"]
    for frame, entry in enumerate(curve):
        kept = math.isclose(
            entry["sheet_nearest_over_farthest"], curve[-1]["sheet_nearest_over_farthest"], rel_tol=1e-6
        )
        assert ("keeps distances" in text_at(picture, block(picture, "curve").caption, d=frame)) == kept


@pytest.mark.parametrize("settings", [{"data": "gaussians"}, {"data": "wine", "features": "alcohol,ash,flavanoids"}])
def test_a_point_that_the_forest_gets_right_lies_on_its_own_colour(settings):
    picture = picture_of("forest", **settings)
    plot, frame = picture.blocks[0], picture.sliders[0].frame
    assert "every training point right" in text_at(picture, picture.sentence)
    tiles, points = (one for one in plot.layers if isinstance(one, Marks) and np.ndim(one.color) and not one.hollow)
    cells = plot.layers[0].cells[frame]
    under = cells[
        tuple((axis.share(at) * len(cells)).astype(int) for axis, at in ((plot.y, points.y), (plot.x, points.x)))
    ]
    now = tiles.during[0].first == frame
    tiled = dict(zip(zip(tiles.x[now], tiles.y[now], strict=True), tiles.color[now], strict=True))
    assert (under != points.color).any()
    assert [tiled.get((x, y), c) for x, y, c in zip(points.x, points.y, under, strict=True)] == points.color.tolist()


def test_instability_draws_the_points_that_it_counts():
    picture = picture_of("forest", "moons", ensemble="none")
    assert "of 300 points" in text_at(picture, picture.sentence)
    assert sum(len(one.x) for one in picture.blocks[0].layers if isinstance(one, Marks)) == 300


def test_drawn_and_deleted_rows_are_counted():
    names = report("data", "blank")["data"]["features"]
    added = [["add", dict.fromkeys(names, at), "0"] for at in (1, 2, 3)]
    picture = picture_of("data", "blank", edits=pack_edits(added))
    assert "has 3 rows" in text_at(picture, picture.sentence) and "1 to 3" in " ".join(texts(picture))
    picture = picture_of("data", "iris", edits=pack_edits([["delete", 0]]), validation=0)
    assert "149 train, 1 is left out" in text_at(picture, picture.sentence)
