# mypy: ignore-errors
# Triton reads these annotations itself, and they mean nothing to a type checker.
"""Four common kernels. Each row of their arrays is contiguous."""

import triton
import triton.language as tl


@triton.jit
def matmul(a, b, c, m, n, k, TILE: tl.constexpr, DEPTH: tl.constexpr):
    """C = A B, where `b` holds the columns of B."""
    rows = tl.program_id(1) * TILE + tl.arange(0, TILE)[:, None]
    columns = tl.program_id(0) * TILE + tl.arange(0, TILE)[None, :]
    steps = tl.arange(0, DEPTH)
    sums = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, k, DEPTH):
        across, down = start + steps[None, :], start + steps[:, None]
        left = tl.load(a + rows * k + across, (rows < m) & (across < k), 0.0)
        right = tl.load(b + columns * k + down, (columns < n) & (down < k), 0.0)
        sums = tl.dot(left, right, sums)
    tl.store(c + rows * n + columns, sums, (rows < m) & (columns < n))


@triton.jit
def softmax(x, y, n, WIDTH: tl.constexpr):
    columns = tl.arange(0, WIDTH)
    places = tl.program_id(0) * n + columns
    row = tl.load(x + places, columns < n, -float("inf"))
    weights = tl.exp(row - tl.max(row))
    tl.store(y + places, weights / tl.sum(weights), columns < n)


@triton.jit
def layer_norm(x, gain, bias, y, n, epsilon, WIDTH: tl.constexpr):
    columns = tl.arange(0, WIDTH)
    inside, places = columns < n, tl.program_id(0) * n + columns
    row = tl.load(x + places, inside, 0.0).to(tl.float32)
    centred = tl.where(inside, row - tl.sum(row) / n, 0.0)
    scaled = centred * tl.rsqrt(tl.sum(centred * centred) / n + epsilon)
    tl.store(
        y + places,
        scaled * tl.load(gain + columns, inside) + tl.load(bias + columns, inside),
        inside,
    )


@triton.jit
def attention(q, k, v, out, length, scale, HEAD: tl.constexpr, TILE: tl.constexpr):
    """Causal flash attention, with a running maximum and sum for each query."""
    head = tl.program_id(1) * length * HEAD + tl.arange(0, HEAD)[None, :]
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    queries = tl.load(q + head + rows * HEAD, rows < length, 0.0)
    peak = tl.full((TILE, 1), -float("inf"), tl.float32)
    total = tl.zeros((TILE, 1), tl.float32)
    sums = tl.zeros((TILE, HEAD), tl.float32)
    for start in range(0, (tl.program_id(0) + 1) * TILE, TILE):
        seen = start + tl.arange(0, TILE)
        keys = tl.load(k + head + seen[:, None] * HEAD, seen[:, None] < length, 0.0)
        values = tl.load(v + head + seen[:, None] * HEAD, seen[:, None] < length, 0.0)
        scores = tl.where(
            seen[None, :] <= rows, tl.dot(queries, tl.trans(keys)) * scale, -float("inf")
        )
        higher = tl.maximum(peak, tl.max(scores, 1, keep_dims=True))
        weights, fade = tl.exp(scores - higher), tl.exp(peak - higher)
        total = total * fade + tl.sum(weights, 1, keep_dims=True)
        sums = tl.dot(weights.to(values.dtype), values, sums * fade)
        peak = higher
    tl.store(out + head + rows * HEAD, sums / total, rows < length)
