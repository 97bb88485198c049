"""GEMM rates beside OpenBLAS SGEMM's: one thread each, warm, best of rounds."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import wavejit.triton

from bench.figure import Figure, Goal, Settings, Table
from bench.harness.openblas import Sgemm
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
GOALS = {"f16": 45, "fp8": 15, "Triton f16": 15}
REPEAT = 3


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


def _best_seconds(gemm: Gemm, size: int, settings: Settings) -> list[float]:
    """Returns OpenBLAS's seconds, then wavejit's for each tier."""
    random = np.random.default_rng(0)
    rows, columns = (gemm.random_rows(random, size, size, is_a=is_a) for is_a in (True, False))
    sgemm, tiers = Sgemm(rows, columns), settings.tiers
    for tier in tiers:
        check(gemm(rows, columns, threads=1, tier=tier)[0], rows, columns)
    rounds = [
        [sgemm.seconds()] + [gemm(rows, columns, threads=1, tier=tier)[1] for tier in tiers]
        for _ in range(REPEAT * settings.rounds)
    ]
    return list(map(min, zip(*rounds, strict=True)))


def measure(settings: Settings) -> Iterator[Figure | Table]:
    size = settings.gemm_size
    rows: list[list[str | float]] = []
    for target, elements in ELEMENTS.items():
        for element in elements:
            sgemm, *tiers = _best_seconds(make_gemm(target, element), size, settings)
            shares = [100 * sgemm / seconds for seconds in tiers]
            rows.append([f"{target} {element}", sgemm * 1e3, *shares])
            for tier, share in zip(settings.tiers, shares, strict=True):
                if element in GOALS and tier != "1":
                    name = f"{target} tier {tier}: {element} GEMM's rate / OpenBLAS SGEMM's"
                    yield Figure(name, share, "%", Goal("at least", GOALS[element]))
    columns = ["kernel", "OpenBLAS ms", *(f"tier {tier} %" for tier in settings.tiers)]
    yield Table(f"Rate of a {size}^3 GEMM / OpenBLAS SGEMM's, one thread each", columns, rows)
