"""The settings that several views share. A view's Settings class inherits the groups it needs.

`None` stands for a default that depends on the data. A parameter without a label gets no control.
One that names no scope belongs to a model.
"""

from typing import Annotated, Literal

import param
from param import Field, Model

from boundary_lab.ml.distance import MetricName, Scale
from boundary_lab.ml.fast.knn import KnnRules
from boundary_lab.ml.fast.splits import Branches, Rank, Test, Thresholds, TreeRules
from boundary_lab.ml.fast.voting import Ties, Weights
from boundary_lab.settings.scopes import (
    LOOK,
    ONE_VIEW,
    PLACE,
    PLACE_IN_ONE_VIEW,
    READING,
    ROWS,
    SAMPLING,
    SOURCE,
    Scope,
)

OF_THE_SOURCE = Scope("data", SOURCE)
MOST_ZOOM = 200
MOST_ROWS = 100_000
FULL = 10**9


class Depth(param.Integer):  # type: ignore[type-arg]
    """A whole number, or the word `full`, which is held as FULL."""


class PageSettings(Model):
    theme: Annotated[Literal["auto", "light", "dark"], LOOK] = Field(
        default="auto", label="Theme", doc="`auto` follows the reader's system."
    )
    embed: Annotated[bool, LOOK] = Field(
        default=False, label="", doc="Show the view alone, with no header or navigation."
    )
    lecture: Annotated[bool, LOOK] = Field(
        default=False, label="", doc="Lecture mode: large type and marks, and no chrome."
    )
    controls: Annotated[list[str] | None, LOOK] = Field(
        default=None, label="", doc="The settings that get a control beside the title, or `none`."
    )
    title: Annotated[str | None, LOOK] = Field(default=None, label="Title", doc="Replaces the view's title.")
    axis_names: Annotated[list[str] | None, Scope("data", (*READING, "features"))] = Field(
        default=None, label="Axis names", doc="Names to show for the features, in their order."
    )
    class_names: Annotated[list[str] | None, Scope("data", (*READING, "label"))] = Field(
        default=None, label="Class names", doc="Names to show for the classes, in class order."
    )
    hide: Annotated[list[str] | None, LOOK] = Field(
        default=None, label="", doc="Parts to start hidden, such as `regions`, `validation` and `best`."
    )
    show: Annotated[list[str] | None, LOOK] = Field(
        default=None, label="", doc="Extra parts to start shown, such as `voronoi` or `gini`."
    )
    panels: Annotated[list[str] | None, ONE_VIEW] = Field(
        default=None, label="", doc="Show only these panels of the view, such as `plane`."
    )
    zoom: Annotated[list[float] | None, PLACE_IN_ONE_VIEW] = Field(
        default=None,
        label="",
        doc=f"The plane's window: how many times closer (up to {MOST_ZOOM}), then its middle as shares of each axis.",
    )


class DataSettings(Model):
    data: Annotated[str | None, Scope("data")] = Field(
        default=None, label="", doc="A built-in data set. Each view has its own default."
    )
    label: Annotated[str | None, Scope("data", READING)] = Field(
        default=None, label="Label", doc="The column to predict. Default: the last."
    )
    features: Annotated[list[str] | None, Scope("data", READING)] = Field(
        default=None,
        label="Features",
        doc="The columns that the model sees. Default: the first two numeric ones that are no row ID.",
    )
    rows: Annotated[int | None, OF_THE_SOURCE] = Field(
        default=None, bounds=(2, MOST_ROWS), label="Rows", doc="Rows to generate."
    )
    noise: Annotated[float | None, OF_THE_SOURCE] = Field(
        default=None,
        bounds=(0, 5),
        label="Noise",
        doc="For generated data: the share of labels flipped (up to 0.5), or the scatter of the points.",
    )
    validation: Annotated[float, Scope("data")] = Field(
        default=0.3,
        bounds=(0, 0.9),
        label="Held out",
        doc="The share of each class that is held out, unless the data brings its own validation rows.",
    )
    seed: Annotated[int, Scope("data")] = Field(
        default=0, bounds=(0, 2**32 - 1), label="Seed", doc="Drives every random choice."
    )
    header: Annotated[Literal["auto", "yes", "no"], OF_THE_SOURCE] = Field(
        default="auto", label="Header row", doc="Whether a file's first row names its columns."
    )
    decimal: Annotated[Literal["auto", "point", "comma"], OF_THE_SOURCE] = Field(
        default="auto", label="Decimal mark", doc="Settles whether a file's 1,234 is above 1000 or below 2."
    )
    sheet: Annotated[str | None, OF_THE_SOURCE] = Field(
        default=None, label="Sheet", doc="A workbook's sheet. Default: the first that holds data."
    )
    table: Annotated[str | None, OF_THE_SOURCE] = Field(
        default=None, label="", doc="A small table, packed into a link by Share."
    )
    edits: Annotated[str | None, Scope("data", (*READING, *SAMPLING, "label"), is_work=True)] = Field(
        default=None, label="", doc="Points added, moved, relabelled or deleted, packed."
    )


