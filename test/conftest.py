"""Keeps every test, and every process that one starts, away from the user's code cache."""

import os

from bench.harness.paths import BUILD

os.environ["WAVEJIT_CACHE_DIR"] = str(BUILD / "code-cache")
