"""Compiled kernels against PoCL and NumPy, under the race and wait checks."""

import os
from dataclasses import replace

import numpy as np
import pytest
from kernels import random_program
from kernels.device import pocl_outputs
from kernels.table import EXACT

from bench.harness.clang import compile_program
from bench.harness.command import Engine, run
from bench.harness.compare import check_outputs
from bench.harness.launch import In, InOut, Launch, Out
from bench.harness.own_compiler import PROCESSORS, compile_with_wavejit
from bench.harness.targets import Target
from bench.workloads import TOLERANCE, WORKLOADS, make_launch

SEEDS = range(int(os.environ.get("WAVEJIT_RANDOM_PROGRAMS", "4")))


@pytest.fixture
def outputs(tmp_path):
    def compile_and_run(launch, processor):
        code = compile_with_wavejit(launch, processor, tmp_path)
        return run(launch, code, Engine("1", checks="race,wait")).outputs

    return compile_and_run


@pytest.mark.parametrize(
    ("turn", "name"), list(enumerate(sorted(WORKLOADS.keys() - {"kepler", "roots"})))
)
def test_benchmark_kernel(outputs, turn, name):
    launch = make_launch(name, 1 / 64)
    check_outputs(name, outputs(launch, PROCESSORS[turn % 2]), pocl_outputs(launch), TOLERANCE)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_programs_agree_three_ways(outputs, seed):
    source = random_program.generate(seed, doubles=False)
    print(source)  # pytest shows this if the test fails.
    rng, count = np.random.default_rng(seed), random_program.BLOCK * random_program.VARIABLES
    inputs = rng.integers(-(2**63), 2**63, count) >> rng.choice([0, 0, 32, 56], count)
    arguments = [In(inputs), Out("u8", random_program.BLOCK * random_program.OUTPUTS)]
    launch = Launch(source, "generated", (1,), (random_program.BLOCK,), arguments, EXACT)
    processor, expected = PROCESSORS[seed % 2], pocl_outputs(launch)
    check_outputs("wavejit compile", outputs(launch, processor), expected)
    clangs = compile_program(launch, Target(processor, 32))
    check_outputs("clang", run(launch, clangs, Engine("1")).outputs, expected)


def tabulate(kind, expressions, x, y):
    lines = [f"out[{n} * {x.size} + i] = {each};" for n, each in enumerate(expressions)]
    source = f"""kernel void k(global {kind}* xs, global {kind}* ys, global {kind}* out) {{
        int i = get_global_id(0); {kind} x = xs[i], y = ys[i]; {" ".join(lines)} }}"""
    arguments = [In(x), In(y), Out(x.dtype, x.size * len(expressions))]
    return Launch(source, "k", (x.size // 64,), (64,), arguments)


def float_pairs():
    edges = np.float32([0, -0.0, 1e-45, 3e-39, 1, -2.5, 3e38, np.inf, -np.inf, np.nan, 0.5, 100])
    rng = np.random.default_rng(0)
    bits = rng.integers(0, 0x7F800000, (2, 432), "u4").view("f4")
    ordinary = (rng.standard_normal((2, 448)) * 20).astype("f4")
    return np.hstack([np.reshape(np.meshgrid(edges, edges), (2, -1)), bits, ordinary])


@pytest.mark.parametrize("processor", PROCESSORS)
def test_float_functions(outputs, processor):
    exact = {"x / y": np.divide, "sqrt(x)": lambda x, _: np.sqrt(x)}
    close = exact | {
        "rsqrt(x)": lambda x, _: 1 / np.sqrt(x),
        "1 / x": lambda x, _: 1 / x,
        "exp(x)": lambda x, _: np.exp(x),
        "__builtin_expf(x)": lambda x, _: np.exp(x),
        "__builtin_exp2f(x)": lambda x, _: np.exp2(x),
        "log(x)": lambda x, _: np.log(x),
        "log2(x)": lambda x, _: np.log2(x),
        "sin(x)": lambda x, _: np.sin(x),
        "round(x)": lambda x, _: np.copysign(np.floor(abs(x) + 0.5), x),
        "fmax(x, y)": np.fmax,
        "copysign(x, y)": np.copysign,
        "isnormal(x)": lambda x, _: (abs(x) >= 2.0**-126) & np.isfinite(x),
    }
    x, y = float_pairs()
    for table, options, error in [(exact, EXACT, 0), (close, ("-cl-std=CL1.2",), 4)]:
        (got,) = outputs(replace(tabulate("float", table, x, y), options=options), processor)
        for (name, rule), row in zip(table.items(), got.reshape(-1, x.size), strict=True):
            with np.errstate(all="ignore"):
                wanted = rule(x.astype("f8"), y.astype("f8")).astype("f4")
            np.testing.assert_allclose(row, wanted, error * 2.0**-23, error * 2e-45, err_msg=name)


def test_integers_memory_and_atomics(outputs):
    expressions = [
        *(f"x {op} {divisor}" for op in "/%" for divisor in ("(y | 1)", "7", "-16", "641u")),
        "(uint)x / (uint)(y | 1)",
        "as_int((float)upsample(x, (uint)y))",
        "(long)(x * 1024.5f) >> 9",
        "as_int(as_uchar4(x).wzyx + as_uchar4(y))",
        "as_int2(x > y ? as_double((int2)(x, y)) : 2.5).y",
        '"a constant table"[x & 15]',
        "(vstore3((int3)(x, y, 1), i, xs + 1024), vload3(i, xs + 1024).y)",
        "atomic_max(xs + i, y) - atomic_cmpxchg(xs + i, y, 5) + xs[i]",
    ]
    rng = np.random.default_rng(1)
    x, y = rng.integers(1 - 2**31, 2**31, (2, 1024), "i4") >> rng.integers(0, 31, (2, 1024), "i4")
    launch = tabulate("int", expressions, x, y)
    launch = replace(launch, arguments=[InOut(np.tile(x, 4)), *launch.arguments[1:]])
    for processor in PROCESSORS:
        check_outputs(processor, outputs(launch, processor), pocl_outputs(launch))


def test_a_loop_too_long_for_a_short_branch(tmp_path):
    factors = range(3, 7503, 2)
    body = "".join(f"h = (h * {factor}u) ^ (h >> 7);" for factor in factors)
    source = (
        f"kernel void k(global uint* x, int n) {{ uint h = *x; while (n--) {{ {body} }} *x = h; }}"
    )
    expected = np.uint32([12345])
    launch = Launch(source, "k", (1,), (1,), [InOut(expected.copy()), np.int32(2)])
    for factor in [*factors] * 2:
        expected = (expected * np.uint32(factor)) ^ (expected >> 7)
    code = compile_with_wavejit(launch, "gfx1201", tmp_path)
    check_outputs("k", run(launch, code, Engine("1")).outputs, [expected])
