"""Links and scenes: they come back whole, or get a clear refusal."""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boundary_lab import Refusal, report
from boundary_lab.datasets.packing import pack, parse_json
from tests.engine.tab import Tab

STORED = Path(__file__).parents[1] / "stored"
TABLE = "name;größe;b;kind\nAda;1,5;5;007\nBo;2,25;;1\nCy;4;1;007\nDi;8;2;1\nEd;9;9;1\nFlo;3;3;007\n".encode()
EDITS = [["add", {"größe": 5, "b": 6.5}, "2"], ["move", 0, {"b": 4}], ["label", 2, "1"], ["delete", 3]]


@pytest.fixture(scope="module")
def tab():
    return Tab("view=data").upload(TABLE).set(view="knn", k="3", edits=pack(EDITS))


@pytest.fixture(scope="module")
def whole_scene(tab):
    return tab.download("whole scene")["text"]


def from_link(query):
    return report(**{name: text for name, text in parse_qsl(query) if name != "v"})


def essentials(numbers):
    return {
        "curve": numbers["curve"],
        **{name: numbers["data"][name] for name in ("train", "validation", "features", "classes")},
    }


def test_a_link_and_a_scene_give_the_numbers_of_the_upload(write, tab, whole_scene):
    original = essentials(report("knn", write(TABLE), k=3, edits=pack(EDITS)))
    assert original["train"] + original["validation"] == 5
    assert essentials(from_link(tab.share()["query"])) == original
    for scene in (tab.download("scene")["text"], whole_scene):
        assert essentials(report("knn", write(scene, "a.json"))) == original


@pytest.mark.parametrize(
    "case", json.loads((STORED / "version-1.json").read_text("utf-8")), ids=lambda case: case["what"]
)
def test_what_was_stored_in_format_version_1_opens_whole(case, write):
    numbers = from_link(case["link"]) if "link" in case else report("knn", write(json.dumps(case["scene"]), "a.json"))
    curve = [[entry["train_wrong"], entry["validation_wrong"]] for entry in numbers["curve"][:6]]
    assert [numbers["data"]["train"], numbers["data"]["validation"], curve] == case["numbers"]
    if "edits" in str(case):
        tab = Tab(case["link"]) if "link" in case else Tab("view=data").upload(json.dumps(case["scene"]))
        assert "edits" in tab.link and not tab.said


def test_a_newer_format_is_refused_by_its_version(write):
    with pytest.raises(Refusal, match="format version 2"):
        report("knn", table="2.abc")
    with pytest.raises(Refusal, match="format version 2"):
        report("knn", write('{"format": "boundary-lab scene", "version": 2}'))


def test_a_link_that_expands_hugely_is_refused():
    with pytest.raises(Refusal, match="unpacks to more"):
        report("knn", table=pack("0" * 30_000_000))


junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)


def spoiled(value, random, replacement):
    """The same JSON with one part, at any depth, replaced."""
    if not isinstance(value, dict | list) or not value or random.random() < 0.12:
        return replacement
    place = list(value)[random.integers(len(value))] if isinstance(value, dict) else random.integers(len(value))
    copy = value.copy()
    copy[place] = spoiled(value[place], random, replacement)
    return copy


@settings(max_examples=150)
@given(st.integers(0, 10**6), junk)
def test_damaged_links_and_scenes_get_numbers_or_a_refusal(tmp_path_factory, whole_scene, seed, replacement):
    random, path = np.random.default_rng(seed), tmp_path_factory.getbasetemp() / "scene.json"
    scene = json.loads(whole_scene)
    path.write_text(json.dumps(spoiled(scene, random, replacement)))
    whole = pack(scene["table"])
    for given_ in (
        {"data": path},
        {"table": pack(spoiled(scene["table"], random, replacement))},
        {"table": whole, "edits": pack(spoiled(EDITS, random, replacement))},
        {"table": whole[: random.integers(1, len(whole))]},
    ):
        try:
            assert report("knn", **given_)["data"]["train"] > 0
        except Refusal as refusal:
            assert "\n" not in str(refusal)


def test_deep_nesting_is_refused_before_it_is_parsed_and_brackets_in_text_are_not():
    texts = ["[" * 99, '\\"{' * 99, "\\", "[" * 99]
    assert parse_json(json.dumps(texts).encode("utf-8-sig")) == texts
    for opening, closing in (("[", "]"), ('{"\\\\":', "}"), ('["]\\"]",', "]")):
        with pytest.raises(ValueError, match="nested too deeply"):
            parse_json(f"{opening * 99}1{closing * 99}".encode())
