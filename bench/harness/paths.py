"""Where the harness finds the product and keeps its own files."""

import os
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"
WAVEJIT = Path(os.environ.get("WAVEJIT_COMMAND", BUILD / "bin" / "wavejit"))
CACHE = BUILD / "kernel-cache"
DOWNLOADS = BUILD.parent / ".cache"
