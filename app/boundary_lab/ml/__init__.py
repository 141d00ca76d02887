"""The lecture's algorithms, in NumPy alone."""
