import numpy as np
import pytest

from boundary_lab import Refusal, report
from boundary_lab.engine.pipeline import UserData, run
from boundary_lab.picture.text import percent
from boundary_lab.plots.plane import Plane
from boundary_lab.views.forest.regions import vote_images
from tests.support.pictures import picture_of, text_at


def test_a_slightly_changed_sample_changes_the_root_and_the_predictions():
    found, picture = report("forest", ensemble="none"), picture_of("forest", ensemble="none")
    shown = found["samples"][found["settings"]["changed_sample"] - 1]
    assert shown["left_out"] <= 0.05 * found["data"]["train"]
    assert shown["root"]["feature"] != found["single_tree"]["root"]["feature"]
    assert f"disagree on {shown['disagreements']} of 300 points" in text_at(picture, picture.sentence)
    for frame, sample in enumerate(found["samples"]):
        assert ("becomes" in text_at(picture, picture.sentence, sample=frame)) == sample["new_root"]


@pytest.mark.parametrize("ensemble", ["bagging", "random-forest"])
def test_the_vote_comes_closer_to_the_diagonal_than_one_tree(ensemble):
    plane = picture_of("forest", ensemble=ensemble).blocks[0]
    images = plane.layers[0].cells
    above = plane.y.centres(images.shape[1])[:, None] > plane.x.centres(images.shape[2])
    off = (images != above).mean(axis=(1, 2))
    assert off[-1] < 0.7 * off[0]


@pytest.mark.parametrize(
    "state", [{}, {"data": "picnic"}, {"data": "balls"}, {"data": "penguins", "features": "island,body_mass_g,sex"}]
)
def test_the_plane_shows_what_a_query_answers(state):
    found = run({"view": "forest", "trees": "9"} | state, UserData())
    plane = Plane.of(found.data)
    rows, shape = plane.grid_rows(37)
    answers = [found.data.classes.index(answer["prediction"]) for answer in found.view.answer(found.result, rows)]
    assert (vote_images(found.result.groves, [9], plane, 37)[0][0] == np.reshape(answers, shape)).all()


def test_a_larger_forest_begins_with_the_smaller_one():
    small, large = (report("forest", ensemble="random-forest", trees=trees) for trees in (4, 120))
    assert large["members"][:4] == small["members"]
    assert large["curve"][-2] == small["curve"][-1]


def test_a_random_forest_with_every_feature_is_bagging():
    bagging = report("forest")["curve"]
    assert report("forest", ensemble="random-forest", max_features=2)["curve"] == bagging
    assert report("forest", ensemble="random-forest")["curve"] != bagging


def test_the_page_shows_the_errors_of_the_report():
    found, picture = report("forest", trees=4, query=[0.5, -0.5]), picture_of("forest", trees=4)
    now, described = found["forest"], text_at(picture, picture.blocks[-1].description)
    assert now["oob_rows"] < found["data"]["train"]
    assert f"out-of-bag {percent(now['oob_wrong'] / now['oob_rows'])}" in described
    assert f"validation {percent(now['validation_wrong'] / found['data']['validation'])}" in described
    assert sum(found["queries"][0]["votes"].values()) == 4


def test_a_large_table_gets_fewer_trees_and_is_told_so():
    slider = picture_of("forest", rows=30_000, depth=3).sliders[0]
    assert slider.hint == f"up to {slider.settings['trees'][-1]} for this much data"
    with pytest.raises(Refusal, match=r"trees.*for a table of this size"):
        report("forest", rows=30_000, depth=3, trees=500)


def test_more_random_features_than_there_are_is_refused():
    with pytest.raises(Refusal, match=r"max_features.*the 2 features"):
        report("forest", max_features=3)
