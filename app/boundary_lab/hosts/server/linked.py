"""k-NN, the tree and its splits on one screen: an ordinary Panel app."""

import panel as pn

from boundary_lab.components import KnnExplorer, SplitExplorer, TreeExplorer

DATA = ["rectangles", "band", "moons", "gaussians", "circle", "xor", "diagonal", "spiral", "penguins", "iris", "wine"]


def linked_views(data: str = "rectangles") -> pn.Column:
    table = pn.widgets.Select(label="Data", options=DATA, value=data, width=150)
    metric = pn.widgets.Select(label="Distance", options=["euclidean", "manhattan", "chebyshev"], width=150)
    criterion = pn.widgets.Select(label="Criterion", options=["entropy", "gini", "error"], width=150)
    hint = pn.pane.HTML("Click a plane to place a test point. Click a node of the tree to see its split.", align="end")

    shared = {"data": table, "embed": True, "sizing_mode": "stretch_both"}
    knn = KnnExplorer(metric=metric, panels=["plane", "vote", "curve"], **shared)
    tree = TreeExplorer(criterion=criterion, point=knn.param.point, panels=["plane", "diagram"], **shared)
    split = SplitExplorer(criterion=criterion, point=knn.param.point, node=tree.param.node, **shared)
    split.panels = ["plane", "gap"]

    return pn.Column(pn.Row(table, metric, criterion, hint), pn.Row(knn, tree, split), sizing_mode="stretch_both")
