"""Float arithmetic that IEEE 754 defines to the bit, against NumPy and the C library."""

import ctypes
import ctypes.util

import numpy as np

from .operands import FLOATS
from .table import EXACT, Row, check_table

LIBM = ctypes.CDLL(ctypes.util.find_library("m"))
LIBM.fma.restype, LIBM.fma.argtypes = ctypes.c_double, [ctypes.c_double] * 3
LIBM.fmaf.restype, LIBM.fmaf.argtypes = ctypes.c_float, [ctypes.c_float] * 3


def fma(a, b, c):
    # For halves, double precision is wide enough that rounding twice changes nothing.
    function = LIBM.fmaf if a.dtype == np.float32 else LIBM.fma
    return np.array(list(map(function, a.tolist(), b.tolist(), c.tolist()))).astype(a.dtype)


def _no_two_zeros(a, b, c):
    """fmin and fmax may return either of two zeros."""
    return np.count_nonzero([a, b, c], axis=0) >= 2


def _is_normal(a):
    return np.isfinite(a) & (abs(a) >= np.finfo(a.dtype).smallest_normal)


PREDICATES = {
    "a < b": lambda a, b, c: a < b,
    "a <= b": lambda a, b, c: a <= b,
    "a == b": lambda a, b, c: a == b,
    "a > c": lambda a, b, c: a > c,
    "fabs(a) >= -b": lambda a, b, c: abs(a) >= -b,
    "islessgreater(a, c)": lambda a, b, c: (a < c) | (a > c),
    "isunordered(a, b)": lambda a, b, c: np.isnan(a) | np.isnan(b),
    "!(b < c)": lambda a, b, c: ~(b < c),
    "!(b <= c)": lambda a, b, c: ~(b <= c),
    "!(b > c)": lambda a, b, c: ~(b > c),
    "!(b >= c)": lambda a, b, c: ~(b >= c),
    "b != c": lambda a, b, c: b != c,
    "!islessgreater(b, c)": lambda a, b, c: ~((b < c) | (b > c)),
    "isordered(b, c)": lambda a, b, c: ~(np.isnan(b) | np.isnan(c)),
    "isnan(a)": lambda a, b, c: np.isnan(a),
    "isinf(a)": lambda a, b, c: np.isinf(a),
    "isfinite(a)": lambda a, b, c: np.isfinite(a),
    "isnormal(a)": lambda a, b, c: _is_normal(a),
    "signbit(a)": lambda a, b, c: np.signbit(a),
}


def _rows(t):
    # libclc's own fma is in software and its sqrt is loose, so these use clang's builtins.
    fused, root = "__builtin_elementwise_fma", "__builtin_elementwise_sqrt"
    half_ulps = 1 if t == "half" else 0
    return [
        Row("a + b", lambda a, b, c: a + b),
        Row("a - b", lambda a, b, c: a - b),
        Row("a * b", lambda a, b, c: a * b),
        Row("a * b + c", lambda a, b, c: a * b + c),
        Row("a / b", lambda a, b, c: a / b, ulps=half_ulps),
        Row("1 / a", lambda a, b, c: 1 / a, ulps=half_ulps),
        Row(f"{root}(a)", lambda a, b, c: np.sqrt(a), ulps=half_ulps),
        Row(f"{fused}(a, b, c)", fma),
        Row(f"{fused}(-a, fabs(b), -fabs(c))", lambda a, b, c: fma(-a, abs(b), -abs(c))),
        Row(f"{fused}(a, b, -(a * b))", lambda a, b, c: fma(a, b, -(a * b))),
        Row(f"{fused}(a, ({t})3.25f, c)", lambda a, b, c: fma(a, np.full_like(a, 3.25), c)),
        Row(f"{fused}(a, b, ({t})3.25f)", lambda a, b, c: fma(a, b, np.full_like(a, 3.25))),
        Row("(a + b) * 4", lambda a, b, c: (a + b) * 4),
        Row(f"({t})0.5f - fabs(a)", lambda a, b, c: 0.5 - abs(a)),
        Row("-a", lambda a, b, c: -a),
        Row("copysign(a, b)", lambda a, b, c: np.copysign(a, b)),
        Row("fmin(a, b)", lambda a, b, c: np.fmin(a, b), where=_no_two_zeros),
        Row("fmax(a, -b)", lambda a, b, c: np.fmax(a, -b), where=_no_two_zeros),
        Row("fmin(fmin(b, c), a)", lambda *abc: np.fmin.reduce(abc), where=_no_two_zeros),
        Row("fmax(fmax(b, c), a)", lambda *abc: np.fmax.reduce(abc), where=_no_two_zeros),
        Row("fmin(fmax(a, c), b)", lambda a, b, c: np.fmin(np.fmax(a, c), b), where=_no_two_zeros),
        Row(
            f"fmin(fmax(a + c, ({t})0), ({t})1)",
            lambda a, b, c: np.fmin(np.fmax(a + c, 0), 1),
            where=lambda a, b, c: a + c != 0,
        ),
        Row(f"fmin(fmax(a - c, ({t})2), ({t})4)", lambda a, b, c: np.fmin(np.fmax(a - c, 2), 4)),
        Row("floor(a)", lambda a, b, c: np.floor(a)),
        Row("ceil(a)", lambda a, b, c: np.ceil(a)),
        Row("trunc(a)", lambda a, b, c: np.trunc(a)),
        Row("rint(a)", lambda a, b, c: np.rint(a)),
        Row("round(a)", lambda a, b, c: np.trunc(a + np.copysign(np.longdouble(0.5), a))),
        Row("ldexp(a, (int)(i % 64) - 32)", lambda a, *_: np.ldexp(a, np.arange(a.size) % 64 - 32)),
        Row("a < b ? c : -a", lambda a, b, c: np.where(a < b, c, -a)),
        *(Row(text, test, "int") for text, test in PREDICATES.items()),
    ]


