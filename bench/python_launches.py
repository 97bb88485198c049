"""Launches and loads saxpy from Python, and prints their cost as JSON. It takes a code object."""

import json
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import wavejit

LAUNCHES, LOADS, BATCHES = 100_000, 1_000, 100


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def _measure(work: Callable[[], object], count: int) -> tuple[list[float], int]:
    """The seconds for one call in each batch, and the growth of memory after a warm-up batch."""
    batch = count // BATCHES

    def run_batch() -> float:
        start = time.perf_counter()
        for _ in range(batch):
            work()
        return (time.perf_counter() - start) / batch

    run_batch()
    before = _resident_bytes()
    return [run_batch() for _ in range(BATCHES)], _resident_bytes() - before


def main() -> None:
    code = Path(sys.argv[1]).read_bytes()
    kernel = wavejit.load(code).kernel()
    x, y = np.ones(32, np.float32), np.zeros(32, np.float32)
    _, warm_up_growth = _measure(lambda: kernel(y, x, 1.0, block=32), LAUNCHES)
    seconds, launch_growth = _measure(lambda: kernel(y, x, 1.0, block=32), LAUNCHES)
    _, load_growth = _measure(lambda: kernel.device.load(code).kernel()(y, x, 1.0, block=32), LOADS)
    np.testing.assert_array_equal(y, (2 * LAUNCHES + LOADS) // BATCHES * (BATCHES + 1))
    report = {
        "launch_seconds": seconds,
        "warm_up_growth": warm_up_growth,
        "launches": LAUNCHES,
        "launch_growth": launch_growth,
        "loads": LOADS,
        "load_growth": load_growth,
    }
    json.dump(report, sys.stdout)


if __name__ == "__main__":
    main()
