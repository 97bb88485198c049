"""Operands for tables of expressions: every pair of edge values, then random ones."""

import numpy as np

COUNT = 1024
INTEGERS = {
    "char": "i1",
    "uchar": "u1",
    "short": "i2",
    "ushort": "u2",
    "int": "i4",
    "uint": "u4",
    "long": "i8",
    "ulong": "u8",
}
FLOATS = {"half": "f2", "float": "f4", "double": "f8"}
DTYPES = {name: np.dtype(code) for name, code in (INTEGERS | FLOATS).items()}


def _random_bits(rng, dtype):
    return rng.integers(0, 256, COUNT * dtype.itemsize, np.uint8).view(dtype)


def _integers(rng, dtype):
    bits = 8 * dtype.itemsize
    top, half = 1 << (bits - 1), 1 << (bits // 2)
    edges = [0, 1, 2, 3, 7, -1, -2, top, top - 1, top + 1, half, half - 1, -half, bits, bits - 1]
    edges += [top >> 1, (1 << 24) + 1, (1 << 24) + 3, (1 << 53) + 1, 65519]
    edges = np.array([e % (1 << bits) for e in edges], f"u{dtype.itemsize}").view(dtype)
    shifts = np.maximum(rng.integers(-bits // 2, bits, COUNT), 0).astype(dtype)
    return edges, _random_bits(rng, dtype) >> shifts


def _floats(rng, dtype):
    info = np.finfo(dtype)
    least, normal = info.smallest_subnormal, info.smallest_normal
    signed = [0, 1, 0.5, 2.5, least, normal - least, normal, info.max, np.inf]
    edges = [*signed, *(-float(x) for x in signed), np.nan, 1 + info.eps, 1.5, 1 / 3]
    any_bits = _random_bits(rng, dtype)
    ordinary = rng.standard_normal(COUNT) * 2.0 ** rng.integers(-4, 10, COUNT)
    # Near the limits of the integer types, for conversions.
    powers = rng.choice([-1, 1], COUNT) * 2.0 ** rng.choice([7, 8, 15, 16, 31, 32, 63, 64], COUNT)
    limits = powers + rng.choice([-1024, -128, -1, -0.5, 0, 0, 0.5], COUNT)
    tiny = rng.standard_normal(COUNT) * float(normal)
    kinds = [np.where(np.isnan(any_bits), np.nan, any_bits), ordinary, limits, tiny]
    chosen = rng.choice(len(kinds), COUNT, p=[0.3, 0.5, 0.1, 0.1])
    return np.array(edges, dtype), np.choose(chosen, kinds).astype(dtype)


@np.errstate(all="ignore")
def operands(type_name):
    """Returns three arrays. All their NaNs are quiet, as OpenCL has no others."""
    dtype, rng = DTYPES[type_name], np.random.default_rng(1)
    make = _floats if dtype.kind == "f" else _integers
    (edges, a), (_, b), (_, c) = (make(rng, dtype) for _ in range(3))
    pairs = len(edges) ** 2
    a[:pairs], b[:pairs] = np.repeat(edges, len(edges)), np.tile(edges, len(edges))
    c[:pairs] = rng.choice(edges, pairs)
    return a, b, c
