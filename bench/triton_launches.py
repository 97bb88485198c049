# mypy: ignore-errors
# Triton reads these annotations itself, and PyTorch is only in the Python that runs this.
"""Prints the microseconds of a warm launch of one wave. Run it under python -m wavejit.triton."""

import timeit

import torch
import triton
import triton.language as tl


@triton.jit
def add(x, y, out, count, BLOCK: tl.constexpr):
    places = tl.arange(0, BLOCK)
    inside = places < count
    tl.store(out + places, tl.load(x + places, inside) + tl.load(y + places, inside), inside)


x, y, out = (torch.ones(30, device="cuda") for _ in range(3))
seconds = timeit.repeat(lambda: add[(1,)](x, y, out, 30, 32, num_warps=1), number=1000)
assert out.tolist() == [2] * 30
print(min(seconds) * 1000)