class Settings(DataSettings, PageSettings):
    """What every view has."""


class PointSettings(Settings):
    point: Annotated[list[float] | None, Scope("place", (*ROWS, "warp", "warp_feature", "stretch"))] = Field(
        default=None, label="", doc="A pinned test point on the plane, as `x,y`."
    )


class NodeSettings(Settings):
    node: Annotated[str | None, PLACE] = Field(
        default=None, label="", doc="A node of the tree, by its answers from the root: `yn`."
    )


class FoldSettings(Settings):
    folds: int = Field(
        default=0, bounds=(0, MOST_ROWS), label="Folds", doc="Cross-validate on the training rows: 0, or 2 up."
    )


class ResampleSettings(Settings):
    resamples: int = Field(
        default=0,
        bounds=(0, 12),
        label="Resampled boundaries",
        doc="Overlay the boundaries from this many other training samples.",
    )


class DistanceSettings(Settings):
    k: int | None = Field(
        default=None, bounds=(1, MOST_ROWS), label="Exact k", doc="How many neighbours vote, up to the training rows."
    )
    metric: MetricName = Field(
        default="euclidean", label="Distance", doc="Taken after scaling. Cosine distance is 1 − cos."
    )
    scale: Scale = Field(
        default="standard", label="Scaling", doc="For distances only, and fitted on the training rows."
    )
    bandwidth: float = Field(default=1.0, bounds=(1e-12, 1e16), label="Bandwidth σ", doc="The σ of Gaussian weights.")


class KnnSettings(DistanceSettings):
    weights: Weights = Field(
        default="uniform", label="Weights", doc="`inverse` is 1/d, and `gaussian` is exp(−d²/2σ²)."
    )
    ties: Ties = Field(
        default="nearest",
        label="Tied votes",
        doc="A tied vote goes to the tied class with the nearest neighbour, or to the first class.",
    )

    def knn_rules(self) -> KnnRules:
        return KnnRules(self.metric, self.scale, self.weights, self.bandwidth, self.ties)


class GrowthSettings(Settings):
    criterion: Literal["entropy", "gini", "error"] = Field(
        default="entropy", label="Criterion", doc="How impurity is measured. Entropy is in bits."
    )
    thresholds: Thresholds = Field(
        default="midpoints",
        label="Thresholds",
        doc="Midpoints, the observed values, an 11-point grid, or the midpoints where the class changes.",
    )
    test: Test = Field(default="le", label="Question", doc="Questions read x ≤ θ (`le`) or x < θ (`lt`).")
    branches: Branches = Field(
        default="subset",
        label="Categories",
        doc="A category is split into two subsets (CART), or into one branch for each value (ID3).",
    )
    rank: Rank = Field(
        default="gain",
        label="Rank by",
        doc="Each feature's best question competes by its gain, or by C4.5's gain ratio.",
    )
    min_leaf: int = Field(
        default=1, bounds=(1, MOST_ROWS), label="Smallest leaf", doc="The fewest rows that a branch may get."
    )
    min_split: int = Field(
        default=2, bounds=(2, MOST_ROWS), label="Smallest split", doc="A node with fewer rows stays a leaf."
    )
    min_gain: float = Field(
        default=0.0, bounds=(0, None), label="Least gain", doc="A node whose best gain is less stays a leaf."
    )
    purity: float = Field(
        default=1.0, bounds=(0, 1), label="Pure enough", doc="A node whose largest class has this share stays a leaf."
    )

    def tree_rules(self) -> TreeRules:
        return TreeRules(
            self.criterion,
            self.thresholds,
            self.test,
            self.branches,
            self.rank,
            self.min_leaf,
            self.min_split,
            self.min_gain,
            self.purity,
        )


class TreeSettings(GrowthSettings):
    depth: int = Field(
        default=FULL,
        parameter=Depth,
        bounds=(0, None),
        label="Exact depth",
        doc="The most questions on the way to a leaf. A page opens a file at depth 3.",
    )


class PruneSettings(TreeSettings):
    alpha: Annotated[float, ONE_VIEW] = Field(
        default=0.0,
        bounds=(0, None),
        label="Pruning α",
        doc="Cost-complexity pruning, as scikit-learn's `ccp_alpha`. 0 cuts nothing.",
    )
