"""Each view as a Panel component, whose settings are parameters."""

from boundary_lab.hosts.components import component_for

CompareExplorer = component_for("compare")
CostExplorer = component_for("cost")
DataExplorer = component_for("data")
DimensionsExplorer = component_for("dimensions")
ForestExplorer = component_for("forest")
KnnExplorer = component_for("knn")
LinearExplorer = component_for("linear")
PruneExplorer = component_for("prune")
QuizExplorer = component_for("quiz")
RegressionExplorer = component_for("regression")
SplitExplorer = component_for("split")
TreeExplorer = component_for("tree")
