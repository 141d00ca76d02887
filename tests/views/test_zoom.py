"""A zoomed plane is computed for its window, and changes no number."""

import numpy as np
import pytest

from boundary_lab import Refusal, report
from boundary_lab.engine.registry import VIEWS
from boundary_lab.picture.layers import Hotspots, Marks, Paths, Raster
from tests.support.pictures import block, picture_of

ZOOM = "4,0.4,0.95"
WINDOW = (0.275, 0.525, 0.75, 1.0)  # shifted down, to lie inside the plane


def layers_of(plot, kind):
    return [layer for layer in plot.layers if isinstance(layer, kind)]


def middle(axis, start, end, cell, cells):
    return axis.low + (axis.high - axis.low) * (start + (end - start) * (cell + 0.5) / cells)


@pytest.mark.parametrize(
    ("view", "data", "settings", "area"),
    [
        ("knn", "band", {"k": 3}, "plane"),
        ("forest", "band", {"trees": 5}, "plane"),
        ("compare", "band", {"k": 3}, "knn"),
        ("linear", "iris", {"lesson": "numbering"}, "plane"),
    ],
)
def test_the_regions_in_a_window_are_the_models_predictions(view, data, settings, area):
    whole, picture = (picture_of(view, data, **settings, zoom=zoom) for zoom in ("", "3,0.4,0.6"))
    plot, before = block(picture, area), block(whole, area)
    assert (plot.x, plot.y, plot.zooms) == (before.x, before.y, "xy")
    assert plot.covered == pytest.approx([0.4 - 1 / 6, 0.4 + 1 / 6, 0.6 - 1 / 6, 0.6 + 1 / 6])
    image = layers_of(plot, Raster)[0].cells[picture.sliders[0].frame]
    assert image.shape == layers_of(before, Raster)[0].cells.shape[1:]
    up, across = np.random.default_rng(0).integers(len(image), size=(2, 300))
    x, y = middle(plot.x, *plot.covered[:2], across, len(image)), middle(plot.y, *plot.covered[2:], up, len(image))
    numbers = report(view, data, **settings, query=np.column_stack([x, y]).tolist())
    classes = list(numbers["data"]["classes"])
    predicted = [classes.index(query.get("knn", query)["prediction"]) for query in numbers["queries"]]
    assert image[up, across].tolist() == predicted
    assert len(set(predicted)) > 1


def test_the_probes_lattice_and_the_drawn_rows_fill_the_window():
    plot = block(picture_of("knn", "band", rows=5000, zoom=ZOOM))
    spots = layers_of(plot, Hotspots)[0]
    ends = [*plot.x.share([spots.x0.min(), spots.x1.max()]), *plot.y.share([spots.y0.min(), spots.y1.max()])]
    assert ends == pytest.approx(WINDOW)
    u, v = plot.x.share(layers_of(plot, Marks)[1].x), plot.y.share(layers_of(plot, Marks)[1].y)
    assert ((WINDOW[0] < u) & (u < WINDOW[1]) & (WINDOW[2] < v)).sum() > 5000 / 16 * 0.8


@pytest.mark.parametrize("model", ["mean", "tree"])
def test_a_curve_over_one_feature_zooms_across_only(model):
    plot = block(picture_of("regression", model=model, zoom=ZOOM))
    assert (plot.zooms, plot.covered) == ("x", pytest.approx([*WINDOW[:2], 0, 1]))
    across = plot.x.share(layers_of(plot, Paths)[0].x)
    assert [across.min(), across.max()] == pytest.approx(WINDOW[:2], abs=0.001)


def test_only_what_shares_the_planes_axes_zooms():
    split = picture_of("split", zoom=ZOOM)
    assert [block(split, area).zooms for area in ("plane", "gain", "gap")] == ["xy", "x", ""]
    assert block(picture_of("tree", "penguins", features="island,body_mass_g", zoom=ZOOM)).zooms == ""
    close, far = (block(picture_of("forest", trees=5, zoom=zoom), "gallery") for zoom in (ZOOM, ""))
    assert np.array_equal(close.layers[0].cells, far.layers[0].cells)


@pytest.mark.parametrize("view", VIEWS)
def test_zoom_changes_no_number(view):
    assert report(view, zoom=ZOOM) == report(view)
    picture_of(view, zoom="200,0,0")


@pytest.mark.parametrize("zoom", ["0.5,0.5,0.5", "201,0.5,0.5", "2", "2,0.5", "2,1.5,0.5", "2,0.5,0.5,1"])
def test_a_bad_zoom_is_refused_by_name(zoom):
    with pytest.raises(Refusal, match=r"zoom cannot be .* 1 to 200"):
        report("knn", zoom=zoom)
