"""Generic pointers, program-scope variables, float atomics and spin-waits, against NumPy."""

from dataclasses import replace

import numpy as np

from bench.harness.launch import In, Out

from . import programs
from .programs import GROUPS, ITEMS, WORDS

X = WORDS[:ITEMS]


def _launch(kernel, *arguments):
    return programs.launch("opencl2", kernel, arguments, "CL2.0")


def test_generic_pointers(device):
    space = X % 3
    cells = np.full((ITEMS, 4), 3, "u4")
    updated = np.stack([(X + 3) & 0xFFFF00FF | 0x8000, (X + 3) & 0xFFFF | 0x80010000, X + 8, X + 3])
    cells[space == 2] = updated.T[space == 2]
    returned = X + space + 1 - 0x80 - 0x7FFF
    total = 321 + np.choose(space, [X, 10 * (X + 5), 100 * (X + 5)])
    launch = _launch("generic_pointers", In(X), Out("u4", 4 * ITEMS), Out("u4", 2 * ITEMS))
    device.check(launch, [cells, np.column_stack([returned, total])])


def _after_generic_atomics(x, y):
    def signed(operation):
        code = f"i{x.itemsize}"
        return lambda a, b: operation(a.view(code), b.view(code)).view(x.dtype)

    steps = [(np.add, y), (signed(np.minimum), x), (np.subtract, y), (signed(np.maximum), y)]
    steps += [(np.bitwise_xor, x), (np.minimum, y), (np.bitwise_or, x), (np.maximum, y)]
    total, cell = 7 * 31 + x, np.where(y & 1, x, y)
    for operation, operand in [*steps, (np.bitwise_and, x)]:
        total, cell = total * 31 + cell, operation(cell, operand)
    return total * 31 + cell


def test_atomics_through_generic_pointers(device):
    for name, dtype in (("uint", "u4"), ("ulong", "u8")):
        pairs = WORDS.view(dtype)[: 2 * ITEMS]
        launch = _launch(f"generic_atomics_{name}", In(pairs), Out(dtype, ITEMS))
        device.check(launch, [_after_generic_atomics(pairs[::2], pairs[1::2])])


def test_program_scope_variables(device):
    primes = np.array([2, 3, 5, 7], "u4")
    expected = X[np.arange(ITEMS) ^ 1] + primes[X % 4] * primes[1 + 2 * (X // 4 % 2)]
    launch = _launch("program_scope", In(X), Out("u4", ITEMS), Out("u4", ITEMS))
    device.check(launch, [expected, np.ones(ITEMS, "u4")])


def test_float_atomics(device):
    def fold(values, dtype):
        return np.stack([values.sum(-1), values.min(-1), values.max(-1)], -1).astype(dtype)

    values = (X % 2001).astype(int) - 1000
    launch = _launch("float_atomics", In(X), Out("f4", 3), Out("f8", 3), Out("f4", 3 * GROUPS))
    by_group = values.reshape(GROUPS, -1)
    device.check(launch, [fold(values, "f4"), fold(values, "f8"), fold(by_group, "f4")])


def test_spin_waits_finish_on_one_thread(device):
    device = replace(device, engine=replace(device.engine, threads=1))
    flags = Out("u4", GROUPS)
    device.check(_launch("wait_for_later_group", flags), [np.arange(GROUPS, 0, -1, "u4")])
    device.check(_launch("wait_for_other_wave", flags), [np.full(GROUPS, 3**7, "u4")])
    arrived = [np.full(1, GROUPS, "u4"), np.full(GROUPS, GROUPS, "u4")]
    device.check(_launch("wait_for_all_groups", Out("u4", 1), flags), arrived)
