"""Models fitted to a Dataset and scored at every position of their slider. Several views share each."""
