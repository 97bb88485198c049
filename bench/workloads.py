"""The inputs and launch shape of each kernel in bench/kernels.

At scale 1 PoCL takes about 1 to 30 ms on one thread. The work is about proportional to the scale.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from bench.harness.launch import Argument, Array, In, InOut, Launch, Local, Out

KERNELS = Path(__file__).parent / "kernels"
# Float outputs may differ from PoCL's by this much, relatively; see check_outputs.
TOLERANCE = 2e-5

Shape = tuple[tuple[int, ...], tuple[int, ...], list[Argument]]  # grid, block, arguments
WORKLOADS: dict[str, Callable[[float], Shape]] = {}
HARD_WORKLOADS: dict[str, Callable[[float], Shape]] = {}  # See figures/hard_shapes.py.
BORROWED_KERNELS = {"bands": "spmv"}  # These workloads run another's kernel on other inputs.


def make_launch(name: str, scale: float = 1) -> Launch:
    grid, block, arguments = (WORKLOADS | HARD_WORKLOADS)[name](scale)
    groups = tuple(g // b for g, b in zip(grid, block, strict=True))
    kernel = BORROWED_KERNELS.get(name, name)
    return Launch((KERNELS / f"{kernel}.cl").read_text(), kernel, groups, block, arguments)


def _workload(shape: Callable[[float], Shape]) -> Callable[[float], Shape]:
    WORKLOADS[shape.__name__.lstrip("_")] = shape
    return shape


def _hard_workload(shape: Callable[[float], Shape]) -> Callable[[float], Shape]:
    HARD_WORKLOADS[shape.__name__.lstrip("_")] = shape
    return shape


def _size(wanted: float, multiple: int = 256) -> int:
    return max(1, round(wanted / multiple)) * multiple


def _floats(count: int, seed: int = 0) -> Array:
    return np.random.default_rng(seed).random(count, np.float32)


def _integers(count: int, limit: int, seed: int = 0) -> Array:
    return np.random.default_rng(seed).integers(0, limit, count, np.uint32)


def _bytes(count: int) -> Array:
    return _integers(count, 256).astype("u1")


def _power_law_graph(vertices: int) -> tuple[In, In]:
    """Each vertex's first edge, and each edge's other end."""
    degrees = np.minimum(8 * np.random.default_rng(0).pareto(1.5, vertices), 2000).astype(np.uint32)
    starts = np.concatenate([[0], np.cumsum(degrees)]).astype(np.uint32)
    return In(starts), In(_integers(int(starts[-1]), vertices, 1))


@_workload
def _saxpy(scale: float) -> Shape:
    n = _size(2**23 * scale)
    return (n,), (256,), [In(_floats(n)), InOut(_floats(n, 1)), np.float32(1.5), np.uint32(n)]


@_workload
def _gemm(scale: float) -> Shape:
    n = _size(288 * scale ** (1 / 3), 16)
    a, b = In(_floats(n * n)), In(_floats(n * n, 1))
    return (n, n), (16, 16), [a, b, Out("f4", n * n), np.int32(n)]


@_workload
def _reduce(scale: float) -> Shape:
    items = _size(2**19 * scale)
    n = items * 8
    return (items,), (256,), [In(_floats(n)), Out("f4", items // 256), Local(1024), np.uint32(n)]


@_workload
def _softmax(scale: float) -> Shape:
    rows, columns = _size(1024 * scale, 1), 1000
    logits = In(_floats(rows * columns) * 8)
    return (rows * 128,), (128,), [logits, Out("f4", rows * columns), np.int32(columns)]


@_workload
def _mandelbrot(scale: float) -> Shape:
    n = _size(320 * scale**0.5, 16)
    return (n, n), (16, 16), [Out("u4", n * n), np.float32(2.5 / n), np.uint32(200)]


@_workload
def _collatz(scale: float) -> Shape:
    n = _size(2**16 * scale)
    return (n,), (256,), [Out("u4", n)]


@_workload
def _hash(scale: float) -> Shape:
    n = _size(2**17 * scale)
    return (n,), (256,), [Out("u4", n), np.uint32(1), np.uint32(64)]


@_workload
def _nbody(scale: float) -> Shape:
    n = _size(2048 * scale**0.5, 64)
    return (n,), (64,), [In(_floats(4 * n)), Out("f4", 4 * n), np.int32(n)]


@_workload
def _spmv(scale: float) -> Shape:
    rows = _size(2**18 * scale)
    starts = np.concatenate([[0], np.cumsum(_integers(rows, 32))]).astype(np.uint32)
    count = int(starts[-1])
    matrix = In(starts), In(_integers(count, rows, 1)), In(_floats(count))
    return (rows,), (256,), [*matrix, In(_floats(rows, 1)), Out("f4", rows)]


@_workload
def _stencil(scale: float) -> Shape:
    n = _size(192 * scale ** (1 / 3), 32)
    return (n, n, n), (32, 4, 2), [In(_floats(n**3)), Out("f4", n**3), np.int32(n)]


@_workload
def _histogram(scale: float) -> Shape:
    items = _size(2**16 * scale)
    n = items * 32
    return (items,), (256,), [In(_bytes(n)), Out("u4", 256), np.uint32(n)]


@_workload
def _transpose(scale: float) -> Shape:
    n = _size(2400 * scale**0.5, 16)
    return (n, n), (16, 16), [In(_integers(n * n, 2**32)), Out("u4", n * n), np.int32(n)]


@_workload
def _scan(scale: float) -> Shape:
    n = _size(2**20 * scale)
    return (n,), (256,), [In(_integers(n, 1000)), Out("u4", n)]


@_workload
def _convolve(scale: float) -> Shape:
    n = _size(768 * scale**0.5, 16)
    image, weights = In(_floats(n * n)), In(_floats(25, 1))
    return (n, n), (16, 16), [image, weights, Out("f4", n * n), np.int32(n)]


@_workload
def _kepler(scale: float) -> Shape:
    n = _size(2**13 * scale)
    radius = In(_floats(n).astype("f8") + 1)
    return (n,), (256,), [radius, Out("f8", 2 * n), np.float64(0.01), np.int32(100)]


@_workload
def _search(scale: float) -> Shape:
    n, entries = _size(2**18 * scale), 50_000
    table, keys = In(np.sort(_integers(entries, 2**32))), In(_integers(n, 2**32, 1))
    return (n,), (256,), [table, keys, Out("u4", n), np.uint32(entries)]


@_workload
def _gray(scale: float) -> Shape:
    n = _size(2**22 * scale)
    return (n,), (256,), [In(_bytes(3 * n)), Out("u1", n)]


@_workload
def _sobel(scale: float) -> Shape:
    n = _size(2000 * scale**0.5, 16)
    return (n, n), (16, 16), [In(_bytes(n * n)), Out("u1", n * n), np.int32(n)]


@_workload
def _palette(scale: float) -> Shape:
    n = _size(2**23 * scale)
    return (n,), (256,), [In(_bytes(n)), In(_integers(256, 2**32, 1)), Out("u4", n)]


@_workload
def _particles(scale: float) -> Shape:
    n = _size(2**21 * scale)
    return (n,), (256,), [InOut(_floats(6 * n)), np.float32(0.01)]


@_workload
def _bias(scale: float) -> Shape:
    n = _size(2880 * scale**0.5, 64)
    inputs = In(_floats(n * n)), In(_floats(n, 1) - 1)
    return (n, n), (64, 4), [*inputs, Out("f4", n * n), np.uint32(n)]


@_workload
def _matvec(scale: float) -> Shape:
    n = _size(2560 * scale**0.5, 64)
    return (n,), (64,), [In(_floats(n * n)), In(_floats(n, 1)), Out("f4", n), np.int32(n)]


@_workload
def _pagerank(scale: float) -> Shape:
    pages = _size(2**18 * scale)
    return (pages,), (256,), [*_power_law_graph(pages), In(_floats(pages)), Out("f4", pages)]


@_workload
def _prefix(scale: float) -> Shape:
    rows, n = _size(2**16 * scale), 100
    return (rows,), (256,), [In(_integers(rows * n, 100)), Out("u4", rows * n), np.int32(n)]


@_workload
def _layernorm(scale: float) -> Shape:
    rows, n = _size(2**14 * scale), 200
    inputs = In(_floats(rows * n)), In(_floats(n, 1))
    return (rows,), (256,), [*inputs, Out("f4", rows * n), np.int32(n)]


@_workload
def _centroid(scale: float) -> Shape:
    rows, n = _size(2**15 * scale), 50
    return (rows,), (256,), [In(_floats(4 * rows * n)), Out("f4", 4 * rows), np.int32(n)]


@_workload
def _coarse(scale: float) -> Shape:
    items = _size(2**19 * scale)
    return (items,), (256,), [In(_floats(8 * items)), Out("f4", 8 * items)]


@_workload
def _threshold(scale: float) -> Shape:
    n = _size(2**22 * scale)
    return (n,), (256,), [In(_floats(n)), Out("f4", n), np.float32(0.5)]


@_workload
def _columns(scale: float) -> Shape:
    n = _size(2000 * scale**0.5, 16)
    return (n, n), (16, 16), [In(_floats(n * n)), Out("f4", n * n), np.int32(n)]


@_workload
def _quotient(scale: float) -> Shape:
    n = _size(2**22 * scale)
    return (n,), (256,), [In(_floats(n)), Out("f4", n)]


@_workload
def _leader(scale: float) -> Shape:
    n = _size(2**22 * scale)
    return (n,), (256,), [In(_floats(n)), Out("f4", n // 256)]


@_workload
def _butterfly(scale: float) -> Shape:
    n = _size(2**20 * scale)
    return (n,), (256,), [In(_floats(4 * n)), Out("f4", 4 * n), np.uint32(4), np.uint32(n)]


@_workload
def _mirror(scale: float) -> Shape:
    n = _size(2**22 * scale)
    return (n,), (256,), [In(_floats(n)), Out("f4", n)]


@_workload
def _tally(scale: float) -> Shape:
    n = _size(2**22 * scale)
    return (n,), (256,), [In(_integers(n, 10_000)), Out("u4", 1), np.uint32(100)]


@_workload
def _border(scale: float) -> Shape:
    n = _size(2000 * scale**0.5, 8)
    image = In(_floats((n - 4) ** 2))
    return (n, n), (8, 8), [image, Out("f4", n * n), np.int32(n - 4), np.int32(2)]


@_workload
def _rectify(scale: float) -> Shape:
    n = _size(2**22 * scale, 100)
    return (n,), (100,), [In(_floats(n)), Out("f4", n)]


@_workload
def _tint(scale: float) -> Shape:
    n = _size(2**22 * scale)
    return (n,), (256,), [In(_bytes(n)), Out("u1", 3 * n)]


@_workload
def _roots(scale: float) -> Shape:
    n = _size(2**21 * scale)
    return (n,), (256,), [In(_floats(n).astype("f8")), Out("f8", n)]


@_workload
def _single(scale: float) -> Shape:
    n = _size(2**21 * scale)
    return (n,), (1,), [In(_floats(n)), Out("f4", n)]


@_workload
def _blend(scale: float) -> Shape:
    n = _size(2000 * scale**0.5, 10)
    images = In(_floats(n * n)), In(_floats(n * n, 1))
    return (n, n), (10, 10), [*images, Out("f4", n * n), np.uint32(n)]


@_workload
def _match(scale: float) -> Shape:
    n = _size(2**21 * scale)
    text = _bytes(n + 4) % 16
    return (n,), (256,), [In(text), In(text[:4]), Out("u4", n), np.uint32(4)]


@_workload
def _strider(scale: float) -> Shape:
    n = _size(2**21 * scale)
    count = 3 * n // 2
    return (n,), (256,), [In(_floats(count)), Out("f4", count), np.uint32(count)]


@_workload
def _taps(scale: float) -> Shape:
    n = _size(2**21 * scale)
    return (n,), (256,), [In(_floats(n + 3)), In(_floats(3, 1)), Out("f4", n), np.uint32(3)]


@_workload
def _channels(scale: float) -> Shape:
    n = _size(2**21 * scale)
    return (n,), (256,), [In(_bytes(3 * n)), Out("u1", 3 * n), np.uint32(3)]


@_workload
def _fill(scale: float) -> Shape:
    n = _size(2**18 * scale)
    starts, _ = _power_law_graph(n)
    return (n,), (256,), [starts, In(_integers(n, 100)), Out("u4", int(starts.data[-1]))]


@_workload
def _buckets(scale: float) -> Shape:
    n = _size(2**16 * scale)
    return (n,), (256,), [In(_bytes(32 * n)), Out("u4", n)]


@_workload
def _swap(scale: float) -> Shape:
    n = _size(2**22 * scale)
    return (n,), (256,), [In(_bytes(3 * n)), Out("u1", 3 * n)]


@_workload
def _pitch(scale: float) -> Shape:
    n = _size(2048 * scale**0.5, 64)
    return (n, n), (64, 4), [In(_floats(n * n)), Out("f4", n * n), np.int64(n), np.int64(1)]


@_workload
def _box(scale: float) -> Shape:
    n = _size(1024 * scale**0.5, 16)
    size = (n + 8) ** 2
    return (n, n), (16, 16), [In(_bytes(size)), Out("u1", size), np.uint32(n + 8)]


@_workload
def _checked(scale: float) -> Shape:
    n = _size(2**22 * scale)
    return (n,), (256,), [In(_floats(n)), Out("f4", n), Out("u4", 1)]


@_hard_workload
def _frontier(scale: float) -> Shape:
    n = _size(2**19 * scale)
    levels = In(_integers(n, 8, 2))
    return (n,), (256,), [*_power_law_graph(n), levels, Out("u4", n), np.uint32(1), np.uint32(7)]


@_hard_workload
def _primes(scale: float) -> Shape:
    n = _size(2**17 * scale ** (2 / 3))
    return (n,), (256,), [Out("u4", n)]


@_hard_workload
def _shares(scale: float) -> Shape:
    n = _size(2**17 * scale)
    return (n,), (256,), [*_power_law_graph(n), In(_floats(n)), In(_floats(n, 1) + 1), Out("f4", n)]


@_hard_workload
def _bands(scale: float) -> Shape:
    """Rows that are short and alike, so that the host predicts them."""
    rows, n = _size(2**18 * scale), 9
    columns = (np.arange(rows)[:, None] + 100 * np.arange(n)).astype("u4").ravel()
    matrix = In(n * np.arange(rows + 1, dtype="u4")), In(columns), In(_floats(rows * n))
    return (rows,), (256,), [*matrix, In(_floats(rows + 100 * n, 1)), Out("f4", rows)]
