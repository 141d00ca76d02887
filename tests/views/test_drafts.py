"""A draft may say less than the final picture, and never anything else."""

import re
from itertools import product

import numpy as np
import pytest

from boundary_lab.engine.registry import VIEWS
from boundary_lab.engine.screens import Screen
from boundary_lab.picture.layers import Labels, Raster
from boundary_lab.picture.page import Plot
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import Items, Pick
from tests.support.pictures import html_at, readouts, screens, showing

MODES = [
    ("knn", {"point": [0.5, 0.5], "resamples": 2, "folds": 3, "rows": 30}),
    ("split", {"data": "moons", "rows": 40, "node": "y", "threshold": 0.1, "point": [0, 0]}),
    ("split", {"data": "penguins", "rank": "ratio", "thresholds": "grid"}),
    ("split", {"data": "picnic"}),
    ("split", {"data": "picnic", "branches": "each"}),
    ("tree", {"data": "moons", "rows": 60, "resamples": 2, "folds": 3, "point": [0.5, 0.2]}),
    ("tree", {"data": "picnic", "branches": "each", "depth": 1}),
    ("tree", {"data": "balls", "play": "1", "picks": ":0:12.5"}),
    ("tree", {"data": "balls", "play": "done", "picks": ":0:12.5", "depth": 1}),
    ("tree", {"data": "picnic", "play": "1"}),
    ("cost", {"data": "iris", "n": 37}),
    ("compare", {"data": "moons", "rows": 20, "point": [0.5, 0.2]}),
    ("regression", {"data": "auto_mpg", "model": "tree", "min_leaf": 30, "node": "y"}),
    ("quiz", {"question": 7}),
]
CASES = [(name, {}) for name, view in VIEWS.items() if view.draft] + MODES
EXAMINED = 8  # frames of a slider, besides the one on screen


def pieces(picture, text, frames):
    """The parts of a readout that can be missing on their own."""
    parts = [text] if isinstance(text, str | Pick | Items) else text
    return [html_at(picture, part, **frames) for part in parts]


def check_words(draft, final, frames, *, whole):
    for short, full in zip(readouts(draft), readouts(final), strict=True):
        for said, meant in zip(pieces(draft, short, frames), pieces(final, full, frames), strict=True):
            # "…" stands for a number that is still to come. Off screen, whole stretches may be missing.
            if said and not re.fullmatch(".*".join(map(re.escape, said.split("…"))), meant, re.DOTALL):
                remaining = iter(words(meant))
                assert not whole and all(word in remaining for word in words(said)), (frames, said, meant)


def words(markup):
    return re.findall(r"\d+(?:[.,]\d+)*|[^\W\d]+", markup)


def labels(picture, plot, frames):
    at = {slider.name: slider.frame for slider in picture.sliders} | frames
    found = []
    for layer in showing(picture, plot, **frames):
        if isinstance(layer, Labels):
            rows = np.ones(len(layer.text), bool)
            for span in (span for span in layer.during if span.follows in at):
                rows &= (span.first <= at[span.follows]) & (at[span.follows] <= span.last)
            found += [text for text, shown in zip(layer.text, rows, strict=True) if shown]
    return found


def frame_of(picture):
    blocks = [(one.area, one.x, one.y, one.aspect) if isinstance(one, Plot) else one.area for one in picture.blocks]
    details = [card.title for card in picture.details]
    return picture.sliders, picture.toggles, picture.layout, blocks, details, picture.title


def plots(picture):
    return [block for block in picture.blocks if isinstance(block, Plot)]


@pytest.mark.parametrize(("view", "settings"), CASES, ids=lambda value: str(value).replace("'", ""))
def test_a_draft_agrees_with_the_final_picture(view, settings):
    for screen, stage in product(screens(view, **settings), (Stage.FRAME, Stage.FRAMES)):
        draft, final = Screen(screen.run, {}, stage=stage).picture, screen.picture
        assert frame_of(draft) == frame_of(final)
        assert html_at(draft, draft.sentence) == html_at(final, final.sentence)
        shown = {slider.name: slider.frame for slider in final.sliders}
        others = [
            shown | {slider.name: frame}
            for slider in final.sliders
            for frame in range(0, len(slider.texts), 1 if stage is Stage.FRAMES else len(slider.texts) // EXAMINED + 1)
        ]
        for frames in [shown, *others]:
            whole = stage is Stage.FRAMES or frames == shown
            check_words(draft, final, frames, whole=whole)
            for short, full in zip(plots(draft), plots(final), strict=True):
                said, meant = labels(draft, short, frames), labels(final, full, frames)
                assert said == meant if whole else set(said) <= set(meant)
        for layer in (layer for plot in plots(draft) for layer in plot.layers if stage is Stage.FRAME):
            if isinstance(layer, Raster) and layer.follows in shown and not layer.during[1:]:
                assert layer.first <= shown[layer.follows] < layer.first + len(layer.cells)
