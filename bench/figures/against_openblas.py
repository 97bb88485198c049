"""GEMM rates beside OpenBLAS SGEMM's: one thread each, warm, best of rounds."""

from collections.abc import Iterator
from functools import partial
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
EXACT_GOALS = {"gfx1100 f16": 6, "gfx1201 f16": 10, "gfx942 f16": 10}
MODELLED = ("gfx1100", "gfx1201", "gfx90a", "gfx942")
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


def _best_seconds(gemm: Gemm, size: int, ways: list[tuple[str, str]], rounds: int) -> list[float]:
    """Returns OpenBLAS's seconds, then wavejit's for each tier and matrix rule."""
    random = np.random.default_rng(0)
    rows, columns = (gemm.random_rows(random, size, size, is_a=is_a) for is_a in (True, False))
    sgemm = Sgemm(rows, columns)
    runs = [partial(gemm, rows, columns, threads=1, tier=tier, matrix=rule) for tier, rule in ways]
    for run in runs:
        check(run()[0], rows, columns)
    seconds = [[sgemm.seconds()] + [run()[1] for run in runs] for _ in range(rounds)]
    return list(map(min, zip(*seconds, strict=True)))


def measure(settings: Settings) -> Iterator[Figure | Table]:
    size = settings.gemm_size
    rows: list[list[str | float]] = []
    fast = [(tier, "fast") for tier in settings.tiers]
    for target, elements in ELEMENTS.items():
        for element in elements:
            is_modelled = target in MODELLED and element != "i8"
            ways = [*fast, (settings.tiers[-1], "exact")] if is_modelled else fast
            gemm, label = make_gemm(target, element), f"{target} {element}"
            sgemm, *ours = _best_seconds(gemm, size, ways, REPEAT * settings.rounds)
            shares = [100 * sgemm / seconds for seconds in ours]
            rows.append([label, sgemm * 1e3, *shares, *([] if is_modelled else [""])])
            for (tier, rule), share in zip(ways, shares, strict=True):
                goal = GOALS.get(element) if rule == "fast" else EXACT_GOALS.get(label)
                if goal is not None and tier != "1":
                    kind = element if rule == "fast" else f"exact {element}"
                    name = f"{target} tier {tier}: {kind} GEMM's rate / OpenBLAS SGEMM's"
                    yield Figure(name, share, "%", Goal("at least", goal))
    columns = ["kernel", "OpenBLAS ms", *(f"tier {tier} %" for tier in settings.tiers), "exact %"]
    yield Table(f"Rate of a {size}^3 GEMM / OpenBLAS SGEMM's, one thread each", columns, rows)
