"""Conversions between all types, with saturation and rounding modes, against NumPy.

References work in long double, which holds every 64-bit integer and every double exactly.
"""

import numpy as np

from .operands import DTYPES, FLOATS, INTEGERS
from .table import Row, check_table

ROUND = {"rte": np.rint, "rtz": np.trunc, "rtp": np.ceil, "rtn": np.floor}


def _saturating(to, mode):
    info = np.iinfo(DTYPES[to])

    def reference(a, b, c):
        rounded = np.nan_to_num(ROUND[mode](a.astype(np.longdouble)))
        return np.clip(rounded, np.longdouble(info.min), np.longdouble(info.max))

    return reference


def _rounding(to, mode):
    dtype = DTYPES[to]

    def reference(a, b, c):
        nearest, exact = a.astype(dtype), a.astype(np.longdouble)
        up = np.where(nearest < exact, np.nextafter(nearest, dtype.type(np.inf)), nearest)
        down = np.where(nearest > exact, np.nextafter(nearest, dtype.type(-np.inf)), nearest)
        return {"rte": nearest, "rtp": up, "rtn": down, "rtz": np.where(a < 0, up, down)}[mode]

    return reference


def _is_number(a, b, c):
    """libclc saturates a NaN, where OpenCL asks for zero."""
    return ~np.isnan(a)


def _cast_in_range(to):
    reference = _saturating(to, "rtz")

    def fits(a, b, c):
        return reference(a, b, c) == np.trunc(a)

    return Row(f"({to})a", reference, to, where=fits)


def _to_floats(directed):
    rows = [Row(f"({to})a", _rounding(to, "rte"), to) for to in FLOATS]
    return rows + [
        Row(f"convert_{to}_{mode}(a)", _rounding(to, mode), to)
        for to in directed
        for mode in ("rtz", "rtp", "rtn")
    ]


def test_from_integers(device):
    sections = {}
    for name in INTEGERS:
        rows = [Row(f"({to})a", lambda a, b, c: a, to) for to in ("char", "ushort", "int", "ulong")]
        rows += [Row(f"convert_{to}_sat(a)", _saturating(to, "rtz"), to) for to in INTEGERS]
        directed = {4: ["float"], 8: ["float", "double"]}.get(DTYPES[name].itemsize, [])
        sections[name] = rows + _to_floats(directed)
    sections["uint"] += [
        Row(f"(float)((a >> {n}) & 255)", lambda a, b, c, n=n: (a >> n) & 255, "float")
        for n in (0, 8, 16, 24)
    ]
    check_table(device, sections)


def test_from_floats(device):
    sections = {}
    for name, directed in {"half": [], "float": ["half"], "double": ["float"]}.items():
        rows = [_cast_in_range(to) for to in INTEGERS] + _to_floats(directed)
        if name != "half":
            saturated = [(to, "rtz") for to in INTEGERS]
            saturated += [(to, m) for to in ("uchar", "int", "long") for m in ("rte", "rtp", "rtn")]
            rows += [
                Row(f"convert_{to}_sat_{mode}(a)", _saturating(to, mode), to, _is_number)
                for to, mode in saturated
            ]
        sections[name] = rows
    check_table(device, sections)
