"""The page template, its styles and its JavaScript."""
