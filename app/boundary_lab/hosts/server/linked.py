"""k-NN, the tree and its splits on one screen: an ordinary Panel app."""

import panel as pn
import param

from boundary_lab.components import KnnExplorer, SplitExplorer, TreeExplorer

DATA = ["rectangles", "band", "moons", "gaussians", "circle", "xor", "diagonal", "spiral", "gym", "penguins", "iris"]
HINT = (
    "Click either of the first two planes to pin a test point in all three. Click a node of the tree to see its split."
)


def linked_views() -> pn.Column:
    data = pn.widgets.Select(label="Data", options=DATA, width=110)
    metric = pn.widgets.Select(label="Distance", options=["euclidean", "manhattan", "chebyshev", "cosine"], width=110)
    criterion = pn.widgets.Select(label="Criterion", options=["entropy", "gini", "error"], width=100)

    alike = {"data": data, "embed": True, "sizing_mode": "stretch_height", "min_width": 340, "styles": {"flex": "1"}}
    knn = KnnExplorer(metric=metric, panels=["plane", "vote", "curve"], **alike)
    tree = TreeExplorer(criterion=criterion, panels=["plane", "diagram"], **alike)
    split = SplitExplorer(criterion=criterion, node=tree.param.node, panels=["plane", "gap"], **alike)

    def share_point(event: param.parameterized.Event) -> None:
        # The tree lets go of the point to show a node. The others keep it.
        if event.new or not (event.obj is tree and tree.node):
            knn.point = tree.point = split.point = event.new

    def share_edits(event: param.parameterized.Event) -> None:
        # New data reaches one view after another, and each sets its own drawing aside.
        if knn.data == tree.data == split.data:
            knn.edits = tree.edits = split.edits = event.new

    for view in (knn, tree, split):
        view.param.watch(share_point, "point")
        view.param.watch(share_edits, "edits")

    widgets = pn.FlexBox(data, metric, criterion, pn.pane.HTML(HINT), align_items="end")
    views = pn.FlexBox(knn, tree, split, align_content="stretch", sizing_mode="stretch_both", min_width=340)
    return pn.Column(widgets, views, sizing_mode="stretch_both", min_width=340)
