"""A Panel app of one's own, as the component tests serve it."""

import pandas as pd
import panel as pn

from boundary_lab.components import KnnExplorer, TreeExplorer

k = pn.widgets.IntInput(label="k from Panel", value=3)
is_gini = pn.widgets.Checkbox(label="Gini")
frame = pd.DataFrame([{"type": i * 7 % 23, "id_like": i * i % 17, "kind": "pq"[i % 2]} for i in range(40)])

knn = KnnExplorer(data="moons", k=k, theme="light")
tree = TreeExplorer(
    data=frame, criterion=pn.bind(lambda on: "gini" if on else "entropy", is_gini), theme="dark", width=900, height=600
)


def heard(*_):
    return f"k={knn.report()['settings']['k']} point={knn.point} depth={tree.depth} node={tree.node}"


shown = pn.pane.Str(pn.bind(heard, knn.param.k, knn.param.point, tree.param.depth, tree.param.node))
pn.Column(pn.Row(k, is_gini, shown), knn, tree, sizing_mode="stretch_width").servable()
