"""Matrix instructions against NumPy."""
