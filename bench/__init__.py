"""Benchmarks of the wavejit command. Run them with `./dev bench`."""
