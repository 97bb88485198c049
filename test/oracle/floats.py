"""Float formats and exact arithmetic.

A number is a `Fraction` or a Python float. Zeros, infinities and NaNs are always floats.
"""

import math
from fractions import Fraction

NEAREST, UP, DOWN, TO_ZERO = range(4)


def is_ordinary(x):
    return type(x) is Fraction or (x != 0 and math.isfinite(x))


def is_nan(x):
    return x != x


def is_negative(x):
    return x < 0 if type(x) is Fraction else math.copysign(1, x) < 0


def binary_exponent(x):
    """floor(log2(|x|)), for an ordinary number."""
    top, bottom = abs(x).as_integer_ratio()
    guess = top.bit_length() - bottom.bit_length()
    return guess - (top << max(-guess, 0) < bottom << max(guess, 0))


def stand_in(x):
    """A float that acts like x beside a zero, an infinity or a NaN."""
    return (-1.0 if x < 0 else 1.0) if is_ordinary(x) else x


def add(a, b, rounding):
    cancelled = -0.0 if rounding == DOWN else 0.0
    if is_ordinary(a) and is_ordinary(b):
        return Fraction(a) + Fraction(b) or cancelled
    if a == 0 and b == 0:
        return a if is_negative(a) == is_negative(b) else cancelled
    return b if a == 0 else a if b == 0 else stand_in(a) + stand_in(b)


def multiply(a, b):
    if is_ordinary(a) and is_ordinary(b):
        return Fraction(a) * Fraction(b)
    return stand_in(a) * stand_in(b)


def reciprocal(x):
    if x == 0:
        return math.copysign(math.inf, x)
    return 1 / Fraction(x) if is_ordinary(x) else 1 / x


def power_of_two(n):
    # Far outside every format's range, so that a huge exponent costs no memory.
    return Fraction(2) ** min(max(n, -4000), 4000)


class Format:
    """`top` says what the highest exponent holds: "ieee", numbers and one "nan", or "numbers"."""

    def __init__(self, exponent_width, fraction_width, top="ieee"):
        self.fraction_width, self.top = fraction_width, top
        self.width = 1 + exponent_width + fraction_width
        self.bias = (1 << exponent_width - 1) - 1
        self.sign = 1 << self.width - 1
        self.quiet = 1 << fraction_width - 1
        infinity = self.sign - (1 << fraction_width)
        self.largest = {"ieee": infinity - 1, "nan": self.sign - 2, "numbers": self.sign - 1}[top]
        self.overflow = min(self.largest + 1, self.sign - 1)

    def exponent(self, bits):
        return (bits & self.sign - 1) >> self.fraction_width

    def decode(self, bits):
        magnitude = bits & self.sign - 1
        if magnitude > self.largest:
            x = math.inf if magnitude == self.overflow and self.top == "ieee" else math.nan
        else:
            exponent = max(self.exponent(bits), 1)
            digits = magnitude - (exponent - 1 << self.fraction_width)
            x = math.ldexp(digits, exponent - self.bias - self.fraction_width)
        return -x if bits & self.sign else x

    def spacing_exponent(self, x):
        return max(binary_exponent(x), 1 - self.bias) - self.fraction_width

    def encode(self, x, rounding=NEAREST):
        negative = is_negative(x)
        sign = self.sign * negative
        if not is_ordinary(x):
            return sign | (0 if x == 0 else self.overflow | self.quiet * is_nan(x))
        exponent = self.spacing_exponent(x)
        top, bottom = abs(x).as_integer_ratio()
        bottom <<= max(exponent, 0)
        digits, rest = divmod(top << max(-exponent, 0), bottom)
        outward = rounding == (DOWN if negative else UP)
        if rounding == NEAREST:
            digits += 2 * rest + (digits & 1) > bottom
        elif outward:
            digits += rest > 0
        magnitude = digits + (exponent + self.fraction_width + self.bias - 1 << self.fraction_width)
        limit = self.overflow if outward or rounding == NEAREST else self.largest
        return sign | min(magnitude, limit)


F16, F32, F64 = Format(5, 10), Format(8, 23), Format(11, 52)
FORMATS = {
    "f16": F16,
    "f32": F32,
    "f64": F64,
    "bf16": Format(8, 7),
    "fp8": Format(4, 3, "nan"),
    "bf8": Format(5, 2),
    "fp6": Format(2, 3, "numbers"),
    "bf6": Format(3, 2, "numbers"),
    "fp4": Format(2, 1, "numbers"),
}
