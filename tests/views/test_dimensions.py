"""What the dimensions view claims."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from boundary_lab import Refusal, report
from boundary_lab.ml.fast.choosing import Examples
from boundary_lab.ml.fast.growing import grow
from boundary_lab.ml.fast.splits import TreeRules
from boundary_lab.picture.text import percent
from tests.support.pictures import picture_of, run_of, screens, text_at


def by_d(data=None, **settings):
    return {entry["d"]: entry for entry in report("dimensions", data, **settings)["curve"]}


def errors(data, **settings):
    numbers = report("dimensions", data, effect="noise", **settings)
    return {
        model: np.array([entry[f"{model}_wrong"] for entry in numbers["curve"]]) / numbers["test_points"]
        for model in ("knn", "tree", "sheet")
    }


def test_distances_bunch_up_and_the_nearest_nears_the_farthest():
    curve = by_d()
    ratios = [entry["nearest_over_farthest"] for entry in curve.values()]
    assert (min(curve), max(curve)) == (1, 1000)
    assert ratios == sorted(ratios) and ratios[0] < 0.01 and ratios[-1] > 0.88
    assert np.count_nonzero(curve[1000]["histogram"]) <= 8 < 45 <= np.count_nonzero(curve[1]["histogram"])


def test_the_cube_and_the_faces_follow_their_formulas_and_so_do_the_points():
    curve = by_d(effect="cube")
    assert round(curve[10]["side"], 2) == 0.63
    assert by_d(effect="cube", r=0.25)[2]["side"] == pytest.approx(0.5)
    for d, entry in curve.items():
        assert entry["near_a_face"] == pytest.approx(1 - 0.8**d)
        assert entry["points_near_a_face"] / 500 == pytest.approx(entry["near_a_face"], abs=0.07)
        assert entry["points_inside"] <= 15


@pytest.mark.parametrize("data", ["circle", "moons"])
def test_noise_features_hurt_knn_far_more_than_a_tree(data):
    error = errors(data)
    assert error["knn"][-1] - error["knn"][0] > 0.25
    assert error["tree"][-1] - error["tree"][0] < 0.05


def test_on_xor_they_ruin_the_tree_too():
    error = errors("xor")
    assert error["tree"][0] < 0.15 and error["tree"][-1] > 0.4 and error["knn"][-1] > 0.4


def test_a_flat_sheet_escapes():
    curve = by_d(effect="sheet")
    assert curve[1000]["sheet_nearest_over_farthest"] == pytest.approx(curve[2]["nearest_over_farthest"])
    error = errors("circle")
    assert (error["sheet"] == error["knn"][0]).all()


def test_the_errors_are_those_of_models_fitted_one_at_a_time():
    result = run_of("dimensions", "moons", effect="noise", depth=5).result
    sample, noise = result.sample, result.effect
    for i, d in enumerate(result.ds):
        train, test = (
            sample.widened(sample.train.x, d, "training noise"),
            sample.widened(sample.test.x, d, "test noise"),
        )
        knn = KNeighborsClassifier(noise.k).fit(train, sample.train.y)
        tree = grow(Examples(train, sample.train.y, 2), TreeRules(max_depth=5))
        assert noise.knn_wrong[i] == (knn.predict(test) != sample.test.y).sum()
        assert noise.tree_wrong[i] == (tree.predict(test) != sample.test.y).sum()


def test_a_large_table_is_sampled_and_the_page_says_so():
    x = np.random.default_rng(0).normal(size=(5000, 2)) * [1, 1e6]
    table = (x, (x[:, 0] > 0) * 1)
    error = errors(table, depth=3)
    assert error["knn"][-1] > error["knn"][0] + 0.15 and error["tree"][-1] < 0.02
    assert "1,000 of the 3,500 training rows" in " ".join(picture_of("dimensions", table).notes)


def test_the_sentence_gives_the_reported_number():
    picture = picture_of("dimensions", d=37)
    assert percent(by_d(d=37)[37]["nearest_over_farthest"]) in text_at(picture, picture.sentence)


def test_a_large_d_is_not_drawn_ahead_for_the_tree():
    assert {screen.key["effect"]: screen.run.fields.get("d") for screen in screens("dimensions", d=1000)} == {
        "distances": "1000",
        "cube": "1000",
        "noise": None,
        "sheet": "1000",
    }


def test_one_row_is_refused():
    with pytest.raises(Refusal, match="a distance needs two"):
        report("dimensions", ([[1.0, 2.0]], [1]))
