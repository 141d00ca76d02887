from itertools import pairwise

import numpy as np
import pytest

from boundary_lab import Refusal, report
from boundary_lab.picture.layers import Labels
from boundary_lab.views.prune.track import MOST_POSITIONS
from tests.support.pictures import parts_of, picture_of, text_at


def labels_of(picture):
    return [text for part in parts_of(picture) if isinstance(part, Labels) for text in part.text]


def test_the_path_runs_from_the_full_tree_to_one_leaf():
    curve = report("prune")["curve"]
    assert (curve[0]["alpha"], curve[0]["train_wrong"], curve[-1]["leaves"]) == (0, 0, 1)
    assert curve[0]["leaves"] == report("tree", "circle", depth="full")["tree"]["leaves"]


@pytest.mark.parametrize("alpha", [0, 1e-9, 0.007, 0.02, 5])
@pytest.mark.parametrize("settings", [{"depth": "full"}, {"depth": 4, "criterion": "error"}])
def test_an_alpha_gives_the_same_tree_as_in_the_tree_view(alpha, settings):
    pruned, grown = (report(view, "circle", alpha=alpha, query=[0.1, 0.7], **settings) for view in ("prune", "tree"))
    for part in ("tree", "nodes", "queries"):
        assert pruned[part] == grown[part]


def test_every_alpha_on_the_slider_gives_its_own_tree():
    values, curve = picture_of("prune").sliders[0].settings["alpha"], report("prune")["curve"]
    assert [report("prune", alpha=value)["tree"]["leaves"] for value in values] == [row["leaves"] for row in curve]


@pytest.mark.parametrize(("folds", "column"), [(0, "validation_wrong"), (5, "cv_wrong")])
def test_the_best_alpha_is_the_largest_with_the_fewest_mistakes(folds, column):
    found = report("prune", folds=folds)
    assert found["best"]["alpha"] == min(found["curve"][::-1], key=lambda row: row[column])["alpha"]
    assert found["best_depth"]["depth"] == report("tree", "circle", folds=folds)["best"]["depth"]


def test_folds_score_an_alpha_as_the_tree_view_does():
    row = report("prune", folds=3, depth=5)["curve"][4]
    by_depth = report("tree", "circle", folds=3, alpha=row["alpha"])["pruned"]["curve"]
    assert row["cv_wrong"] == by_depth[5]["cv_wrong"]


def test_the_best_depth_and_the_noise_floor_are_marked():
    found, labels = report("prune"), labels_of(picture_of("prune"))
    assert f"depth {found['best_depth']['depth']}: {found['best_depth']['leaves']}" in labels
    assert "Bayes error 12%" in labels
    assert found["bayes_error"] < found["best_on_fresh_rows"]


def test_each_step_says_the_mistakes_before_and_after():
    curve, picture = report("prune", method="reduced-error")["curve"], picture_of("prune", method="reduced-error")
    for earlier, row in pairwise(curve):
        tried, sentence = row["tried"], text_at(picture, picture.sentence, step=row["step"])
        assert tried["before"] == earlier["validation_wrong"]
        assert row["validation_wrong"] == min(tried["before"], tried["as_leaf"])
        assert f"{tried['before']} validation mistakes before, {tried['as_leaf']} after" in sentence
        assert ("pruned" in sentence) == (row["leaves"] < earlier["leaves"])
    assert curve[-1]["tried"]["path"] == ""


def test_with_nothing_held_out_there_is_no_best_and_no_step():
    assert report("prune", validation=0)["best"] is None
    assert len(report("prune", validation=0, method="reduced-error")["curve"]) == 1
    with pytest.raises(Refusal, match=r"pruning_step.*from 0 to 0"):
        report("prune", validation=0, method="reduced-error", pruning_step=1)


@pytest.mark.parametrize("method", ["cost-complexity", "reduced-error"])
def test_a_long_path_is_thinned_but_keeps_the_best(method):
    random = np.random.default_rng(0)
    x = random.normal(size=(6000, 2))
    data = x, (x[:, 0] + random.normal(size=6000) > 0) * 1
    picture, found = picture_of("prune", data, method=method), report("prune", data, method=method)
    assert len(picture.sliders[0].texts) <= MOST_POSITIONS + 2 < len(found["curve"])
    assert any("positions" in note for note in picture.notes)
    best = min(found["curve"][::-1], key=lambda row: row["validation_wrong"])
    assert f"(ringed): {best['leaves']:,} lea" in text_at(picture, picture.blocks[-1].body)
