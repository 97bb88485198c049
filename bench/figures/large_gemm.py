"""A GEMM of 4096^3 against one of 1024^3: its rate, and the memory that the launch adds."""

import ctypes
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bench.figure import Figure, Goal, Settings
from bench.figures.against_openblas import make_gemm
from examples.gemm.gemm import Gemm, check

FORMS = [("gfx1201", "fp8"), ("gfx942", "Triton f16")]


def _mebibytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def _run(gemm: Gemm, size: int) -> tuple[float, float]:
    """Multiply-adds a second, and the peak's growth beyond C in MiB."""
    random = np.random.default_rng(0)
    rows, columns = (gemm.random_rows(random, size, size) for _ in range(2))
    ctypes.CDLL(None).malloc_trim(0)  # Freed memory that is still resident would hide growth.
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = _mebibytes("VmRSS")
    c, seconds = gemm(rows, columns, threads=1, tier=2, matrix="fast")
    growth = _mebibytes("VmHWM") - before - c.nbytes / 2**20
    check(c[::61], rows[::61], columns)
    return size**3 / seconds, growth


def measure(settings: Settings) -> Iterator[Figure]:
    size = settings.gemm_size
    for target, form in FORMS:
        gemm = make_gemm(target, form)
        large, growth = _run(gemm, 4 * size)
        small = float(np.median([_run(gemm, size)[0] for _ in range(3 * settings.rounds)]))
        name = f"{target} {form} at {4 * size}^3"
        yield Figure(
            f"{name}: rate / that at {size}^3", 100 * large / small, "%", Goal("at least", 80)
        )
        yield Figure(f"{name}: peak memory beyond the buffers", growth, "MiB", Goal("at most", 300))
