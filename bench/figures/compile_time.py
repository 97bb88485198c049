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

LONGEST = 20_000
LANES, REGISTERS, ADDRESS = 32, 24, "v31"
OPERATIONS = {"v_add_nc_u32": np.add, "v_xor_b32": np.bitwise_xor, "v_sub_nc_u32": np.subtract}


def _cost_of_length(length: int) -> tuple[float, float]:
    """Compiles assembly in tier 2, checks what it computes, and returns the seconds and MiB."""
    choices = random.Random(length)
    values = [np.arange(LANES, dtype=np.uint32) + i for i in range(REGISTERS)]
    lines = ["s_load_b64 s[0:1], s[0:1], 0", f"v_lshlrev_b32 {ADDRESS}, 2, v0", "s_waitcnt 0"]
    lines += [f"v_add_nc_u32 v{i}, {i}, v0" for i in range(1, REGISTERS)]
    while len(lines) < length:
        # A branch that some lanes take, in which a value goes through memory.
        label, tested, moved = f"join{len(lines)}", *choices.sample(range(1, REGISTERS), 2)
        taken = values[0] < 1 + values[tested] % 32
        lines += [f"v_and_b32 v30, 31, v{tested}", "v_cmp_le_u32 vcc_lo, v0, v30"]
        lines += ["s_and_saveexec_b32 s4, vcc_lo", f"s_cbranch_execz {label}"]
        lines += [f"global_store_b32 {ADDRESS}, v{tested}, s[0:1]"]
        lines += [f"global_load_b32 v{moved}, {ADDRESS}, s[0:1]", "s_waitcnt 0"]
        lines += [f"{label}: s_mov_b32 exec_lo, s4"]
        values[moved] = np.where(taken, values[tested], values[moved])
        for result in range(1, REGISTERS):
            name = choices.choice(list(OPERATIONS))
            other = choices.choice([each for each in range(REGISTERS) if each != result])
            values[result] = OPERATIONS[name](values[result], values[other])
            lines.append(f"{name} v{result}, v{result}, v{other}")
    lines += [f"global_store_b32 {ADDRESS}, v1, s[0:1]"]
    with tempfile.TemporaryDirectory(prefix="wavejit-") as folder:
        path = Path(folder) / "long.s"
        path.write_text(
            "\n".join(
                ['.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"', "long:", *lines, "s_endpgm\n"]
            )
        )
        done, peak = run_cold(
            Launch("", "long", (1,), (LANES,), [Out("u4", LANES)]), path, Engine("2")
        )
    if not np.array_equal(done.outputs[0], values[1]):
        raise AssertionError(f"a kernel of {length} instructions gave a wrong result")
    return float(done.report["compile_seconds"]), peak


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
    short, long = (
        np.min([_cost_of_length(each) for _ in range(settings.rounds)], axis=0)
        for each in (length // 10, length)
    )
    for index, (what, unit) in enumerate([("compile time", "s"), ("peak memory", "MiB")]):
        yield Figure(f"tier 2: {what} for {length:,} instructions", long[index], unit)
        ratio = long[index] / short[index]
        yield Figure(f"tier 2: that {what} / a tenth as many's", ratio, "x", Goal("at most", 12))
