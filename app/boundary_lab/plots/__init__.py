"""The pieces of picture that views share: the plane, curves, the tree diagram and their words."""
