import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from boundary_lab import Refusal, report
from tests.support.pictures import picture_of, text_at

THREE = ([[1, 1], [1, 2], [0, 3]], [1, 1, 0])


@pytest.mark.parametrize(("sign_zero", "loss", "on_the_line"), [("negative", 1 / 3, "0"), ("positive", 0, "1")])
def test_the_worked_example_turns_on_the_sign_of_zero(sign_zero, loss, on_the_line):
    found = report("linear", THREE, validation=0, w="2,-1", sign_zero=sign_zero, features="x1,x2", query=[1, 2])
    assert (found["line"]["w"], found["line"]["loss"]) == ([2, -1], loss)
    assert found["queries"][0]["prediction"] == on_the_line


def test_two_weights_keep_a_column_that_passes_for_a_row_id():
    found = report("linear", THREE, validation=0, w="2,-1")
    assert (found["data"]["features"], found["line"]["loss"]) == (["x1", "x2"], 1 / 3)


@pytest.mark.parametrize("x", [[[1e-9, 2e-9], [3e-9, 1e-9]], [[0.5], [2.5]], [[1, 1], [1, 1]]])
def test_odd_rows_are_drawn_with_an_intercept(x):
    picture = picture_of("linear", (x, [0, 1]), intercept=1)
    assert ", b ≈ " in text_at(picture, picture.sentence)


def test_the_zero_one_loss_is_a_staircase_and_the_squared_loss_is_smooth():
    found = report("linear")
    whole_degrees = [entry for entry in found["curve"] if entry["angle"] % 1 == 0]
    steps, smooth = (np.array([entry[name] for entry in whole_degrees]) for name in ("loss", "squared_loss"))
    assert np.mean(np.diff(steps) == 0) > 0.75
    assert np.abs(np.diff(smooth, 2)).max() < 0.002
    assert smooth.min() == pytest.approx(found["least_squares"]["squared_loss"], abs=1e-3)
    assert found["line"]["train_wrong"] > found["best"]["train_wrong"] == 0


def test_a_step_narrower_than_a_degree_is_found():
    found = report("linear", ([[1000, 1], [1000, 2.5]], [0, 1]), validation=0)
    assert found["best"]["train_wrong"] == 0


@pytest.mark.parametrize("unit", [1, 1e6])
def test_an_intercept_separates_what_the_origin_cannot(unit):
    data = np.array([[1, 1], [1, 4], [4, 1], [3, 3], [2, 8], [8, 2]]) * [unit, 1], [0, 0, 0, 1, 1, 1]
    assert report("linear", data, validation=0)["best"]["train_wrong"] == 3
    assert report("linear", data, validation=0, intercept=True)["best"]["train_wrong"] == 0


def test_five_far_points_tilt_least_squares_while_a_perfect_line_remains():
    found = report("linear", lesson="far")
    assert len(found["far_points"]) == 5
    assert found["without_far_points"]["train_wrong"] == found["curve"][0]["train_wrong"] == 0
    assert 25 < found["least_squares"]["tilt"] < 35
    assert found["least_squares"]["train_wrong"] > found["best"]["train_wrong"] == 0


def test_tilt_shows_even_when_one_feature_drowns_the_other():
    assert report("linear", "income", lesson="far", intercept=True)["least_squares"]["tilt"] > 10


def test_a_perfect_line_is_claimed_only_where_there_is_one():
    for data, claimed in (("sides", True), ("xor", False)):
        picture = picture_of("linear", data, lesson="far")
        assert ("perfect line" in text_at(picture, picture.sentence)) == claimed


@pytest.mark.parametrize("data", ["sides", "iris"])
def test_renumbering_three_classes_changes_the_answer(data):
    losses = [entry["loss"] for entry in report("linear", data, lesson="numbering")["curve"]]
    assert min(losses) < 0.1 and max(losses) > 0.4


def test_each_numbering_is_scikit_learns_fit_rounded():
    random = np.random.default_rng(0)
    y = np.arange(90) % 3
    x = random.normal(size=(90, 2)) + y[:, None]
    for entry in report("linear", (x, y), lesson="numbering", validation=0)["curve"]:
        numbers = np.array(list(entry["numbers"].values()))[y]
        fitted = LinearRegression().fit(x, numbers).predict(x)
        assert entry["train_wrong"] == (np.clip(np.rint(fitted), 1, 3) != numbers).sum()


def test_one_class_can_stand_against_the_rest():
    found = report("linear", "iris", positive="setosa", intercept=True, w="-1,-1", query=[[1, 0.2], [6, 2]])
    assert found["line"]["train_wrong"] == 0
    assert [query["prediction"] for query in found["queries"]] == ["setosa", "not setosa"]


@pytest.mark.parametrize("setting", [{"w": "0,0"}, {"w": "1,2,3"}, {"positive": "cat"}, {"angle": 400}])
def test_bad_settings_are_refused_by_name(setting):
    with pytest.raises(Refusal, match=f"^{next(iter(setting))} cannot be"):
        report("linear", **setting)


@pytest.mark.parametrize("lesson", ["far", "numbering"])
def test_the_other_lessons_answer_queries(lesson):
    found = report("linear", lesson=lesson, numbering=1, query=[[-1, -1], [0.5, 0.7]])
    assert [query["prediction"] for query in found["queries"]] == ["0", "1"]
