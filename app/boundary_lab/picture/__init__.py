"""What a view hands to the browser: every frame of its picture, as plain data.

A *dial* is a whole number that the reader changes: a slider, a toggle, or what the pointer is over.
Each drawn row and each piece of text names the frames of the dials in which it shows.
"""
