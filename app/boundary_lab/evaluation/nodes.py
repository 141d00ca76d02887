"""A tree's nodes by name: their paths, and their part of a report."""

from typing import Any

import numpy as np

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.errors import out_of_range
from boundary_lab.ml.arrays import Bools, Floats
from boundary_lab.ml.cancellation import checked
from boundary_lab.ml.fast.tree import Tree


def branch_values(tree: Tree, data: Dataset, child: int) -> list[str]:
    """The values of a category that lead to a node."""
    parent = int(tree.parent[child])
    values = data.features[tree.feature[parent]].values or ()
    return [values[code] for code in np.flatnonzero(tree.branch[parent] == child - tree.first_child[parent])]


def has_a_branch_for_each(tree: Tree, node: int) -> bool:
    return tree.rules.branches == "each" and node in tree.branch


def step_name(tree: Tree, data: Dataset, child: int) -> str:
    """y or n, or the value in brackets where every value has its branch."""
    parent = int(tree.parent[child])
    if has_a_branch_for_each(tree, parent):
        return f"[{branch_values(tree, data, child)[0]}]"
    return "yn"[child - tree.first_child[parent]]


def path_of(tree: Tree, data: Dataset, node: int) -> str:
    line = tree.ancestry(node)
    if tree.branch:
        return "".join(step_name(tree, data, child) for child in line[1:])
    return "".join(np.where(tree.first_child[line[:-1]] == line[1:], "y", "n").tolist())


def node_at(tree: Tree, data: Dataset, path: str) -> int:
    node, rest = 0, path
    while rest:
        steps = ((child, step_name(tree, data, child)) for child in tree.children(node))
        found = next(((child, name) for child, name in steps if rest.startswith(name)), None)
        if found is None:
            raise out_of_range("node", path, "the answers that lead to a node of this tree, such as yn")
        node, rest = found[0], rest[len(found[1]) :]
    return node


def paths_of(tree: Tree, data: Dataset, asks: Bools) -> dict[int, str]:
    """The path of every node of a smaller tree."""
    paths = {0: ""}
    for node in checked(np.flatnonzero(tree.present(asks))[1:].tolist()):
        paths[node] = paths[tree.parent.item(node)] + step_name(tree, data, node)
    return paths


def report_nodes(tree: Tree, data: Dataset, asks: Bools) -> list[dict[str, Any]]:
    entries = []
    for node, path in checked(paths_of(tree, data, asks).items()):
        entry: dict[str, Any] = {"path": path, "rows": tree.rows[node]}
        if data.classes:
            entry["counts"] = data.by_class(tree.counts[node])
        entry |= {"prediction": _prediction(tree, data, node), "impurity": tree.impurity[node]}
        entry |= {"feature": None, "threshold": None, "gain": None}
        if asks[node]:
            entry |= {"feature": data.names[tree.feature[node]], "gain": tree.gain[node]}
            if node in tree.branch:
                entry["branches"] = [branch_values(tree, data, child) for child in tree.children(node)]
            else:
                entry["threshold"] = tree.threshold[node]
        entries.append(entry)
    return entries


def report_walks(tree: Tree, data: Dataset, asks: Bools, queries: Floats) -> list[dict[str, Any]]:
    leaves = tree.leaf_of(queries, asks).tolist()
    return [
        {"prediction": _prediction(tree, data, leaf), "path": path_of(tree, data, leaf)} for leaf in checked(leaves)
    ]


def _prediction(tree: Tree, data: Dataset, node: int) -> str | float:
    return data.classes[tree.prediction[node]] if data.classes else float(tree.prediction[node])
