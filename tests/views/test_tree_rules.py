"""The rules of ID3 and C4.5 in every view, and what the tree view says of its own tree."""

import json
import re
from dataclasses import replace
from html import unescape

import numpy as np
import pandas as pd
import pytest

from boundary_lab import report
from boundary_lab.ml.fast.choosing import Examples
from boundary_lab.ml.fast.growing import grow
from boundary_lab.ml.fast.splits import TreeRules
from boundary_lab.picture.layers import Boxes, Raster
from boundary_lab.picture.text import Items, Pick
from tests.support.pictures import parts_of, picture_of, text_at

# Red is the largest branch and says no. The node as a whole says yes.
SEEN = pd.DataFrame({"colour": ["red"] * 3 + ["blue", "green"] * 2, "size": 1.0, "buy": ["no"] * 3 + ["yes"] * 4})
UNSEEN = pd.DataFrame({"colour": ["grey"] * 3 + ["red"], "size": 1.0, "buy": ["yes", "yes", "no", "no"]})
ID3 = {"features": "colour,size", "branches": "each", "validation": UNSEEN}


def test_the_largest_ratio_needs_the_mean_gain():
    table = pd.DataFrame({"colour": [*"aaabbbcccddd"], "size": [0.0] + [1.0] * 11, "y": [*"ppqppqqqqqqq"]})
    settings = {"features": "colour,size", "branches": "each", "rank": "ratio", "validation": 0}
    split = report("split", table, **settings)
    colour, size = split["candidates"]
    assert size["gain_ratio"] > colour["gain_ratio"]
    assert size["gain"] < colour["gain"]
    assert split["best"]["feature"] == report("tree", table, **settings)["nodes"][0]["feature"] == "colour"


def test_hiding_the_best_question_changes_no_number():
    assert report("split", "penguins", hide="best")["question"] == report("split", "penguins")["question"]


def test_an_unseen_value_gets_the_nodes_own_majority():
    tree = report("tree", SEEN, query=["grey", 1], **ID3)
    assert (tree["queries"][0]["prediction"], tree["queries"][0]["path"]) == ("yes", "")
    assert [row["validation_wrong"] for row in tree["curve"]] == [2, 1]
    tried = report("prune", SEEN, method="reduced-error", **ID3)["curve"][1]["tried"]
    assert (tried["before"], tried["as_leaf"], tried["pruned"]) == (1, 2, False)


def test_an_unseen_value_gets_the_nodes_own_mean():
    examples = Examples(np.array([[0.0], [0], [1]]), np.array([1.0, 1, 7]), 0, [3])
    assert grow(examples, TreeRules("variance", branches="each")).predict(np.array([[2.0]])).tolist() == [3]


@pytest.mark.parametrize("seed", range(10))
def test_rows_that_stop_at_a_question_are_counted_once_at_every_depth(seed):
    random = np.random.default_rng(seed)
    x, y = random.integers(6, size=(240, 3)) * 1.0, random.integers(3, size=240)
    tree = grow(Examples(x[:40], y[:40], 3, [6, 6, 0]), TreeRules(branches="each"))
    assert tree.asks[tree.leaf_of(x)].any()
    leaves = np.array([tree.leaf_of(x, tree.to_depth(depth)) for depth in range(tree.depth[-1] + 1)])
    assert (tree.leaves_along(x, tree.depth + 1, len(leaves)) == leaves).all()
    wrong = (tree.prediction[leaves] != y).sum(axis=1)
    assert (tree.along(tree.depth + 1, tree.mistakes(x, y), len(leaves)) == wrong).all()


def test_the_plane_paints_an_unseen_value_as_it_is_predicted():
    settings = {"features": "colour,size", "branches": "each"}
    lone = pd.concat([SEEN] * 10 + [UNSEEN[:1]], ignore_index=True)
    seed = next(
        s for s in range(30) if report("tree", lone, seed=s, query=["grey", 1], **settings)["queries"][0]["path"] == ""
    )
    picture = picture_of("tree", lone, seed=seed, depth=1, **settings)
    plane = picture.blocks[0]
    grey = next(at for at, name in plane.x.ticks.items() if name == "grey")
    tints, frame = next(layer for layer in plane.layers if isinstance(layer, Boxes)), picture.sliders[0].frame
    covers = (tints.x0 < grey) & (grey < tints.x1) & (tints.during[0].first <= frame) & (frame <= tints.during[0].last)
    assert tints.color[covers].tolist() == [1]
    assert "own majority" in picture.conventions
    plane = picture_of("forest", lone, seed=seed, **settings).blocks[0]
    cells = next(layer for layer in plane.layers if isinstance(layer, Raster)).cells[-1]
    assert (cells[:, int(plane.x.share(grey) * cells.shape[1])] == 1).all()


def links_in(text):
    """The same text, with its markup left to be read."""
    if isinstance(text, Pick):
        return replace(text, options=links_in(text.options), otherwise=links_in(text.otherwise))
    if isinstance(text, Items):
        return text
    return unescape(str(text)) if isinstance(text, str) else [*map(links_in, text)]


@pytest.mark.parametrize("depth", [1, 2, 5])
def test_why_this_cut_opens_the_cut_that_made_the_leaf(depth):
    settings = {"rows": 1000, "depth": depth}
    picture = picture_of("tree", "gym", point="2.72,20.43", **settings)
    card = next(block for block in picture.blocks if block.area == "path")
    link, label = re.search(r'data-set="(\{.*?\})">(Why[^<]*)', text_at(picture, links_in(card.body))).groups()
    assert json.loads(link)["node"] == report("tree", "gym", query=[2.72, 20.43], **settings)["queries"][0]["path"][:-1]
    assert label == ("Why this cut?" if depth > 1 else "Why the first cut?")


def test_back_to_the_root_lets_go_of_the_pinned_point():
    title = picture_of("tree", "gym", rows=1000, depth="full", point="2.72,20.43").blocks[1].title
    buttons = [unescape(str(part)) for part in parts_of(title) if isinstance(part, str) and "Back to the root" in part]
    assert buttons
    assert all('"point": ""' in button for button in buttons)


def test_the_tree_view_names_the_alpha_that_prunes_it():
    picture = picture_of("tree", "moons", alpha=0.02)
    assert "pruned at α = 0.02" in text_at(picture, picture.sentence)


def test_a_very_deep_tree_offers_some_depths_and_reports_them_all():
    rows = np.arange(400)[:, None] * 1.0, np.arange(400) % 2
    picture = picture_of("tree", rows, validation=0, depth=333, resamples=1)
    slider, curve = picture.sliders[0], report("tree", rows, validation=0)["curve"]
    assert [row["depth"] for row in curve] == [*range(400)]
    assert (slider.texts[slider.frame], slider.hint) == ("depth 333", f"{len(slider.stops)} of 400 depths")
    for frame in slider.stops[1:]:
        leaves = curve[int(slider.settings["depth"][frame])]["leaves"]
        assert f"with {leaves} leaves" in text_at(picture, picture.sentence, depth=frame)
