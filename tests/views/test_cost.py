"""What the cost view claims."""

import numpy as np
import pytest

from boundary_lab import Refusal, report
from boundary_lab.ml import kdtree
from tests.support.pictures import picture_of, text_at


def test_brute_force_grows_with_n_and_the_trees_hardly_do():
    curve = report("cost")["curve"]
    assert all(entry["brute_force_distances"] == entry["n"] and entry["same_neighbours"] for entry in curve)
    last = curve[-1]
    assert last["n"] == 10_000 and last["tree_questions"] < last["kd_tree_distances"] < 100


@pytest.mark.parametrize("grow", ["n", "d"])
def test_the_counts_are_the_distances_that_were_computed(monkeypatch, grow):
    computed, measure = [], kdtree._squared_distances

    def counting(points, query):
        computed.append(len(points))
        return measure(points, query)

    monkeypatch.setattr(kdtree, "_squared_distances", counting)
    curve = report("cost", grow=grow)["curve"]
    assert sum(computed) == sum(entry["brute_force_distances"] + entry["kd_tree_distances"] for entry in curve)


def test_the_questions_and_nodes_are_those_of_the_tree_view():
    cost = report("cost", "penguins", point=[45, 17])["curve"][-1]
    tree = report("tree", "penguins", depth="full", query=[45, 17])
    assert cost["n"] == tree["data"]["train"]
    assert (cost["tree_questions"], cost["tree_nodes"]) == (len(tree["queries"][0]["path"]), len(tree["nodes"]))


def test_knn_stores_every_row_and_a_tree_stores_less():
    stored = report("cost")["curve"][-1]["numbers_stored"]
    assert stored["tree"] < stored["brute_force"] == 30_000 < stored["kd_tree"]


def test_the_kd_trees_lead_fades_with_d():
    curve = report("cost", grow="d")["curve"]
    shares = {entry["d"]: entry["kd_tree_distances"] / entry["brute_force_distances"] for entry in curve}
    assert shares[2] < 0.05 < shares[6] < 0.7 < shares[10] <= shares[30] == 1
    assert all(entry["same_neighbours"] for entry in curve)


@pytest.mark.parametrize("settings", [{"n": 137}, {"n": 12_000}, {"grow": "d", "search_d": 9}])
def test_any_position_can_be_set_and_leaves_the_others_alone(settings):
    usual, curve = report("cost", grow=settings.get("grow", "n"))["curve"], report("cost", **settings)["curve"]
    (added,) = (entry for entry in curve if entry not in usual)
    picture = picture_of("cost", **settings)
    assert f"computes {added['kd_tree_distances']:,}" in text_at(picture, picture.sentence)


def test_own_data_is_searched_up_to_all_its_training_rows_and_no_further():
    x = np.random.default_rng(0).normal(size=(400, 3))
    table = (x, (x[:, 0] > 0) * 1)
    assert report("cost", table, validation=0)["curve"][-1]["n"] == 400
    with pytest.raises(Refusal, match="from 1 to 400"):
        report("cost", table, validation=0, n=401)
