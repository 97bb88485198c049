"""Compile time: with a warm cache against a cold one, and for a kernel ten times as long."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bench.figure import Figure, Goal, Settings
from bench.harness.clang import compile_program
from bench.harness.command import Engine, run, run_cold
from bench.harness.launch import Launch, Out
from bench.workloads import make_launch

LONGEST = 50_000
LANES, REGISTERS = 32, 24
OPERATIONS = {"v_add_nc_u32": np.add, "v_xor_b32": np.bitwise_xor, "v_sub_nc_u32": np.subtract}


def _seconds_for_length(length: int) -> float:
    """Compiles straight-line assembly in tier 2, and checks what it computes."""
    choices = random.Random(length)
    values = [np.arange(LANES, dtype=np.uint32) + i for i in range(REGISTERS)]
    lines = ["s_load_b64 s[0:1], s[0:1], 0"]
    lines += [f"v_add_nc_u32 v{i}, {i}, v0" for i in range(1, REGISTERS)]
    for i in range(length):
        name, result = choices.choice(list(OPERATIONS)), 1 + i % (REGISTERS - 1)
        other = choices.choice([each for each in range(REGISTERS) if each != result])
        values[result] = OPERATIONS[name](values[result], values[other])
        lines.append(f"{name} v{result}, v{result}, v{other}")
    lines += ["v_lshlrev_b32 v0, 2, v0", "s_waitcnt 0", "global_store_b32 v0, v1, s[0:1]"]
    with tempfile.TemporaryDirectory(prefix="wavejit-") as folder:
        path = Path(folder) / "long.s"
        path.write_text(
            "\n".join(
                ['.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"', "long:", *lines, "s_endpgm\n"]
            )
        )
        done, _ = run_cold(
            Launch("", "long", (1,), (LANES,), [Out("u4", LANES)]), path, Engine("2")
        )
    if not np.array_equal(done.outputs[0], values[1]):
        raise AssertionError(f"a kernel of {length} instructions gave a wrong result")
    return float(done.report["compile_seconds"])


def measure(settings: Settings) -> Iterator[Figure]:
    for tier in settings.tiers:
        cold = warm = 0.0
        for name in settings.some_kernels:
            launch = make_launch(name, 1 / 64)
            code = compile_program(launch, settings.targets[0])
            with tempfile.TemporaryDirectory(prefix="wavejit-") as cache:
                first, second = (
                    run(launch, code, Engine(tier), environment={"WAVEJIT_CACHE_DIR": cache})
                    for _ in range(2)
                )
            cold += first.report["compile_seconds"]
            warm += second.report["compile_seconds"]
        yield Figure(f"tier {tier}: warm compile / cold", warm / cold, "x", Goal("at most", 0.2))
    length = int(LONGEST * settings.scale)
    rounds = [
        (_seconds_for_length(length // 10), _seconds_for_length(length))
        for _ in range(settings.rounds)
    ]
    short, long = map(min, zip(*rounds, strict=True))
    yield Figure(f"tier 2: compile time for {length:,} instructions", long, "s")
    yield Figure("tier 2: that / a tenth as many", long / short, "x", Goal("at most", 12))
