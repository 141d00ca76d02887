"""You pick the split."""

import pytest

from boundary_lab import Refusal, report
from tests.support.pictures import parts_of, text_at
from tests.views.test_contract import HOSTILE, awkward_tables, drawn

WINNING = ":0:8.5,y:0:4.5,yy:0:0.5,n:0:12.5,nn:0:18.5"


def follow_greedy(data):
    """The picks of a student who copies the greedy tree."""
    numbers = report("tree", data, depth="full")
    features = numbers["data"]["features"]
    asking = [node for node in numbers["nodes"] if node["feature"]]
    return [f"{node['path']}:{features.index(node['feature'])}:{node['threshold']!r}" for node in asking]


def test_on_balls_five_questions_fit_in_depth_3_where_greedy_takes_4():
    numbers = report("tree", "balls", play="done", picks=WINNING, depth="full")
    assert numbers["yours"] == {"depth": 3, "questions": 5, "train_wrong": 0, "validation_wrong": None}
    assert numbers["greedy"] == numbers["yours"] | {"depth": 4}
    assert numbers["winner"] == "you"


def test_each_gain_and_the_best_are_those_of_the_split_view():
    cut = report("tree", "moons", play=1, picks=":0:0.25")["cuts"][0]
    split = report("split", "moons", feature="x1", threshold=0.25)
    assert cut["gain"] == split["question"]["gain"]
    assert cut["best"].items() <= split["best"].items()


@pytest.mark.parametrize("data", ["rectangles", "balls", "iris"])
def test_copying_greedy_is_a_draw(data):
    numbers = report("tree", data, play=1, picks=follow_greedy(data), depth="full")
    assert (numbers["winner"], numbers["open"]) == ("draw", [])
    assert all(cut["gain"] == pytest.approx(cut["best"]["gain"]) for cut in numbers["cuts"])
    assert numbers["nodes"] == report("tree", data, depth="full")["nodes"]


def test_validation_rows_decide_and_stay_hidden_until_the_end():
    numbers = report("tree", play="done", picks=":1:5", depth=1)
    assert numbers["greedy"]["validation_wrong"] == report("tree", depth=1)["tree"]["validation_wrong"]
    assert numbers["yours"]["validation_wrong"] > numbers["greedy"]["validation_wrong"]
    end = drawn("tree", play="done", picks=":1:5", depth="1")
    assert text_at(end, end.sentence).startswith("Greedy wins.")
    assert not any(getattr(part, "hollow", False) for part in parts_of(drawn("tree", play="1", picks=":1:5")))


def test_a_link_holds_the_cut_being_aimed_and_its_leaf():
    state = {"picks": ":0:4.97", "node": "n"}
    picture = drawn("tree", play="1:", **state)
    for frame, play in enumerate(picture.sliders[0].settings["play"]):
        linked = drawn("tree", play=play, **state)
        assert text_at(linked, linked.sentence) == text_at(picture, picture.sentence, threshold=frame)
    assert "23 rows" in text_at(picture, picture.sentence)


def test_a_category_is_cut_by_a_subset():
    cut = report("tree", "picnic", features="sky,wind", play=1, picks=":0:0")["cuts"][0]
    assert (
        cut["gain"]
        == report("split", "picnic", branches="subset", feature="sky", subset=cut["subset"])["question"]["gain"]
    )


@pytest.mark.parametrize(
    "picks", ["x", ":0:", ":1:3", ":-1:3", ":0:99", "y:0:3", ":0:3,:0:5", ":0:0.5,y:0:0", ":0:nan"]
)
def test_picks_that_make_no_tree_are_refused(picks):
    with pytest.raises(Refusal, match="picks"):
        report("tree", "balls", play=1, picks=picks)


def test_the_ordinary_report_says_nothing_of_the_exercise():
    plain, picked = report("tree"), report("tree", picks=":0:5")
    assert {name for name in picked if picked[name] != plain[name]} == {"settings", "notes"}
    assert picked["notes"] == ["Here the tree view does not use picks."]


@pytest.mark.parametrize("name", ["rectangles", "balls", "picnic", "penguins", "gym", *awkward_tables()])
def test_a_round_can_be_played_on_any_table(name):
    data = awkward_tables().get(name, name)
    slider = drawn("tree", data, play="1:").sliders[0]
    if slider.name == "threshold":
        for play in ("1", "done"):
            drawn("tree", data, play=play, picks=f":{slider.settings['play'][0]}")


def test_names_are_never_markup():
    table = {f"{HOSTILE}{i}": [1.5, 2, 3, 4, 5, 6] for i in range(4)} | {"label": [HOSTILE, "b"] * 3}
    for play in ("3:", "done"):
        picture = drawn("tree", table, features=",".join(list(table)[:4]), validation="0", play=play, picks=":0:2.5")
        assert not [part for part in parts_of(picture) if hasattr(part, "__html__") and "<img" in part]
