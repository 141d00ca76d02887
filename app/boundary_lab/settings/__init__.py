"""Settings: declared once as parameters, and written the same way in a URL, in --set and in Python."""