ARITHMETIC = {name: _rows(name) for name in FLOATS}


def test_arithmetic(device):
    check_table(device, ARITHMETIC)


def test_arithmetic_on_uniform_operands(device):
    check_table(device, ARITHMETIC, uniform=True)


def _packed_rows(t):
    """Rows that compute both halves of a pair, each of which is then checked."""
    ab, bc, ca = (f"({t}2)({x}, {y})" for x, y in ("ab", "bc", "ca"))
    pairs = {
        f"{ab} + {bc}": lambda a, b, c: (a + b, b + c),
        f"{ab} - {bc}.yx": lambda a, b, c: (a - c, b - b),
        f"-{ab} * {ca}": lambda a, b, c: (-a * c, -b * a),
        f"{ab}.yy * {ca} + ({t})2": lambda a, b, c: (b * c + 2, b * a + 2),
        f"__builtin_elementwise_fma({ab}, {bc}, -{ca})": lambda a, b, c: (
            fma(a, b, -c),
            fma(b, c, -a),
        ),
        f"fmin({ab}, {bc}) + ({t})1": lambda a, b, c: (np.fmin(a, b) + 1, np.fmin(b, c) + 1),
        f"fmax({ab}, {ca}) + ({t})1": lambda a, b, c: (np.fmax(a, c) + 1, np.fmax(b, a) + 1),
    }
    # A choice that varies by lane keeps clang from dropping the unused half.
    return [
        Row(f"({pair})[i % 2]", lambda *abc, f=f: np.choose(np.arange(abc[0].size) % 2, f(*abc)))
        for pair, f in pairs.items()
    ]


def test_packed_and_mixed_precision(device):
    def widened(*abc):
        return fma(*(x.astype("f4") for x in abc))

    mixed = "__builtin_fmaf((float)a, (float)b, (float)c)"
    half = [*_packed_rows("half"), Row(mixed, widened, "float")]
    half += [Row("(float)a * (float)b", lambda a, b, c: a.astype("f4") * b, "float")]
    check_table(device, {"half": half, "float": _packed_rows("float")})


def _flush(x):
    return np.where(abs(x) < np.finfo(x.dtype).smallest_normal, np.copysign(0 * x, x), x)


def _flushing(expression, operation):
    def unflushed(*abc):
        return operation(*map(_flush, abc))

    # IEEE 754 leaves open whether a result that rounds up to the least normal number was tiny.
    def is_clear(*abc):
        return abs(unflushed(*abc)) != np.finfo("f4").smallest_normal

    return Row(expression, lambda *abc: _flush(unflushed(*abc)), where=is_clear)


def test_flushing_denormals_affects_only_single_precision(device):
    operations = {
        "a + b": lambda a, b, c: a + b,
        "a - c": lambda a, b, c: a - c,
        "a * b": lambda a, b, c: a * b,
        "a / b": lambda a, b, c: a / b,
        "__builtin_elementwise_fma(a, b, c)": fma,
    }
    kept = [Row(text, operation) for text, operation in operations.items()]
    flushed = [_flushing(text, operation) for text, operation in operations.items()]
    flushed.append(Row("a < b", lambda a, b, c: _flush(a) < _flush(b), "int"))
    sections = {"float": flushed, "double": kept, "half": kept[:3]}
    check_table(device, sections, options=(*EXACT, "-cl-denorms-are-zero"))
