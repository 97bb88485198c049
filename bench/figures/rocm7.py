"""The HIP program of `fake_device`, on ROCm 7."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.figure import Figure, Settings, Table
from bench.hip_timings import SOURCE, TARGET, Timings
from clients.hip_programs import build
from clients.root import DATA, ROCM7, on_fake_gpu

NEEDS_CLIENTS = True


def measure(settings: Settings) -> Iterator[Figure | Table]:
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        program = build(SOURCE, TARGET, ROCM7, Path(folder))
        yield from Timings(
            "ROCm 7: ",
            lambda words, options: on_fake_gpu([program, *words], TARGET, options, root=ROCM7),
            settings,
        ).measure()
