"""The pseudocode's values and operators.

Integers are unbounded until they are viewed or stored. A float operation rounds to its operands'
format, unless the run is `unrounded`.
"""

import math
import operator
import re
from fractions import Fraction
from functools import cache

from . import floats
from .floats import F16, F32, F64, FORMATS
from .syntax import UnreadableError


class Integer:
    __slots__ = ("n", "signed", "width")

    def __init__(self, n, width=32, signed=False):
        self.n, self.width, self.signed = n, width, signed


class Float:
    """`n` is the encoding. `x` is the number, which may be more precise in an unrounded run."""

    __slots__ = ("format", "n", "width", "x")

    def __init__(self, format, n, x=None):
        self.format, self.n, self.width = format, n, format.width
        self.x = format.decode(n) if x is None else x


TRUTH = (Integer(0, 1), Integer(1, 1))
# Equal to every denormal.
DENORMAL = Integer(0)


class UnspecifiedError(Exception):
    """The pseudocode gives no result for these operands."""


def bits_of(value):
    return value.n & (1 << value.width) - 1


def constant(format, x):
    return Float(format, format.encode(x), x)


def literal(text):
    width, digits, suffix = re.fullmatch(r"(?:(\d+)')?(.*?)(ULL|LL|U|F)?", text).groups("")
    if "." in digits:
        return constant(F16 if width == "16" else F32 if suffix else F64, float(digits))
    return Integer(int(digits, 0), int(width or (64 if "L" in suffix else 32)), "U" not in suffix)


def flushed(run, value):
    if run.flushes and value.format.exponent(value.n) == 0:
        return Float(value.format, value.n & value.format.sign)
    return value


def rounded(run, format, x):
    """The result of an operation."""
    if floats.is_nan(x):
        if format.top == "numbers":
            raise UnspecifiedError
        run.nan_format = format
    n = format.encode(x, run.rounding(format))
    return flushed(run, Float(format, n, x if run.unrounded else None))


def converted(run, value, format):
    """A cast, which keeps a NaN's payload and leaves it signaling."""
    source = value.format
    if source is format:
        return value
    if not floats.is_nan(value.x) or source.top != "ieee":
        return rounded(run, format, value.x)
    payload = (value.n & 2 * source.quiet - 1) * format.quiet // source.quiet
    sign = format.sign * bool(value.n & source.sign)
    return Float(format, sign | format.overflow | (payload or format.quiet))


@cache
def type_named(name):
    """The width of a type such as `i24`, and a function that views a value as one."""
    if name in FORMATS:
        format = FORMATS[name]

        def as_float(run, value):
            if type(value) is Float:
                return converted(run, value, format)
            if value is DENORMAL:
                return value
            return flushed(run, Float(format, value.n & 2 * format.sign - 1))

        return format.width, as_float
    if not re.fullmatch(r"[biu]\d+", name):
        raise UnreadableError(f"no type {name}")
    width, signed = int(name[1:]), name[0] == "i"
    mask, half = (1 << width) - 1, signed << width - 1
    return width, lambda run, value: Integer((value.n + half & mask) - half, width, signed)


def negated(value):
    if type(value) is Float:
        return Float(value.format, value.n ^ value.format.sign, -value.x)
    return Integer(-value.n, value.width, True)


def inverted(value):
    n = ~value.n if value.signed else ~value.n & (1 << value.width) - 1
    return Integer(n, value.width, value.signed)


def sum_of(run, format, a, b):
    if run.unrounded:
        run.addends += [x for x in (a, b) if floats.is_ordinary(x)]
    return floats.add(a, b, run.rounding(format))


def power(base, exponent):
    if base != 2:
        raise UnreadableError("a power of something other than 2")
    if not floats.is_ordinary(exponent):
        return 2.0**exponent
    whole = math.floor(exponent)
    return floats.power_of_two(whole) * Fraction(2.0 ** float(exponent - whole))


def arithmetic(on_integers, on_floats=None):
    def apply(run, a, b):
        if type(a) is Integer:
            return Integer(on_integers(a.n, b.n), max(a.width, b.width), a.signed and b.signed)
        if type(b) is Integer:
            return rounded(run, a.format, on_floats(run, a.format, a.x, b.n))
        format = a.format if a.width >= b.width else b.format
        return rounded(run, format, on_floats(run, format, a.x, b.x))

    return apply


def comparison(test):
    def apply(run, a, b):
        if b is DENORMAL:
            return TRUTH[a.x != 0 and a.format.exponent(a.n) == 0]
        return TRUTH[test(a.x if type(a) is Float else a.n, b.x if type(b) is Float else b.n)]

    return apply


def shift(move):
    return lambda run, a, b: Integer(move(a.n, b.n), a.width, a.signed)


UNARY = {"-": negated, "+": lambda a: a, "~": inverted, "!": lambda a: TRUTH[not a.n]}
BINARY = {
    "+": arithmetic(operator.add, sum_of),
    "-": arithmetic(operator.sub, lambda run, format, a, b: sum_of(run, format, a, -b)),
    "*": arithmetic(operator.mul, lambda run, format, a, b: floats.multiply(a, b)),
    "/": arithmetic(
        operator.floordiv, lambda run, format, a, b: floats.multiply(a, floats.reciprocal(b))
    ),
    "**": arithmetic(operator.pow, lambda run, format, a, b: power(a, b)),
    "%": arithmetic(operator.mod),
    "&": arithmetic(operator.and_),
    "|": arithmetic(operator.or_),
    "^": arithmetic(operator.xor),
    "<<": shift(operator.lshift),
    ">>": shift(operator.rshift),
    "==": comparison(operator.eq),
    "!=": comparison(operator.ne),
    "<>": comparison(lambda a, b: a < b or a > b),
    "<": comparison(operator.lt),
    "<=": comparison(operator.le),
    ">": comparison(operator.gt),
    ">=": comparison(operator.ge),
}
