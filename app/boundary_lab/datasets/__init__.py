"""Tables, where they come from, and the rows that a model trains on."""
