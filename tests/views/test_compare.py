import numpy as np
import pytest

from boundary_lab import Refusal, report
from tests.support.pictures import picture_of, text_at


def test_each_side_is_the_model_of_its_own_view():
    both, knn, tree = (report(view, "moons", k=7, depth=4, query=[0.4, 0.3]) for view in ("compare", "knn", "tree"))
    assert [entry["validation_wrong"] for entry in both["knn"]["curve"]] == [
        e["validation_wrong"] for e in knn["curve"]
    ]
    assert tree["tree"].items() <= both["tree"].items()
    assert both["queries"][0]["knn"].items() <= knn["queries"][0].items()
    assert both["queries"][0]["tree"].items() <= tree["queries"][0].items()


def test_disagreements_are_counted_point_by_point():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(80, 2)), random.integers(3, size=80)
    found = report("compare", (x, y), validation=0, depth=3, query=x.tolist())
    disputed = [(query, str(label)) for query, label in zip(found["queries"], y, strict=True) if not query["agree"]]
    assert found["disagreement"]["disagree"] == len(disputed) > 0
    for model in ("knn", "tree"):
        assert found["disagreement"][f"{model}_right"] == sum(q[model]["prediction"] == label for q, label in disputed)


@pytest.mark.parametrize("warp", ["stretch", "log"])
@pytest.mark.parametrize("data", ["band", "moons"])
def test_a_warp_changes_knn_and_leaves_the_trees_division(data, warp):
    before, after = report("compare", data, depth="full"), report("compare", data, depth="full", warp=warp)
    assert after["warp"]["knn_answers_changed"] > 0
    assert after["warp"]["tree_division_unchanged"]
    assert [e["train_wrong"] for e in after["tree"]["curve"]] == [e["train_wrong"] for e in before["tree"]["curve"]]


def test_scaling_undoes_a_stretch():
    assert report("compare", warp="stretch", scale="standard")["warp"]["knn_answers_changed"] == 0


def test_the_page_says_when_a_grid_of_thresholds_divides_the_points_differently():
    picture = picture_of("compare", "moons", warp="log", thresholds="grid", depth="full")
    assert text_at(picture, picture.sentence).endswith("differently.")


def test_the_test_point_is_explained_by_both_as_in_the_report():
    point, picture = report("compare")["test_point"], picture_of("compare")
    cards = {block.area: text_at(picture, block.body) for block in picture.blocks if hasattr(block, "body")}
    assert not point["agree"]
    assert f"predicts class {point['knn']['prediction']}" in cards["vote"]
    assert f"then predict class {point['tree']['prediction']}" in cards["path"]


def test_a_query_with_no_logarithm_is_refused():
    with pytest.raises(Refusal, match="must be above −1"):
        report("compare", warp="log", query=[-2, 5])


@pytest.mark.parametrize(("warp", "change"), [("stretch", lambda x: 10 * x), ("log", np.log)])
def test_a_warp_is_the_same_as_changing_the_file(warp, change):
    random = np.random.default_rng(1)
    x, y = random.uniform(1, 9, size=(80, 2)), random.integers(2, size=80)
    warped = report("compare", (x, y), scale="none", warp=warp, warp_feature="x2", query=[3, 4])
    changed = report("compare", (np.column_stack([x[:, 0], change(x[:, 1])]), y), scale="none", query=[3, change(4)])
    assert (warped["knn"], warped["tree"]) == (changed["knn"], changed["tree"])
    assert warped["queries"][0]["knn"] == changed["queries"][0]["knn"]
