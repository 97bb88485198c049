"""Grid shapes, kernel arguments and code object formats, against NumPy."""

from dataclasses import replace

import numpy as np
import pytest

from bench.harness.launch import Launch, Local, Out

from . import programs


@pytest.mark.parametrize(
    ("groups", "block"),
    [((3, 1, 1), (1, 1, 1)), ((2, 3, 4), (5, 3, 7)), ((1, 2, 2), (2, 1, 128))],
    ids=str,
)
def test_geometry(device, groups, block):
    grid = np.multiply(groups, block)
    ids = np.indices(grid[::-1])[::-1].reshape(3, -1).T
    expected = np.stack(np.broadcast_arrays(ids % block, ids // block, block, groups), -1)
    launch = Launch(
        programs.source("launch"), "geometry", groups, block, [Out("u4", expected.size)]
    )
    device.check(launch, [expected.astype("u4")])


@pytest.mark.parametrize(
    "flags", ["-mcode-object-version=4", "-mcode-object-version=5", "-mcode-object-version=6", "-c"]
)
def test_arguments_in_each_format(device, flags):
    a, b, c, d = np.int8(-5), np.uint16(65000), np.int64(-(2**40)), np.uint8(200)
    e, f, g, h = np.float32(0.1), np.int16(-300), np.float64(-1e300), np.uint32(2**32 - 1)
    groups, block = 2, 33
    arguments = [a, Out("i8", groups * block * 8), b, c, d, e, Local(33), f, g, Local(33 * 8), h]
    launch = Launch(programs.source("launch"), "arguments", (groups,), (block,), arguments)

    other = 32 - np.arange(groups * block) % block
    from_lds = np.array([2, 3, 5, 7, 11])[other % 5] * (other + d) * (other + c)
    seen = np.array([a, b, e.view("u4"), f, g.view("i8"), h, groups, block], "i8")
    device.check(launch, [seen + from_lds[:, None]], [flags])


def test_struct_argument(device):
    pair = np.array([0xFE, 0xFF, 10, 20, 30, 40, 50, 250], "u1")
    launch = programs.launch("launch", "struct_argument", [pair.view("u8")[0], Out("i4", 96)])
    device.check(replace(launch, groups=(1,)), [np.tile(pair[2:].astype("i4"), 16) - 2])
