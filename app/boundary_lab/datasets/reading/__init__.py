"""The one reader: a file, pasted cells or a DataFrame become cells, then a layout, then typed columns."""
