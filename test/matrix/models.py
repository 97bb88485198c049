"""The published rules of the matrix units, in exact fractions. Values are Python floats or bits.

RDNA's are from AMD's rocjitsu, and CDNA's from Xie et al., "Bit-Accurate Modeling of GPU Matrix
Multiply-Accumulate Units".
"""

import math
from fractions import Fraction

import ml_dtypes
import numpy as np

from .layouts import FLOATS, width

NO_SCALE = -1000


def two_to(n):
    return Fraction(2) ** n


def exponent(x):
    x = abs(Fraction(x))
    if x == 0:
        return NO_SCALE
    guess = x.numerator.bit_length() - x.denominator.bit_length()
    return guess - (x < two_to(guess))


def least(element):
    return ml_dtypes.finfo(FLOATS[element]).minexp


def down(x, unit):
    return math.floor(x / two_to(unit)) * two_to(unit)


def cut(x, unit):
    return math.trunc(x / two_to(unit)) * two_to(unit)


def nearest(x, fraction_bits, lowest=NO_SCALE):
    unit = two_to(max(exponent(x), lowest) - fraction_bits)
    return round(x / unit) * unit


def value_of(bits, element):
    code = np.array(bits, f"u{width(element) // 8}")
    return float(code.view(FLOATS[element]))


def bits_of(x, element):
    """For a number that the format holds, unless it is too large."""
    with np.errstate(over="ignore"):
        return int(np.array(float(x)).astype(FLOATS[element]).view(f"u{width(element) // 8}"))


def flushed(x):
    return math.copysign(0, x) if abs(x) < 2.0**-126 else x


def terms(a, b, formats):
    """Each product, with its scale."""
    for x, y in zip(a, b, strict=True):
        scale = max(exponent(x), least(formats[0])) + max(exponent(y), least(formats[1]))
        yield Fraction(x) * Fraction(y), scale if x and y else NO_SCALE


def group(some, to_unit):
    scale = max(scale for _, scale in some)
    return sum(to_unit(product, scale - 24) for product, _ in some), scale


def rdna_special(a, b, c_bits, formats, result):
    of_factor = {"f32": 0xFFC00A3D, "f16": 0xFE3D, "bf16": 0xFFFD}[result]
    default = {"f32": 0xFFC00000, "f16": 0xFE00, "bf16": 0xFFC0}[result]
    invalid = of_factor if width(formats[0]) == 8 else default
    products, c = sum(x * y for x, y in zip(a, b, strict=True)), value_of(c_bits, result)
    if any(map(math.isnan, [*a, *b])):
        return of_factor
    if math.isnan(products):
        return invalid
    if math.isnan(c):
        return c_bits | 1 << ml_dtypes.finfo(FLOATS[result]).nmant - 1
    if math.isnan(products + c):
        return invalid
    return bits_of(products + c, result) if math.isinf(products + c) else None


def rdna_narrow(total, single, result):
    if result == "f16":
        return bits_of(nearest(total, 10, -14), "f16")
    return bits_of(single, "f32") >> (32 - width(result))


def rdna3(a, b, c_bits, formats, result):
    a, b = [*map(flushed, a)], [*map(flushed, b)]
    if (special := rdna_special(a, b, c_bits, formats, result)) is not None:
        return special
    c = flushed(value_of(c_bits, result))
    products, scales = zip(*terms(a, b, formats), strict=True)
    if not any([c, *products]):
        return 0
    leading = max(*map(exponent, [c, *products]), -14 if result == "f16" else NO_SCALE)
    unit = max(max(scales) - 24, leading - 26)
    total = cut(Fraction(c), unit)
    for product, x, y in zip(products, a, b, strict=True):
        sign = int(math.copysign(1, x) * math.copysign(1, y))
        total += cut(product, unit) + sign * two_to(unit) * (sign != math.copysign(1, c))
    single = nearest(total, 23)
    return rdna_narrow(total, single if exponent(single) >= -126 else 0, result)


def rdna4(a, b, c_bits, formats, result):
    if (special := rdna_special(a, b, c_bits, formats, result)) is not None:
        return special
    c, size = Fraction(value_of(c_bits, result)), 4 if width(formats[0]) == 8 else 2
    products = list(terms(a, b, formats))
    groups = [group(products[k : k + size], down) for k in range(0, len(a), size)]
    unit = max(max(scale for _, scale in groups) - 24, max(exponent(c), least(result)) - 26)
    if abs(c) < two_to(unit) and unit > least(result):
        c = 0
    total = down(c, unit) + sum(down(part, unit) for part, _ in groups)
    return rdna_narrow(total, nearest(total, 23, -126), result)


def cdna3(a, b, c_bits, formats, result):
    c = value_of(c_bits, result)
    products = [x * y for x, y in zip(a, b, strict=True)]
    rough = sum(p * math.inf if abs(p) >= 2.0**128 else p for p in products) + c
    if not math.isfinite(rough):
        return 0xFFC00000 if math.isnan(rough) else bits_of(rough, result)
    products, stride = list(terms(a, b, formats)), 2 if width(formats[0]) == 8 else 1
    groups = [group(products[first::stride], cut) for first in range(stride)]
    scale = max(scale for _, scale in groups)
    dot = sum(down(part, scale - 24) for part, _ in groups)
    own = max(exponent(c), -126)
    top = max(scale, own)
    addend = 0 if stride == 2 and own < top - 25 else down(Fraction(c), top - 24)
    total = down(dot, top - 32) + addend
    total = down(total, max(exponent(total), -126) - 31)
    return bits_of(nearest(total, 23, -126), result) | (total < 0) << 31


def cdna2(a, b, c_bits, formats, result):
    def single(x):
        with np.errstate(over="ignore"):
            return flushed(float(np.float32(x)))

    def normal(x):
        return 0.0 if abs(x) < 2.0 ** least(formats[0]) else x

    sums = [single(normal(x) * normal(y) + 0.0) for x, y in zip(a, b, strict=True)]
    while len(sums) > 1:
        sums = [single(sums[k] + sums[k + 1]) for k in range(0, len(sums), 2)]
    return bits_of(single(value_of(c_bits, result) + sums[0]), result)


STEPS = {"gfx1100": rdna3, "gfx1151": rdna3, "gfx1201": rdna4, "gfx90a": cdna2, "gfx942": cdna3}


def has_model(shape):
    if shape.family == "smfmac" or shape.a in ("f32", "f64"):
        return False
    return shape.target in STEPS and shape.a in FLOATS


def dot(shape, a, b, c_bits):
    """The bits of one result, from its row of A and the elements of B that they meet."""
    step = STEPS[shape.target]
    count = {
        rdna3: 2,
        rdna4: 64 // width(shape.a),
        cdna2: 2 if shape.name.endswith("bf16") else 4,
        cdna3: 128 // width(shape.a),
    }[step]
    if step is cdna2 and abs(value_of(c_bits, "f32")) < 2.0**-126:
        c_bits = 0
    for k in range(0, len(a), count):
        some = slice(k, k + count)
        c_bits = step(a[some], b[some], c_bits, (shape.a, shape.b), shape.result)
    return c_bits
