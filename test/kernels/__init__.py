"""Kernels compiled by clang, run by `wavejit run`, and compared with PoCL or NumPy."""
