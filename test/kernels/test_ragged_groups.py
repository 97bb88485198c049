"""Short kernels in workgroups of odd sizes, against NumPy."""

import random

import numpy as np
import pytest

from bench.harness.launch import In, InOut, Out

from .seeded import bounds_fault, check_outputs_and_count
from .test_addressing import RAGGED_SHAPES, SEEDS, ids_of, make_launch

TYPES = {1: "uchar", 2: "ushort", 4: "uint", 8: "uint2", 16: "uint4"}


def shape_of(seed):
    return RAGGED_SHAPES[seed % len(RAGGED_SHAPES)]


@pytest.mark.parametrize("seed", SEEDS)
def test_copies_in_buffers_that_just_hold_them(seed):
    rng = random.Random(seed)
    ids = ids_of(*shape_of(seed))
    forwards, backwards = "i", f"{len(ids['i']) - 1} - i"
    parameters, body, arguments, expected = [], "", [], []
    for n, size in enumerate(rng.sample(list(TYPES), 3)):
        loaded = rng.choice(
            [forwards, backwards, "z * h + y", "x", "lx", "3 * i", f"2 * ({backwards})"]
        )
        stored = rng.choice([forwards, backwards, "3 * i", f"{16 // size} * ({backwards})"])
        condition = rng.choice(["i == i", "i == i", "i < 1000", "i % 3 != 1"])
        active, sources, targets = (eval(each, {}, ids) for each in (condition, loaded, stored))
        source, target = (
            np.random.default_rng(rng.getrandbits(32)).integers(0, 256, (places + 1, size), "u1")
            for places in (sources.max(), targets.max())
        )
        parameters.append(f"global const {TYPES[size]}* from{n}, global {TYPES[size]}* to{n}")
        body += f"if ({condition}) to{n}[{stored}] = from{n}[{loaded}];\n"
        arguments += [In(source.ravel()), InOut(target.flatten())]
        target[targets[active]] = source[sources[active]]
        expected.append(target.ravel())
    check_outputs_and_count(
        make_launch(shape_of(seed), ", ".join(parameters), body, arguments), seed, expected
    )


@pytest.mark.parametrize("seed", range(len(RAGGED_SHAPES)))
def test_a_pass_through_lds_after_a_branch(seed):
    (gx, gy, gz), (bx, by, bz) = shape = shape_of(seed)
    data = np.random.default_rng(seed).integers(0, 100, len(ids_of(*shape)["i"]), "u4")
    last = bx * by * bz - 1
    body = f"""local uint s[{last + 1}];
    uint l = (get_local_id(2) * {by} + ly) * {bx} + lx, value = in[i];
    if (value < 3) low[i] = 1;
    s[l] = value; barrier(CLK_LOCAL_MEM_FENCE); out[i] = s[{last} - l];"""
    parameters = "global const uint* in, global uint* low, global uint* out"
    arguments = [In(data), Out("u4", len(data)), Out("u4", len(data))]
    mirrored = np.flip(data.reshape(gz, bz, gy, by, gx, bx), (1, 3, 5)).ravel()
    check_outputs_and_count(
        make_launch(shape, parameters, body, arguments), seed, [(data < 3) * np.uint32(1), mirrored]
    )


@pytest.mark.parametrize(
    ("seed", "statement"), list(enumerate(["out[i] = in[i + 1];", "out[i + 1] = in[i];"] * 2))
)
def test_the_last_work_item_faults_as_in_tier_1(seed, statement):
    count = len(ids_of(*shape_of(seed))["i"])
    arguments = [In(np.ones(count, "u4")), Out("u4", count)]
    parameters = "global const uint* in, global uint* out"
    launch = make_launch(shape_of(seed), parameters, statement, arguments)
    assert bounds_fault(launch, seed, "1") == bounds_fault(launch, seed, "2")
