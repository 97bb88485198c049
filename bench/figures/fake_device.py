"""What `wavejit exec` costs: to start, to launch, to run a long kernel and to sit idle."""

import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np

from bench.figure import Figure, Goal, Settings
from bench.harness.command import Engine, run
from bench.harness.hip import build_program, exec_words
from bench.harness.launch import Launch, Out

GROUPS = 1024


def _start_seconds() -> float:
    start = time.perf_counter()
    subprocess.run([*exec_words("gfx1100"), "true"], check=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def measure(settings: Settings) -> Iterator[Figure]:
    seconds = median(_start_seconds() for _ in range(21))
    yield Figure("exec of `true`", seconds * 1e3, "ms", Goal("at most", 20))

    program = build_program([Path(__file__).parents[1] / "device.hip"], ["gfx1100"])
    steps = int(4000 * settings.scale)
    launch = Launch("", "mix", (GROUPS,), (256,), [Out("u4", GROUPS * 256), np.uint32(steps)])
    command = [*exec_words("gfx1100", "--threads", 1), str(program), str(GROUPS), str(steps)]
    rounds = []
    for _ in range(settings.rounds):
        *figures, last = subprocess.check_output(command, text=True).split()
        result = run(launch, program, Engine(), repeat=5)
        if result.outputs[0][-1] != int(last):
            raise AssertionError("mix gives different results under exec and under run")
        rounds.append([*map(float, figures), median(result.report["run_seconds"])])
    empty, under_exec, idle, under_run = map(min, zip(*rounds, strict=True))
    yield Figure("an empty HIP launch and wait", empty * 1e6, "µs", Goal("at most", 100))
    yield Figure("a long kernel, exec / run", under_exec / under_run, "x", Goal("at most", 1.2))
    yield Figure("an idle device's share of a core", idle * 100, "%", Goal("at most", 2))
