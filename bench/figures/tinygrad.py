"""tinygrad's test_tiny on a fake GPU against the same on tinygrad's CPU back end."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from bench.figure import Figure, Goal, Settings, Table
from bench.harness.command import TIMEOUT_SECONDS
from bench.harness.hip import TINYGRAD, exec_words

TEST_TINY = "test/test_tiny.py"
TARGETS = ("gfx1100", "gfx1201", "gfx950")


def _seconds(checkout: Path, wrapper: Sequence[str], variables: Mapping[str, str]) -> float:
    """Times one process, with the code caches of tinygrad and wavejit both empty."""
    with tempfile.TemporaryDirectory(prefix="wavejit-") as cache:
        places = {"PYTHONPATH": str(checkout), "WAVEJIT_CACHE_DIR": cache}
        start = time.perf_counter()
        done = subprocess.run(
            [*wrapper, sys.executable, str(checkout / TEST_TINY)],
            env={**os.environ, **variables, **places},
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )
        seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise RuntimeError(f"{done.stderr}{TEST_TINY} failed with DEV={variables['DEV']}")
    return seconds


def measure(settings: Settings) -> Iterator[Figure | Table]:
    if settings.tinygrad is None:
        print(f"not measured: {TEST_TINY} needs --tinygrad PATH", file=sys.stderr)
        return
    checkout = Path(settings.tinygrad).resolve()
    runs = [([], {**TINYGRAD, "DEV": "CPU"}), *((exec_words(t), TINYGRAD) for t in TARGETS)]
    rounds = [[_seconds(checkout, *run) for run in runs] for _ in range(settings.rounds)]
    cpu, *fakes = map(min, zip(*rounds, strict=True))
    yield Table("test_tiny, in s", ["", "CPU", *TARGETS], [["a cold process", cpu, *fakes]])
    for target, seconds in zip(TARGETS, fakes, strict=True):
        yield Figure(f"test_tiny, {target} / CPU", seconds / cpu, "x", Goal("at most", 1.5))
