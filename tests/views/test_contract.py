"""What every view must do, checked through its record alone."""

import json

import numpy as np
import pytest

from boundary_lab import Refusal, report
from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.engine.registry import VIEWS, every_parameter
from boundary_lab.engine.report import report_of
from boundary_lab.engine.screens import describe
from boundary_lab.errors import Unfit
from boundary_lab.picture.dials import Span
from boundary_lab.picture.encoding import encode
from boundary_lab.picture.page import Plot
from boundary_lab.picture.text import Pick
from boundary_lab.settings.text import parameters
from tests.support.pictures import parts_of, screens, text_at

every_view = pytest.mark.parametrize("view", VIEWS)
HOSTILE = "<img src=x onerror=alert(1)>"


def awkward_tables():
    random = np.random.default_rng(0)
    x = random.normal(size=(60, 3))
    return {
        "one row": ([[1.0, 2.0]], [1]),
        "one class": (x[:9, :2], [1] * 9),
        "one feature": (x[:, :1], x[:, 0] > 0),
        "no variation": (np.ones((12, 2)), [0, 1] * 6),
        "one constant feature": (np.column_stack([np.full(60, 0.7), x[:, 0]]), x[:, 0] > 0),
        "duplicates": (np.rint(x[:, :2]), random.integers(3, size=60)),
        "twenty classes": (x[:, :2], np.arange(60) % 20),
        "timestamps": (1.7e9 + np.rint(50 * x[:, :2]), (x[:, 0] > 0) * 1),
        "billionths": (1e-9 * x[:, :2], (x[:, 1] > 0) * 1),
    }


def drawn(view, data=None, **settings):
    """The view's pictures, checked and encoded as for a page."""
    shown = screens(view, data, **settings)
    encode(describe(shown, live=True))
    for screen in shown:
        check_frames(screen.picture)
    if not shown[0].picture.is_blank:
        json.dumps(report_of(shown[0].run), allow_nan=False)
    return shown[0].picture


def check_frames(picture):
    """Every readout has words for every frame, and nothing follows a dial that is not there."""
    counts = {slider.name: len(slider.texts) for slider in picture.sliders}
    counts |= {pointer.name: pointer.count for pointer in picture.pointers}
    for slider in picture.sliders:
        assert 0 <= slider.frame < len(slider.texts)
        assert all(len(values) == len(slider.texts) for values in slider.settings.values())
    for part in parts_of(picture):
        if isinstance(part, Pick):
            names = [part.follows] if isinstance(part.follows, str) else part.follows
            frames = int(np.prod([counts.get(name, 2) for name in names]))
            assert len(part.options if part.codes is None else part.codes) == frames
        elif isinstance(part, Span) and part.follows not in counts and isinstance(part.follows, str):
            assert np.max(part.last, initial=0) <= 1, f"{part.follows} is no dial"
    assert {block.area for block in picture.blocks} == set(" ".join(picture.layout.areas).split()) - {"."}
    for plot in (block for block in picture.blocks if isinstance(block, Plot)):
        assert plot.x.low < plot.x.high and plot.y.low < plot.y.high
        assert text_at(picture, plot.description)
        assert len({len(column) for column in plot.numbers.values()}) == 1
    assert "nan" not in text_at(picture, picture.sentence).lower().split()


@every_view
def test_it_opens_on_its_defaults(view):
    picture = drawn(view)
    assert text_at(picture, picture.sentence)
    assert report(view)["view"] == view


@every_view
def test_it_shows_each_built_in_data_set_or_says_why_not(view):
    shown = 0
    for name in CATALOGUE:
        try:
            drawn(view, name)
            shown += 1
        except Unfit as refusal:
            assert len(str(refusal)) > 20
    assert shown >= 2


@every_view
@pytest.mark.parametrize("name", awkward_tables())
def test_awkward_tables_get_a_picture_or_a_refusal(view, name):
    try:
        drawn(view, awkward_tables()[name])
    except Refusal as refusal:
        assert view not in ("knn", "split", "tree", "data"), refusal


@every_view
def test_a_link_to_any_slider_position_opens_on_the_same_words(view):
    picture = drawn(view)
    for slider in picture.sliders:
        for frame in {0, len(slider.texts) // 2, len(slider.texts) - 1} if slider.settings else ():
            linked = drawn(view, **{name: values[frame] for name, values in slider.settings.items()})
            assert text_at(linked, linked.sentence) == text_at(picture, picture.sentence, **{slider.name: frame})


@every_view
def test_the_order_of_rows_changes_nothing(view):
    random = np.random.default_rng(1)
    x = np.round(random.normal(size=(70, 2)), 1)
    y = (x.sum(axis=1) + random.normal(size=70) > 0) * 1
    shuffled = random.permutation(70)
    assert report(view, (x, y)) == report(view, (x[shuffled], y[shuffled]))


@every_view
def test_users_names_are_never_markup(view):
    random = np.random.default_rng(2)
    table = {HOSTILE: random.normal(size=40), f"{HOSTILE} 2": random.normal(size=40)}
    labels = random.normal(size=40) if VIEWS[view].label == "measurement" else [HOSTILE, "b"] * 20
    picture = drawn(view, table | {f"{HOSTILE} 3": labels})
    assert not [part for part in parts_of(picture) if hasattr(part, "__html__") and "<img" in part]


@every_view
def test_its_settings_are_documented_and_mean_the_same_everywhere(view):
    for name, parameter in parameters(VIEWS[view].settings).items():
        assert parameter.doc, name
        assert every_parameter()[name].doc == parameter.doc, f"{name} is declared twice"
    assert {*VIEWS[view].controls, *VIEWS[view].unused} <= set(parameters(VIEWS[view].settings))
