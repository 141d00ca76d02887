"""Which settings follow the reader from view to view, and which go with their data."""

import pytest

from boundary_lab import report
from boundary_lab.engine.registry import VIEWS, scope_of
from boundary_lab.settings.text import parameters
from tests.support.pictures import Page, buttons, picture_of, text_at


def test_a_setting_that_follows_has_a_control_wherever_it_acts():
    for view in VIEWS.values():
        for name, parameter in parameters(view.settings).items():
            assert parameter.label or scope_of(name).kind != "model", name


def test_pruning_and_the_quiz_keep_to_themselves():
    page = Page(view="prune", alpha=0.5)
    assert "alpha" not in page.set(view="tree")
    last = len(report("quiz")["questions"])
    page.set(view="quiz", question=last)
    page.set(**buttons(page.picture, **{f"unmarked-0-{last}": 0})["Another quiz"])
    assert "seed" in page.link and "seed" not in page.set(view="knn")
    assert page.set(view="prune")["alpha"] == "0.5"


@pytest.mark.parametrize("detour", [name for name in VIEWS if name != "tree"])
def test_the_tree_is_as_deep_after_a_detour(detour):
    page = Page(view="tree", data="xor", rows=40, depth=4, node="y")
    before = page.link
    page.set(view=detour)
    assert page.set(view="tree") == before


@pytest.mark.parametrize(
    "change", [{"data": "moons"}, {"stretch": 3}, {"warp": "log"}, {"warp_feature": "x2"}], ids=str
)
def test_a_pin_goes_with_its_units(change):
    page = Page(view="compare", warp="stretch", point="4,4")
    assert "point" in page.set(k=3) and "point" not in page.set(**change)


def test_a_question_goes_with_its_node_and_a_cut_with_its_depth():
    assert (
        not {"feature", "threshold"} & Page(view="split", data="moons", feature="x1", threshold=0).set(node="y").keys()
    )
    assert "cuts" not in Page(view="tree", data="moons", depth=2, cuts=1).set(depth=3)


def test_a_rounds_cuts_survive_a_change_of_test_or_else_it_is_refused():
    page = Page(view="tree", data="balls", play=1, picks=":0:8.5")
    assert page.picture.needs_python and page.set(test="lt")["picks"] == ":0:8.5"
    page = Page(view="tree", data="balls", play=1, picks=":0:0")  # x < 0 would leave one side empty
    assert "nothing was changed" in page.act({"set": {"test": "lt"}})


@pytest.mark.parametrize("depth", [1, 2, 4])
def test_why_this_cut_opens_the_cut_that_made_the_points_leaf(depth):
    settings = {"data": "gym", "rows": 1000, "depth": depth}
    tree = report("tree", **settings, query=[2.72, 20.43])
    cut = next(node for node in tree["nodes"] if node["path"] == tree["queries"][0]["path"][:-1])
    page = Page(view="split", data="gym", rows=1000, feature="months", threshold=3)
    page.set(view="tree", depth=depth, point="2.72,20.43")
    link = page.set(**next(change for label, change in buttons(page.picture).items() if label.startswith("Why")))
    opened = report(**link)
    assert opened["rows"] == cut["rows"]
    assert [opened["question"][name] for name in ("feature", "threshold")] == [cut["feature"], cut["threshold"]]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"feature": "x2", "threshold": 0.5}, "takes the yes branch"),
        ({"feature": "x2", "threshold": 0.5, "test": "lt"}, "takes the no branch"),
        ({"feature": "x1", "threshold": 0.5}, "takes the no branch"),
    ],
)
def test_split_says_which_way_a_pinned_point_goes(settings, said):
    picture = picture_of("split", "moons", point="1,0.5", **settings)
    assert f"The test point (1, 0.5) {said}." in text_at(picture, picture.sentence)
    mark = next(layer for layer in picture.blocks[0].layers if str(layer.color) == "paper")
    assert [*mark.x, *mark.y] == ([1, 0.5] if settings["feature"] == "x1" else [0.5, 1])


def test_split_says_when_a_pinned_point_misses_its_node():
    taken = report("tree", "moons", depth=1, query=[1, 0.5])["queries"][0]["path"]
    for node in "yn":
        picture = picture_of("split", "moons", point="1,0.5", node=node)
        assert ("never comes" in text_at(picture, picture.sentence)) == (node != taken)
