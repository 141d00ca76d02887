"""One module or package a view. Each has a `VIEW` record, and none imports another."""
