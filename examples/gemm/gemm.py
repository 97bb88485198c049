"""Runs a tiled GEMM on a target's matrix instructions, and checks it against NumPy."""

import argparse
import sys
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
import numpy.typing as npt
import wavejit

Matrix = npt.NDArray[Any]

ELEMENTS: dict[str, Any] = {
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "fp8": ml_dtypes.float8_e4m3fn,
    "i8": np.int8,
}
FNUZ_TARGETS = ("gfx942", "gfx9-4-generic")
# As in gemm.cl.
BLOCK, TILE, SLICE_BYTES = 256, 128, 64


class Gemm:
    """An m by k A times a k by n B, which is given as its n columns."""

    def __init__(self, target: str, element: str) -> None:
        fnuz = element == "fp8" and target in FNUZ_TARGETS
        self.dtype = np.dtype(ml_dtypes.float8_e4m3fnuz if fnuz else ELEMENTS[element])
        self.sum_dtype = np.dtype(np.int32 if element == "i8" else np.float32)
        source = Path(__file__).with_suffix(".cl")
        self.module = wavejit.Device(target).load(source, options=[f"-D{element.upper()}"])

    def random_rows(self, random: np.random.Generator, count: int, k: int) -> Matrix:
        if self.dtype.kind == "i":
            return random.integers(-128, 128, (count, k), np.int8)
        return random.standard_normal((count, k), np.float32).astype(self.dtype)

    def __call__(self, rows: Matrix, columns: Matrix, **options: Any) -> tuple[Matrix, float]:
        """Returns C and the kernel's seconds. `options` go to the launch."""
        (m, k), n = rows.shape, len(columns)
        depth = SLICE_BYTES // self.dtype.itemsize
        if {rows.dtype, columns.dtype} != {self.dtype} or columns.shape[1] != k:
            raise ValueError(f"A and B must be {self.dtype}, with the same k")
        if 0 in (m, n, k) or m % TILE or n % TILE or k % depth:
            raise ValueError(f"m and n must be positive multiples of {TILE}, and k of {depth}")
        c = np.empty((m, n), self.sum_dtype)
        arguments = rows.view(np.uint8), columns.view(np.uint8), c, k, k, k, n
        groups = n // TILE, m // TILE
        result = self.module["gemm"](*arguments, groups=groups, block=BLOCK, **options)
        return c, result.run_seconds


def check(c: Matrix, rows: Matrix, columns: Matrix) -> None:
    """Integers must be exact. Floats may have the error of k roundings in f32."""
    a, b = rows.astype(np.float64), columns.astype(np.float64).T
    bound = 0 if c.dtype.kind == "i" else len(b) * 2.0**-24 * (abs(a) @ abs(b))
    wrong = ~(abs(c - a @ b) <= bound)
    if wrong.any():
        raise AssertionError(f"gemm: {wrong.sum()} of {c.size} elements differ from NumPy's")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", default="gfx1201", choices=wavejit.targets(), metavar="TARGET")
    parser.add_argument("--element", default="f16", choices=ELEMENTS)
    parser.add_argument("--size", type=int, default=1024, help="m, n and k (default: 1024)")
    arguments = parser.parse_args()
    gemm = Gemm(arguments.target, arguments.element)
    random = np.random.default_rng(0)
    rows, columns = (gemm.random_rows(random, arguments.size, arguments.size) for _ in range(2))
    c, seconds = gemm(rows, columns)
    check(c, rows, columns)
    print(f"C matches NumPy's; the kernel took {seconds * 1e3:.1f} ms")


if __name__ == "__main__":
    try:
        main()
    except (ValueError, wavejit.Error) as error:
        sys.exit(f"gemm: {error}")
