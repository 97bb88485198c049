"""GEMM rates beside OpenBLAS SGEMM's: one thread each, warm, best of rounds."""

import ctypes
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import wavejit.triton

from bench.figure import Figure, Goal, Settings, Table
from examples.gemm.gemm import Gemm, Matrix, check
from examples.triton import kernels

ELEMENTS = {
    "gfx1100": ["f16", "bf16"],
    "gfx1201": ["f16", "fp8", "sparse f16", "sparse fp8", "Triton f16"],
    "gfx1250": ["f16", "fp8", "Triton f16"],
    "gfx90a": ["f16"],
    "gfx942": ["f16", "bf16", "i8", "Triton f16"],
    "gfx950": ["f16"],
}
GOALS = {"f16": 25, "fp8": 15, "Triton f16": 15}
REPEAT = 3
ROW_MAJOR, AS_IS, TRANSPOSED = 101, 111, 112  # From cblas.h.


class TritonGemm(Gemm):
    def __init__(self, target: str) -> None:
        self.dtype, self.sparse = np.dtype(np.float16), False
        self.kernel = wavejit.triton.Kernel(kernels.matmul, target)

    def __call__(
        self, rows: Matrix, columns: Matrix, c: Matrix | None = None, **options: Any
    ) -> tuple[Matrix, float]:
        size = len(rows)
        c, grid = np.empty((size, size), np.float32), (-(-size // 128),) * 2
        result = self.kernel[grid](
            rows, columns, c, size, size, size, TILE=128, DEPTH=32, **options
        )
        return c, result.run_seconds


def make_gemm(target: str, form: str) -> Gemm:
    return (
        TritonGemm(target) if "Triton" in form else Gemm(target, form.split()[-1], "sparse" in form)
    )


def _sgemm_seconds(blas: ctypes.CDLL, rows: Matrix, columns: Matrix, c: Matrix) -> float:
    size = len(c)
    a_b_c = [(matrix.ctypes.data_as(ctypes.c_void_p), size) for matrix in (rows, columns, c)]
    shape = ROW_MAJOR, AS_IS, TRANSPOSED, size, size, size
    start = time.perf_counter()
    blas.cblas_sgemm(*shape, ctypes.c_float(1), *a_b_c[0], *a_b_c[1], ctypes.c_float(0), *a_b_c[2])
    return time.perf_counter() - start


def _best_seconds(blas: ctypes.CDLL, gemm: Gemm, size: int, settings: Settings) -> list[float]:
    """Returns OpenBLAS's seconds, then wavejit's for each tier."""
    random = np.random.default_rng(0)
    rows, columns = (gemm.random_rows(random, size, size, is_a=is_a) for is_a in (True, False))
    singles = rows.astype(np.float32), columns.astype(np.float32), np.zeros((size, size), "f4")
    tiers = settings.tiers
    _sgemm_seconds(blas, *singles)
    check(singles[2], rows, columns)
    for tier in tiers:
        check(gemm(rows, columns, threads=1, tier=tier)[0], rows, columns)
    rounds = [
        [_sgemm_seconds(blas, *singles)]
        + [gemm(rows, columns, threads=1, tier=tier)[1] for tier in tiers]
        for _ in range(REPEAT * settings.rounds)
    ]
    return list(map(min, zip(*rounds, strict=True)))


def measure(settings: Settings) -> Iterator[Figure | Table]:
    blas = ctypes.CDLL("libopenblas.so.0")
    blas.openblas_set_num_threads(1)
    size = round(1024 * settings.scale ** (1 / 3))
    rows: list[list[str | float]] = []
    for target, elements in ELEMENTS.items():
        for element in elements:
            sgemm, *tiers = _best_seconds(blas, make_gemm(target, element), size, settings)
            shares = [100 * sgemm / seconds for seconds in tiers]
            rows.append([f"{target} {element}", sgemm * 1e3, *shares])
            for tier, share in zip(settings.tiers, shares, strict=True):
                if element in GOALS and tier != "1":
                    name = f"{target} tier {tier}: {element} GEMM's rate / OpenBLAS SGEMM's"
                    yield Figure(name, share, "%", Goal("at least", GOALS[element]))
    columns = ["kernel", "OpenBLAS ms", *(f"tier {tier} %" for tier in settings.tiers)]
    yield Table(f"Rate of a {size}^3 GEMM / OpenBLAS SGEMM's, one thread each", columns, rows)
