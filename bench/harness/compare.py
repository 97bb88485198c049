"""Compares a kernel's outputs with a reference."""

from collections.abc import Sequence

import numpy as np

from bench.harness.launch import Array


def differs(actual: Array, expected: Array) -> Array:
    """Marks elements whose bits differ. OpenCL leaves NaN payloads open, so NaNs are all equal."""
    bits = f"u{actual.itemsize}"
    wrong: Array = actual.view(bits) != expected.view(bits)
    if actual.dtype.kind == "f":
        wrong &= ~(np.isnan(actual) & np.isnan(expected))
    return wrong


def check_outputs(
    label: str, actual: Sequence[Array], expected: Sequence[Array], tolerance: float = 0
) -> None:
    """Raises AssertionError at a difference.

    Integers compare bitwise. So do floats, unless `tolerance` allows an error relative to each
    element's magnitude plus the buffer's mean magnitude: sums cancel, and targets fuse differently.
    """
    for index, (got, want) in enumerate(zip(actual, expected, strict=True)):
        want = np.ravel(want)
        if (got.dtype, got.shape) != (want.dtype, want.shape):
            raise AssertionError(
                f"{label}: output {index} is {got.size} {got.dtype}, not {want.size} {want.dtype}"
            )
        if tolerance and got.dtype.kind == "f":
            wrong = ~np.isclose(got, want, rtol=tolerance, atol=tolerance * np.abs(want).mean())
        else:
            wrong = differs(got, want)
        if wrong.any():
            first = ", ".join(f"[{i}] {got[i]} for {want[i]}" for i in np.flatnonzero(wrong)[:6])
            raise AssertionError(
                f"{label}: output {index} has {wrong.sum()} of {got.size} wrong: {first}"
            )
