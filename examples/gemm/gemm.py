"""Runs a batched GEMM on a target's matrix instructions, and checks it against NumPy."""

import argparse
import sys
from pathlib import Path
from typing import Any, NamedTuple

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
BLOCK, TILE = 256, 128


class Layout(NamedTuple):
    """A batch of matrices in memory. The distances between rows and matrices count elements."""

    memory: Matrix
    leading: int
    stride: int

    @staticmethod
    def of(batch: Matrix) -> "Layout":
        stride, leading, step = (distance // batch.itemsize for distance in batch.strides)
        if (step != 1 and batch.shape[2] > 1) or min(stride, leading) < 0:
            raise ValueError("each row must be contiguous, and no stride negative")
        count = int(np.dot(np.subtract(batch.shape, 1), (stride, leading, 1))) + 1
        memory = np.lib.stride_tricks.as_strided(
            batch.view(f"u{batch.itemsize}"), (count,), (batch.itemsize,)
        )
        return Layout(memory.view(np.uint8), leading, stride)


def compress(rows: Matrix) -> tuple[Matrix, Matrix]:
    """Two of each four elements, and their places as two bits each."""
    if rows.shape[-1] % 8:
        raise ValueError("a sparse k must be a multiple of 8")
    fours = rows.reshape(*rows.shape[:-1], -1, 4)
    if ((fours != 0).sum(-1) > 2).any():
        raise ValueError("a sparse A must have two zeros in each four elements of a row")
    places = np.sort(np.argsort(fours == 0, kind="stable")[..., :2])
    kept = places.reshape(*rows.shape[:-1], -1, 4) @ (1, 4, 16, 64)
    return np.take_along_axis(fours, places, -1).reshape(*rows.shape[:-1], -1), kept.astype(
        np.uint8
    )


def has_instruction(target: str, element: str, sparse: bool) -> bool:
    if sparse:
        return target.startswith(("gfx120", "gfx12-")) and element != "i8"
    return element != "fp8" or not target.startswith(("gfx11", "gfx90a"))


class Gemm:
    """An m by k A times a k by n B, which is given as its n columns. Both may be batches."""

    def __init__(self, target: str, element: str, sparse: bool = False) -> None:
        if not has_instruction(target, element, sparse):
            raise ValueError(
                f"{target} has no matrix instruction for {'sparse ' * sparse}{element} here"
            )
        fnuz = element == "fp8" and target in FNUZ_TARGETS
        self.dtype = np.dtype(ml_dtypes.float8_e4m3fnuz if fnuz else ELEMENTS[element])
        self.sum_dtype = np.dtype(np.int32 if element == "i8" else np.float32)
        self.sparse = sparse
        options = [f"-D{element.upper()}", *["-DSPARSE"] * sparse]
        self.module = wavejit.Device(target).load(
            Path(__file__).with_suffix(".cl"), options=options
        )

    def random_rows(self, random: np.random.Generator, *shape: int, is_a: bool = False) -> Matrix:
        if self.dtype.kind == "i":
            return random.integers(-128, 128, shape, np.int8)
        rows = random.standard_normal(shape, np.float32)
        if is_a and self.sparse:
            fours = rows.reshape(-1, 4)
            fours *= random.permuted(np.broadcast_to([0, 0, 1, 1], fours.shape), axis=1)
        return rows.astype(self.dtype)

    def launch(
        self,
        shape: tuple[int, int, int, int],
        a: Layout,
        b: Layout,
        c: Layout,
        kept: Matrix | None = None,
        splits: int = 1,
        **options: Any,
    ) -> float:
        """`shape` is the batches, m, n and k. Returns the kernels' seconds."""
        batches, m, n, k = shape
        out = c if splits == 1 else Layout.of(np.empty((batches * splits, m, n), self.sum_dtype))
        buffers = a.memory, b.memory, out.memory, wavejit.Address(0) if kept is None else kept
        numbers = m, n, k, a.leading, b.leading, out.leading, a.stride, b.stride, out.stride, splits
        groups = -(-n // TILE), -(-m // TILE), batches * splits
        seconds = self.module["gemm"](
            *buffers, *numbers, groups=groups, block=BLOCK, **options
        ).run_seconds
        if splits == 1:
            return seconds
        arguments = out.memory, c.memory, m, n, c.leading, c.stride, splits
        add = self.module["add_splits"]
        return (
            seconds
            + add(
                *arguments, groups=(-(-n // BLOCK), m, batches), block=BLOCK, **options
            ).run_seconds
        )

    def __call__(
        self, rows: Matrix, columns: Matrix, c: Matrix | None = None, **options: Any
    ) -> tuple[Matrix, float]:
        """Returns C and the kernels' seconds. The arrays may be slices of padded ones."""
        *batch, m, k = rows.shape
        n = columns.shape[-2]
        c = np.empty((*batch, m, n), self.sum_dtype) if c is None else c
        if (rows.dtype, columns.dtype, c.dtype) != (self.dtype, self.dtype, self.sum_dtype):
            raise ValueError(f"A and B must be {self.dtype}, and C {self.sum_dtype}")
        if (
            (columns.shape, c.shape) != ((*batch, n, k), (*batch, m, n))
            or 0 in (*c.shape, k)
            or len(batch) > 1
        ):
            raise ValueError(f"the shapes {rows.shape}, {columns.shape} and {c.shape} do not fit")
        rows, kept = compress(rows) if self.sparse else (rows, None)
        a, b, out = (Layout.of(each if batch else each[None]) for each in (rows, columns, c))
        return c, self.launch((batch[0] if batch else 1, m, n, k), a, b, out, kept, **options)


def check(c: Matrix, rows: Matrix, columns: Matrix) -> None:
    """Integers must be exact. Floats may have the error of k roundings in f32."""
    a, b = rows.astype(np.float64), columns.astype(np.float64).swapaxes(-1, -2)
    bound = 0 if c.dtype.kind == "i" else a.shape[-1] * 2.0**-24 * (abs(a) @ abs(b))
    wrong = ~(abs(c - a @ b) <= bound)
    if wrong.any():
        raise AssertionError(f"gemm: {wrong.sum()} of {c.size} elements differ from NumPy's")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", default="gfx1201", choices=wavejit.targets(), metavar="TARGET")
    parser.add_argument("--element", default="f16", choices=ELEMENTS)
    parser.add_argument("--size", type=int, default=1024, help="m, n and k (default: 1024)")
    parser.add_argument("--sparse", action="store_true", help="A has 2:4 sparsity")
    parser.add_argument("--splits", type=int, default=1, help="of k (default: 1)")
    arguments = parser.parse_args()
    gemm = Gemm(arguments.target, arguments.element, arguments.sparse)
    random = np.random.default_rng(0)
    rows, columns = (
        gemm.random_rows(random, arguments.size, arguments.size, is_a=is_a)
        for is_a in (True, False)
    )
    c, seconds = gemm(rows, columns, splits=arguments.splits)
    check(c, rows, columns)
    print(f"C matches NumPy's; the kernel took {seconds * 1e3:.1f} ms")


if __name__ == "__main__":
    try:
        main()
    except (ValueError, wavejit.Error) as error:
        sys.exit(f"gemm: {error}")
