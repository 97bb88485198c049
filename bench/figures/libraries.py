"""rocBLAS's and hipBLASLt's GEMMs beside OpenBLAS SGEMM, on one thread each."""

import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bench.figure import Figure, Goal, Settings, Table
from bench.harness.openblas import Sgemm
from bench.harness.process import output_of
from clients import blas_bench
from clients.root import DATA, on_fake_gpu

NEEDS_CLIENTS = True
_HALVES = "--a_type f16_r --b_type f16_r --c_type f16_r --d_type f16_r --compute_type f32_r"
# Each has its command, the type of its result and its targets.
GEMMS = {
    "rocBLAS SGEMM": (f"{blas_bench.ROCBLAS} -v 1 -f gemm -r f32_r", "f32", "gfx1100 gfx90a"),
    "rocBLAS f16": (f"{blas_bench.ROCBLAS} -v 1 -f gemm_ex {_HALVES}", "f16", "gfx1100 gfx90a"),
    "hipBLASLt f16": (f"{blas_bench.HIPBLASLT} -v {_HALVES}", "f16", "gfx1100 gfx1201 gfx90a"),
}
GOALS = {"rocBLAS SGEMM, gfx1100": 30, "rocBLAS SGEMM, gfx90a": 30, "rocBLAS f16, gfx90a": 40}


def _run(
    command: list[object], result_type: str, target: str, cache: str
) -> tuple[float, float, float]:
    """Returns the seconds of one GEMM, of the whole process, and of its compiling."""
    report = Path(cache) / "report.json"
    options = ["--threads", 1, "--matrix", "fast", "--json", report]
    start = time.perf_counter()
    output = output_of(on_fake_gpu(command, target, options, {"WAVEJIT_CACHE_DIR": cache}))
    seconds = time.perf_counter() - start
    results = blas_bench.read_results(output)
    if wrong := blas_bench.what_is_wrong(results, result_type):
        raise AssertionError(f"{output}{command[0]} on {target}: {wrong}")
    return results[0].seconds, seconds, json.loads(report.read_text())["compile_seconds"]


def measure(settings: Settings) -> Iterator[Figure | Table]:
    size = settings.gemm_size
    sgemm = Sgemm(*np.random.default_rng(0).random((2, size, size), np.float32))
    shape = ["-m", size, "-n", size, "-k", size, "--cold_iters", 1, "--iters", settings.rounds]
    rows: list[list[str | float]] = []
    for name, (words, result_type, targets) in GEMMS.items():
        for target in targets.split():
            with tempfile.TemporaryDirectory(dir=DATA) as cache:
                # The first process may end before all is compiled.
                (_, cold, compiling), _, (seconds, warm, _) = (
                    _run([*words.split(), *shape], result_type, target, cache) for _ in range(3)
                )
            peer = min(sgemm.seconds() for _ in range(3 * settings.rounds))
            rates = [2 * size**3 / each / 1e9 for each in (seconds, peer)]
            label = f"{name}, {target}"
            rows.append([label, *rates, cold, warm, compiling])
            goal = Goal("at least", GOALS[label]) if label in GOALS else None
            yield Figure(f"{label}: rate / OpenBLAS SGEMM's", 100 * peer / seconds, "%", goal)
    columns = [
        "GEMM",
        "GFLOP/s",
        "OpenBLAS GFLOP/s",
        "cold process s",
        "warm process s",
        "compiling s",
    ]
    yield Table(f"Libraries' GEMMs of {size}^3, one thread each", columns, rows)
