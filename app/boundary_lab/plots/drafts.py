"""Readouts for a draft, which words only some of a slider's frames."""

from collections.abc import Sequence

import numpy as np

from boundary_lab.picture.text import Pick, Text


def pick_of_some(slider: str, texts: Sequence[Text], frames: range, count: int) -> Pick:
    """One text for each of `frames`, and nothing in the others of the slider's `count`."""
    if len(frames) == count:
        return Pick(slider, texts)
    codes = np.zeros(count, int)
    codes[frames] = 1 + np.arange(len(frames))
    return Pick(slider, ["", *texts], codes)
