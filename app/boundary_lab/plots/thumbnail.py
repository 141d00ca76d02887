"""Small scatter plots, as inline SVG, for picking data and pairs of features."""

import numpy as np
from markupsafe import Markup

from boundary_lab.ml.arrays import Floats, Ints

MOST_POINTS = 160


def thumbnail(x: Floats, y: Floats, classes: Ints) -> Markup:
    step = slice(None, None, -(-len(x) // MOST_POINTS) or 1)
    across, up = _on_a_hundred(x)[step], 100 - _on_a_hundred(y)[step]
    paths = []
    for c in np.unique(classes[step]).tolist():
        dots = "".join(f"M{a} {b}h0" for a, b in zip(across[classes[step] == c], up[classes[step] == c], strict=True))
        paths.append(f'<path class="c{c} {"square" * (c % 2)}" d="{dots}"/>')
    return Markup(f'<svg class="thumbnail" viewBox="0 0 100 100" aria-hidden="true">{"".join(paths)}</svg>')


def _on_a_hundred(values: Floats) -> Ints:
    if not len(values) or not np.ptp(values):
        return np.full(len(values), 50)
    return np.asarray(np.rint(6 + 88 * (values - values.min()) / np.ptp(values)).astype(int))
