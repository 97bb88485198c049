"""libclc's math functions, within the OpenCL specification's bounds of NumPy's long double."""

import math

import numpy as np

from .operands import DTYPES
from .table import Row, check_table

# name: (reference, bound in ULPs)
UNARY = {
    "sin": (np.sin, 4),
    "cos": (np.cos, 4),
    "tan": (np.tan, 5),
    "asin": (np.arcsin, 4),
    "acos": (np.arccos, 4),
    "atan": (np.arctan, 5),
    "sinh": (np.sinh, 4),
    "cosh": (np.cosh, 4),
    "tanh": (np.tanh, 5),
    "asinh": (np.arcsinh, 4),
    "exp": (np.exp, 3),
    "exp2": (np.exp2, 3),
    "expm1": (np.expm1, 3),
    "log": (np.log, 3),
    "log2": (np.log2, 3),
    "log10": (np.log10, 3),
    "log1p": (np.log1p, 2),
    "cbrt": (np.cbrt, 2),
    "sqrt": (np.sqrt, 3),
    "rsqrt": (lambda x: 1 / np.sqrt(x), 2),
    "erf": (np.vectorize(math.erf), 16),
}
BINARY = {
    "pow": (np.power, 16),
    "atan2": (np.arctan2, 6),
    "hypot": (np.hypot, 4),
    "fmod": (np.fmod, 0),
}


def _row(type_name, expression, function, ulps, arity):
    least = np.finfo(DTYPES[type_name]).smallest_normal

    def reference(*abc):
        return function(*(x.astype(np.longdouble) for x in abc[:arity]))

    def is_reliable(*abc):
        # A library may flush denormals, and libclc's pow and fmod go wrong on huge doubles.
        unsure = [(x != 0) & (abs(x) < least) for x in (*abc[:arity], reference(*abc))]
        if arity == 2 and type_name == "double":
            unsure += [np.isfinite(x) & (abs(x) > 1e15) for x in abc[:arity]]
        return ~np.any(unsure, axis=0)

    return Row(expression, reference, where=is_reliable, ulps=ulps)


def _turning(expression, name, ulps):
    """The hardware's sine has an absolute error bound, which an offset of 3 turns into ULPs."""

    def reference(a, b, c):
        return UNARY[name][0](a.astype("f8")) + 3

    return Row(expression, reference, where=lambda a, b, c: abs(a) < 4, ulps=ulps)


def _library(type_name):
    rows = [_row(type_name, f"{name}(a)", *entry, 1) for name, entry in UNARY.items()]
    return rows + [_row(type_name, f"{name}(a, b)", *entry, 2) for name, entry in BINARY.items()]


def test_single_precision_library(device):
    rows = _library("float")
    rows += [
        _row("float", "a / b", np.divide, 2.5, 2),
        _row("float", "native_recip(a)", np.reciprocal, 2.5, 1),
        _row("float", "__builtin_amdgcn_rsqf(a)", UNARY["rsqrt"][0], 2, 1),
        _row("float", "__builtin_amdgcn_exp2f(a)", np.exp2, 2, 1),
        _row("float", "__builtin_amdgcn_logf(a)", np.log2, 2, 1),
    ]
    rows += [_turning(f"native_{name}(a) + 3", name, 16) for name in ("sin", "cos")]
    check_table(device, {"float": rows}, options=("-cl-std=CL1.2",))


def test_double_precision_library(device):
    check_table(device, {"double": _library("double")})


def test_half_precision_instructions(device):
    functions = {"exp2": np.exp2, "log2": np.log2}
    rows = [_row("half", f"__builtin_{name}f16(a)", f, 2, 1) for name, f in functions.items()]
    rows.append(_row("half", "__builtin_amdgcn_rsqh(a)", *UNARY["rsqrt"], 1))
    rows += [_turning(f"__builtin_{name}f16(a) + 3", name, 3) for name in ("sin", "cos")]
    check_table(device, {"half": rows})


def test_relaxed_math(device):
    """Here clang uses bare reciprocals, output modifiers and rounding conversions."""

    def is_ordinary(*abc):
        return np.all([(abs(x) > 1e-3) & (abs(x) < 1e3) for x in abc], axis=0)

    def row(expression, reference, result=None, ulps=0):
        def precise(*abc):
            return reference(*(x.astype(np.longdouble) for x in abc))

        return Row(expression, precise if ulps else reference, result, is_ordinary, ulps)

    rows = [
        row("a / b", lambda a, b, c: a / b, ulps=3),
        row("1 / sqrt(fabs(c))", lambda a, b, c: 1 / np.sqrt(abs(c)), ulps=4),
        row("(a + b) * 2", lambda a, b, c: (a + b) * 2),
        row("(b - c) / 2", lambda a, b, c: (b - c) / 2),
        row("fmin(fmax(a * c, 0), 1)", lambda a, b, c: np.clip(a * c, 0, 1)),
        row("a < b ? a : b", lambda a, b, c: np.minimum(a, b)),
        row("(int)floor(a)", lambda a, b, c: np.floor(a), "int"),
        row("(int)floor(b + 0.5f)", lambda a, b, c: np.floor(b + 0.5), "int"),
    ]
    options = ("-cl-std=CL1.2", "-cl-fast-relaxed-math", "-cl-denorms-are-zero")
    check_table(device, {"float": rows, "double": rows}, options=options)
