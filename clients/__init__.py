"""Runs real GPU software, from a Debian root, under `wavejit exec`."""
