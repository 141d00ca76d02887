"""Phrases that several effects share."""

from boundary_lab.picture.text import count
from boundary_lab.plots.knn_plane import SCALES
from boundary_lab.views.dimensions.model import Result


def features_at(d: int, real: int) -> str:
    """What the d dimensions are."""
    if d > real:
        return f"{count(real, 'real feature')} and {d - real:,} of noise"
    return count(real, "real feature") if d == real else f"{d} of the {real} real features"


def sheet_at(d: int, real: int) -> str:
    """What lies on the sheet."""
    if d < real:
        return f"only {d} of the data's {real} features, since no more fit. Dropping a feature changes distances."
    return f"the data's {count(real, 'feature')}, tilted into d dimensions. A tilt keeps distances."


def conventions(result: Result) -> str:
    scale = SCALES[result.settings.scale]
    return f"Euclidean distance, {scale}. A noise feature draws at random from a real feature's values."
