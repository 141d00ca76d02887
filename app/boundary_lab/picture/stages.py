"""A picture comes in stages, so that nobody waits for frames that they are not looking at.

A draft has the final picture's sliders, axes and numbers. It may only lack frames, or draw them on a coarser grid.
"""

from enum import StrEnum

DRAFT_CELLS = 100


class Stage(StrEnum):
    FRAME = "frame"  # the frame on screen, coarse
    FRAMES = "frames"  # every frame, coarse
    FINAL = "final"

    @property
    def next(self) -> "Stage | None":
        return {Stage.FRAME: Stage.FRAMES, Stage.FRAMES: Stage.FINAL}.get(self)

    def cells(self, final: int) -> int:
        """The side of a grid."""
        return final if self is Stage.FINAL else min(final, DRAFT_CELLS)

    def frames(self, count: int, shown: int) -> range:
        """Which of a slider's frames to draw."""
        return range(shown, shown + 1) if self is Stage.FRAME else range(count)
