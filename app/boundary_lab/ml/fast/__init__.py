"""The same answers as `ml.knn` and `ml.tree`, for every k, depth and cell at once."""
