"""What `wavejit exec` costs: to start, to launch, to copy, to run a long kernel and to sit idle."""

import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np

from bench.figure import Figure, Goal, Settings, Table
from bench.harness.command import Engine, run
from bench.harness.hip import build_program, exec_words
from bench.harness.launch import Launch, Out
from bench.harness.process import on_cores, output_of

GROUPS = 1024
COPIES = ("hipMemcpy to the device", "hipMemcpy within it", "hipMemcpy from it", "hipMemset")


def _start_seconds() -> float:
    start = time.perf_counter()
    subprocess.run([*exec_words("gfx1100"), "true"], check=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def _numbers(command: list[object]) -> list[float]:
    return list(map(float, output_of(command).split()))


def _launches(program: Path, settings: Settings) -> Iterator[Figure]:
    for cores, where in ((2, ""), (1, ", held to one core")):
        command = on_cores(cores, [*exec_words("gfx1100"), program, "launch"])
        seconds = min(_numbers(command)[0] for _ in range(settings.rounds))
        yield Figure(
            f"an empty HIP launch and wait{where}", seconds * 1e6, "µs", Goal("at most", 100)
        )


def _copies(program: Path, settings: Settings) -> Iterator[Figure | Table]:
    mebibytes = round(64 * settings.scale)
    command = [*exec_words("gfx1100", "--threads", 1), program, "copies", mebibytes << 20]
    best = np.min([_numbers(command) for _ in range(settings.rounds)], axis=0).reshape(-1, 2)
    rows: list[list[str | float]] = []
    for name, (ours, hosts) in zip(COPIES, best.tolist(), strict=True):
        rows.append([name, ours * 1e3, hosts * 1e3])
        yield Figure(f"{mebibytes} MiB {name} / the host's", ours / hosts, "x", Goal("at most", 3))
    yield Table(f"{mebibytes} MiB, one thread each", ["", "ms", "the host's ms"], rows)


def _long_kernel(program: Path, settings: Settings) -> Iterator[Figure]:
    steps = int(4000 * settings.scale)
    launch = Launch("", "mix", (GROUPS,), (256,), [Out("u4", GROUPS * 256), np.uint32(steps)])
    command = [*exec_words("gfx1100", "--threads", 1), program, "kernel", GROUPS, steps]
    rounds = []
    for _ in range(settings.rounds):
        *figures, last = _numbers(command)
        result = run(launch, program, Engine(), repeat=5)
        if result.outputs[0][-1] != int(last):
            raise AssertionError("mix gives different results under exec and under run")
        rounds.append([*figures, median(result.report["run_seconds"])])
    under_exec, idle, under_run = map(min, zip(*rounds, strict=True))
    yield Figure("a long kernel, exec / run", under_exec / under_run, "x", Goal("at most", 1.2))
    yield Figure("an idle device's share of a core", idle * 100, "%", Goal("at most", 2))


def measure(settings: Settings) -> Iterator[Figure | Table]:
    program = build_program([Path(__file__).parents[1] / "device.hip"], ["gfx1100"])
    for part in (_launches, _copies, _long_kernel):
        yield from part(program, settings)
    seconds = median(_start_seconds() for _ in range(21))
    yield Figure("exec of `true`", seconds * 1e3, "ms", Goal("at most", 20))
