"""Times a Triton kernel on wavejit, or on Triton's interpreter if TRITON_INTERPRET is set."""

import importlib
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import wavejit.triton

from bench.harness.compare import check_outputs
from bench.harness.launch import Array
from examples.triton import kernels, reference


@dataclass(frozen=True)
class _Work:
    title: str
    grid: tuple[int, ...]
    arguments: list[Any]
    output: Array
    expected: Array
    tolerance: float
    constants: dict[str, int] = field(default_factory=dict)


def _attention(scale: float) -> _Work:
    heads, length, width, tile = max(1, round(8 * scale)), 512, 64, 64
    q, k, v = np.random.default_rng(0).standard_normal((3, heads, length, width)).astype("f2")
    out, factor = np.zeros(q.shape, "f4"), width**-0.5
    return _Work(
        f"attention, {heads} x {length} x {width}",
        (length // tile, heads),
        [q, k, v, out, length, factor],
        out,
        reference.attention(q, k, v, factor),
        1e-2,  # The weights are rounded to f16.
        {"HEAD": width, "TILE": tile},
    )


def _softmax(scale: float) -> _Work:
    rows, width = round(1024 * scale), 1000
    x = np.random.default_rng(0).standard_normal((rows, width), np.float32)
    y, title = np.zeros_like(x), f"softmax, {rows} x {width}"
    return _Work(title, (rows,), [x, y, width], y, reference.softmax(x), 1e-5, {"WIDTH": 1024})


def _matmul(scale: float) -> _Work:
    size, tile = 1024, 128
    rows = tile * max(1, round(8 * scale))
    random = np.random.default_rng(0)
    a, b = (random.standard_normal((count, size)).astype("f2") for count in (rows, size))
    c = np.zeros((rows, size), "f4")
    return _Work(
        f"matmul, {rows} x {size} x {size}",
        (size // tile, rows // tile),
        [a, b, c, rows, size, size],
        c,
        a.astype("f4") @ b.astype("f4").T,
        1e-3,
        {"TILE": tile, "DEPTH": 32},
    )


WORKS = {"attention": _attention, "matmul": _matmul, "softmax": _softmax}


def _as_pointer(array: Array) -> Any:
    """What the interpreter makes of a PyTorch tensor, which it would otherwise need."""
    language, interpreter = map(
        importlib.import_module, ("triton.language", "triton.runtime.interpreter")
    )
    kind = language.pointer_type(getattr(language, array.dtype.name))
    return language.tensor(
        interpreter.TensorHandle(np.array([array.ctypes.data], "u8"), kind), kind
    )


def _launcher(function: Any, work: _Work, target: str) -> Callable[[], object]:
    if os.environ.get("TRITON_INTERPRET") == "1":
        values = [_as_pointer(a) if isinstance(a, np.ndarray) else a for a in work.arguments]
        return lambda: function[work.grid](*values, **work.constants)
    kernel = wavejit.triton.Kernel(function, target)
    return lambda: kernel[work.grid](*work.arguments, **work.constants, threads=1, matrix="fast")


def time_calls(
    name: str, target: str, scale: float, calls: int, starts_triton: bool
) -> tuple[str, list[float]]:
    """Returns the work's title and the wall time of each call, whose result is checked.

    Triton hashes its own files before it first looks in its cache. `starts_triton` does that first.
    """
    if starts_triton:
        importlib.import_module("triton.runtime.cache").triton_key()
    work = WORKS[name](scale)
    launch, expected = _launcher(getattr(kernels, name), work, target), work.expected.astype("f4")
    seconds = []
    for _ in range(calls):
        work.output.fill(0)
        start = time.perf_counter()
        launch()
        seconds.append(time.perf_counter() - start)
        check_outputs(work.title, [work.output.ravel()], [expected], work.tolerance)
    return work.title, seconds
