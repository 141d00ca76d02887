"""k-NN on the plane: its regions for every k, and the rings on its mistakes."""

from hashlib import sha256
from itertools import groupby

import numpy as np

from boundary_lab.evaluation.knn import K_CAP, KnnFit
from boundary_lab.ml.arrays import Ints
from boundary_lab.picture.dials import REGIONS, Slider, while_on
from boundary_lab.picture.layers import Layer, Raster
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import figure
from boundary_lab.plots.plane import Plane
from boundary_lab.settings.shared import KnnSettings

CELLS = 400
PAIRS = 250_000_000  # cell-point pairs to spend on one very large k
FEW_EXTRA = 160  # a k up to here is as cheap as those below the cap
SCALES = {"none": "unscaled", "standard": "standardised", "minmax": "min-max scaled"}


def k_slider(ks: Ints, frame: int, rows: int) -> Slider:
    texts = [f"k = {k:,}" + " = n" * (k == rows) for k in ks.tolist()]
    hint = f"odd k up to {K_CAP}" if rows > K_CAP + 1 else ""
    return Slider("k", texts, frame, {"k": [str(k) for k in ks.tolist()]}, hint=hint)


def knn_regions(fit: KnnFit, plane: Plane, stage: Stage, cells: int = CELLS) -> list[Raster]:
    """One raster for the usual k, and a coarser one for each k so large that a fine one would keep a class waiting."""
    model, ks, cells = fit.model, fit.ks, stage.cells(cells)
    rows, uniform = len(model.y), model.rules.weights == "uniform"
    if model.rules.metric == "cosine" and model.x.shape[1] > 2:
        cells = int(np.clip((PAIRS * 8 / (rows * model.x.shape[1])) ** 0.5, 40, cells))
    about = repr((model.rules, model.n_classes, ks.tolist(), plane.seen_x, plane.seen_y, plane.across)).encode()
    subject = sha256(
        about + model.x.tobytes() + model.y.tobytes() + np.array(plane.data.typical).tobytes()
    ).hexdigest()[:16]
    rasters = []
    for is_large, group in groupby(stage.frames(len(ks), fit.frame), lambda frame: (ks[frame] > FEW_EXTRA) * frame):
        frames = list(group)
        k = int(ks[frames[-1]])
        side = (
            cells if not is_large else 4 if uniform and k == rows else int(np.clip((PAIRS / 2 / k) ** 0.5, 40, cells))
        )
        found = model.regions(plane.grid(side), ks[frames], 4 if stage is Stage.FINAL else 2)
        even = 1 / max(model.n_classes, 2)
        strength = (found.share - np.float32(even)) / np.float32(1 - even)
        rasters.append(
            Raster(
                found.winner, "k", frames[0], fill=0.3, strength=strength, subject=subject, during=[while_on(REGIONS)]
            )
        )
    return rasters


def knn_mistakes(fit: KnnFit, plane: Plane) -> list[Layer]:
    train, validation = plane.train_drawn, plane.validation_drawn
    return plane.mistakes(
        "k",
        fit.train_predicted[:, train] != fit.data.train.y[train],
        fit.validation_predicted[:, validation] != fit.data.validation.y[validation],
    )


def knn_conventions(settings: KnnSettings) -> str:
    weights = {
        "uniform": "",
        "inverse": ", votes weighted by 1/d",
        "gaussian": f", Gaussian weights with σ = {figure(settings.bandwidth)}",
    }
    ties = "the nearest neighbour's class" if settings.ties == "nearest" else "the first class"
    distance = f"{settings.metric.capitalize()} distance, {SCALES[settings.scale]}"
    return f"{distance}{weights[settings.weights]}. Tied votes go to {ties}."
