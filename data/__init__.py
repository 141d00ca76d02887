"""Built-in tables and guided tours."""
