"""What the checks cost under `exec`, for rocBLAS and llama.cpp on two cores."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.figure import Figure, Goal, Settings, Table
from bench.harness.paths import WAVEJIT
from bench.harness.process import on_cores
from clients import blas_bench, llama
from clients.root import DATA, on_fake_gpu

NEEDS_CLIENTS = True
_FOUND = 3  # Findings do not spoil a timing.


def _seconds(program: str, wavejit: Path, checks: str, cache: str) -> float:
    """Those of one GEMM or of the decoding, as the program itself reports."""
    command: list[object] = llama.command("ROCm0", "Count 1, 2, 3,", 4, warm_up=False)
    if program != "llama.cpp":
        command = [blas_bench.ROCBLAS, "-f", "gemm", "-r", "f32_r", "-m", 768, "-n", 768, "-k", 768]
        # Tier 2 needs some calls to compile in, and the race check never uses it.
        command += ["--cold_iters", 1 if "race" in checks else 100, "--iters", 3, "-v", 1]
    options = ["--check", checks] if checks else []
    words = on_fake_gpu(command, "gfx1100", options, {"WAVEJIT_CACHE_DIR": cache}, wavejit=wavejit)
    done = subprocess.run(
        list(map(str, on_cores(2, words))), capture_output=True, text=True, check=False
    )
    output = done.stdout + done.stderr
    if done.returncode in (0, _FOUND):
        if program != "llama.cpp":
            results = blas_bench.read_results(output)
            if not blas_bench.what_is_wrong(results, "f32"):
                return results[0].seconds
        elif (completion := llama.read(output)) is not None and "4" in completion.text:
            return completion.decode_seconds
    raise RuntimeError(f"{output}{program} failed under {wavejit} with checks '{checks}'")


def measure(settings: Settings) -> Iterator[Figure | Table]:
    rows: list[list[str | float]] = []
    for program in ("rocBLAS SGEMM", "llama.cpp"):
        runs = {checks or "none": (WAVEJIT, checks) for checks in ("", "memory", "race,wait")}
        # rocblas-bench does not start under the first release.
        if settings.baseline is not None and program == "llama.cpp":
            runs["baseline"] = (settings.baseline, "race,wait")
        with tempfile.TemporaryDirectory(dir=DATA) as cache:
            # The first round fills the code cache.
            rounds = [
                {label: _seconds(program, *how, cache) for label, how in runs.items()}
                for _ in range(1 + settings.rounds)
            ]
        best = {label: min(times[label] for times in rounds[1:]) for label in runs}
        rows += [[program, label, seconds * 1e3] for label, seconds in best.items()]
        for a, b, bound in [("memory", "none", 1.5), ("race,wait", "baseline", 0.5)]:
            if b in best:
                yield Figure(
                    f"{program}: {a} / {b}", best[a] / best[b], "x", Goal("at most", bound)
                )
    yield Table("Time with checks", ["program", "checks", "ms"], rows)
