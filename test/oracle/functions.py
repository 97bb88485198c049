"""The functions and constants that the pseudocode uses without defining, as their names suggest."""

import math
import re
from fractions import Fraction
from functools import cache

from . import floats
from .floats import F32, F64, FORMATS, is_nan, is_ordinary
from .values import (
    DENORMAL,
    TRUTH,
    Float,
    Integer,
    constant,
    negated,
    power,
    rounded,
    sum_of,
    type_named,
)

# The sine and cosine divide by the same value, so its error cancels.
PI = Fraction(math.pi)

CONSTANTS = {
    "PI": constant(F64, PI),
    "INF": constant(F64, math.inf),
    "NAN": constant(F64, math.nan),
    "DENORM": DENORMAL,
    "MAX_FLOAT_F32": Float(F32, F32.largest),
    "ROUND_NEAREST_EVEN": Integer(floats.NEAREST),
    "ROUND_TOWARD_ZERO": Integer(floats.TO_ZERO),
    "BYTE1": Integer(1),
    "BYTE2": Integer(2),
    "BYTE3": Integer(3),
    "WORD1": Integer(5),
}


def of_number(function):
    return lambda run, a: rounded(run, a.format, function(a.x))


def to_whole(function):
    def apply(x):
        return Fraction(function(x)) or (-0.0 if x < 0 else 0.0) if is_ordinary(x) else x

    return of_number(apply)


def square_root(x):
    if x < 0:
        return math.nan
    return Fraction(math.isqrt(int(Fraction(x) * 4**700)), 2**700) if is_ordinary(x) else x


def logarithm(x):
    return -math.inf if x == 0 else math.log2(x) if x > 0 else math.nan


def sine(x, quarters=0):
    if not is_ordinary(x):
        return (1.0 if quarters else x) if x == 0 else math.nan
    halves = Fraction(x) / PI + Fraction(quarters, 2)
    nearest = round(halves)
    return math.sin((halves - nearest) * PI) * (-1 if nearest % 2 else 1) or 0.0


def fused(run, a, b, c):
    return rounded(run, a.format, sum_of(run, a.format, floats.multiply(a.x, b.x), c.x))


def mantissa(x):
    return Fraction(x) / floats.power_of_two(floats.binary_exponent(x) + 1) if is_ordinary(x) else x


def sign_extended(run, value, width):
    half = 1 << width.n >> 1
    return Integer((value.n + half) % (1 << width.n) - half, value.width, True)


def is_quiet(a):
    return bool(a.n & a.format.quiet)


def saturated(x, low, high):
    return 0 if is_nan(x) else math.trunc(min(max(x, low), high))


def normalized(low, high):
    def apply(run, a):
        return Integer(0 if is_nan(a.x) else round(Fraction(min(max(a.x, low), 1)) * high), 16)

    return apply


FUNCTIONS = {
    "abs": lambda run, a: negated(a) if a.n & a.format.sign else a,
    "sign": lambda run, a: TRUTH[bool(a.n & a.format.sign)],
    "exponent": lambda run, a: Integer(a.format.exponent(a.n), 32, True),
    "mantissa": of_number(mantissa),
    "isNAN": lambda run, a: TRUTH[is_nan(a.x)],
    "isQuietNAN": lambda run, a: TRUTH[is_nan(a.x) and is_quiet(a)],
    "isSignalNAN": lambda run, a: TRUTH[is_nan(a.x) and not is_quiet(a)],
    "cvtToQuietNAN": lambda run, a: Float(a.format, a.n | a.format.quiet),
    "isEven": lambda run, a: TRUTH[a.x % 2 == 0],
    "trunc": to_whole(math.trunc),
    "floor": to_whole(math.floor),
    "fract": of_number(lambda x: Fraction(x) % 1 or 0.0 if is_ordinary(x) else x - x),
    "sqrt": of_number(square_root),
    "log2": of_number(logarithm),
    "sin": of_number(sine),
    "cos": of_number(lambda x: sine(x, 1)),
    "pow": lambda run, a, b: rounded(run, a.format, power(a.x, b.x)),
    "ldexp": lambda run, a, n: rounded(run, a.format, floats.multiply(a.x, power(2, n.n))),
    "fma": fused,
    "signext": lambda run, a: Integer(a.n, 64, True),
    "signext_from_bit": sign_extended,
    "s_ff1_i32_b32": lambda run, a: Integer((a.n & -a.n).bit_length() - 1),
    "s_ff1_i32_b64": lambda run, a: Integer((a.n & -a.n).bit_length() - 1),
    "f16_to_snorm": normalized(-1, 32767),
    "f32_to_snorm": normalized(-1, 32767),
    "f16_to_unorm": normalized(0, 65535),
    "f32_to_unorm": normalized(0, 65535),
    "CalcDsAddr": lambda run, base, *parts: Integer(
        base.n + sum(part.n << 8 * i for i, part in enumerate(parts))
    ),
    "CalcGlobalAddr": lambda run, *parts: Integer(sum(part.n for part in parts)),
    "nop": lambda run: None,
}


def conversion(target):
    def number(value):
        return value.x if type(value) is Float else Fraction(value.n) or 0.0

    if target in FORMATS:
        return lambda run, a: rounded(run, FORMATS[target], number(a))
    width, signed = type_named(target)[0], target[0] == "i"
    low = -(signed << width - 1)
    high = low + (1 << width) - 1
    return lambda run, a: Integer(saturated(number(a), low, high), width, signed)


def scaled_conversion(source, target):
    """The scale is an E8M0 number. Widening multiplies by it, and narrowing divides."""
    direction = 1 if target.width > source.width else -1

    def apply(run, a, scale):
        factor = math.nan if scale.n == 255 else floats.power_of_two(direction * (scale.n - 127))
        return rounded(run, target, floats.multiply(a.x, factor))

    return apply


@cache
def function_named(name):
    if name in FUNCTIONS:
        return FUNCTIONS[name]
    if match := re.fullmatch(r"[a-z]+\d+_to_([a-z]+\d+)|v_cvt_([iu]16)_f32", name):
        return conversion(match[1] or match[2])
    if match := re.fullmatch(r"([a-z]+\d+)_to_([a-z]+\d+)_scale", name):
        return scaled_conversion(FORMATS[match[1]], FORMATS[match[2]])
    return None
