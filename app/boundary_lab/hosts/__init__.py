"""Where the explorer runs. A host carries its requests to the engine, and keeps its state somewhere."""
