"""Runs an OpenCL C kernel on wavejit and on PoCL, for the benchmarks, tests and demo."""
