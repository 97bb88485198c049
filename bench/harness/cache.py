"""Files that are slow to make, shared between runs and between test processes."""

import fcntl
import hashlib
import pickle
from collections.abc import Callable
from pathlib import Path

from bench.harness.paths import CACHE

FORMAT_VERSION = 1


def cached_file(key: object, suffix: str, make: Callable[[Path], None]) -> Path:
    """Returns the file for `key`, which `make` writes if no process has yet."""
    pickled = pickle.dumps((FORMAT_VERSION, key))
    path = CACHE / (hashlib.sha256(pickled).hexdigest()[:32] + suffix)
    CACHE.mkdir(parents=True, exist_ok=True)
    with path.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            partial = path.with_suffix(".partial" + suffix)
            make(partial)
            partial.replace(path)
    return path
