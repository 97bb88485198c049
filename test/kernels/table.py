"""Many expressions in one kernel. A failure names each wrong expression and its operands."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bench.harness.compare import differs
from bench.harness.launch import In, Launch, Out

from .device import pocl_outputs
from .operands import COUNT, DTYPES, operands

BLOCK = 128
EXACT = ("-cl-std=CL1.2", "-cl-fp32-correctly-rounded-divide-sqrt")
PROLOGUE = """
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
kernel void table(global const ulong* restrict in, global ulong* restrict out) {
#ifdef UNIFORM
  uint i = get_group_id(0);
#else
  uint i = get_global_id(0);
#endif
"""


@dataclass(frozen=True)
class Row:
    """An expression of the operands a, b and c.

    `reference` and `where` take the operands as arrays. Without a reference, PoCL gives the
    answer. `where` marks the operands for which the answer is defined. With `ulps` of zero the
    bits must match; otherwise the reference should be more precise than the result.
    """

    expression: str
    reference: Callable | None = None
    result: str | None = None  # By default, the operands' type.
    where: Callable | None = None
    ulps: float = 0


def _launch(sections, options):
    lines, inputs, count = [PROLOGUE], [], 0
    for type_name, rows in sections.items():
        lines.append("{")
        for name, values in zip("abc", operands(type_name), strict=True):
            slot = f"in + {len(inputs) * COUNT} + i"
            lines.append(f"  {type_name} {name} = *(global const {type_name}*)({slot});")
            inputs.append(values.view(f"u{values.itemsize}").astype("u8"))
        for row in rows:
            slot = f"out + {count * COUNT} + i"
            lines.append(f"  *(global {row.result or type_name}*)({slot}) = {row.expression};")
            count += 1
        lines.append("}")
    arguments = [In(np.concatenate(inputs)), Out("u8", count * COUNT)]
    source = "\n".join([*lines, "}"])
    return Launch(source, "table", (COUNT // BLOCK,), (BLOCK,), arguments, options)


def _beyond_ulps(actual, exact, ulps):
    info, rounded = np.finfo(actual.dtype), exact.astype(actual.dtype)
    exponent = np.frexp(np.clip(np.abs(exact), info.smallest_normal, info.max))[1]
    error = np.abs(actual - exact.astype(np.longdouble))
    within = error <= ulps * np.ldexp(np.longdouble(1), exponent - 1 - info.nmant)
    return differs(actual, rounded) & ~within


def _column(slots, index, dtype):
    return slots.reshape(-1, COUNT)[index].astype(f"u{dtype.itemsize}").view(dtype)


def _failures(sections, launch, slots):
    rows = [(type_name, row) for type_name, rows in sections.items() for row in rows]
    inputs = {type_name: operands(type_name) for type_name in sections}
    from_pocl = None if all(row.reference for _, row in rows) else pocl_outputs(launch)[0]
    for index, (type_name, row) in enumerate(rows):
        abc, dtype = inputs[type_name], DTYPES[row.result or type_name]
        actual = _column(slots, index, dtype)
        expected = row.reference(*abc) if row.reference else _column(from_pocl, index, dtype)
        if row.ulps:
            wrong = _beyond_ulps(actual, expected, row.ulps)
        else:
            wrong = differs(actual, expected.astype(dtype))
        if row.where:
            defined = row.where(*abc)
            assert defined.sum() >= 20, f"{row.expression} is defined for too few operands"
            wrong &= defined
        if wrong.any():
            i = np.flatnonzero(wrong)[0]
            a, b, c = (values[i] for values in abc)
            yield (
                f"{type_name}: {row.expression}: {wrong.sum()} wrong; item {i} with "
                f"a={a!s} b={b!s} c={c!s} gave {actual[i]!s}, not {expected[i]!s}"
            )


def check_table(device, sections, *, uniform=False, options=EXACT):
    """Checks `sections`, which maps an operand type to its rows.

    With `uniform`, each wave has one set of operands, so clang uses the scalar unit.
    """
    launch = _launch(sections, options)
    if uniform:
        (slots,) = device.run(replace(launch, groups=(COUNT,), block=(1,)), ["-DUNIFORM"])
    else:
        (slots,) = device.run(launch)
    with np.errstate(all="ignore"):
        failures = list(_failures(sections, launch, slots))
    if failures:
        raise AssertionError("\n".join(failures))
