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
from bench.hip_timings import SOURCE, TARGET, Timings

GROUPS = 1024


def _start_seconds() -> float:
    start = time.perf_counter()
    subprocess.run([*exec_words(TARGET), "true"], check=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def _long_kernel(timings: Timings, program: Path, settings: Settings) -> Iterator[Figure]:
    steps = int(4000 * settings.scale)
    launch = Launch("", "mix", (GROUPS,), (256,), [Out("u4", GROUPS * 256), np.uint32(steps)])
    rounds = []
    for _ in range(settings.rounds):
        *figures, last = timings.numbers(["kernel", GROUPS, steps], "--threads", 1)
        result = run(launch, program, Engine(), repeat=5)
        if result.outputs[0][-1] != int(last):
            raise AssertionError("mix gives different results under exec and under run")
        rounds.append([*figures, median(result.report["run_seconds"])])
    under_exec, idle, under_run = map(min, zip(*rounds, strict=True))
    yield Figure("a long kernel, exec / run", under_exec / under_run, "x", Goal("at most", 1.2))
    yield Figure("an idle device's share of a core", idle * 100, "%", Goal("at most", 2))


def measure(settings: Settings) -> Iterator[Figure | Table]:
    program = build_program([SOURCE], [TARGET])
    timings = Timings(
        "", lambda words, options: [*exec_words(TARGET, *options), program, *words], settings
    )
    yield from timings.measure()
    yield from _long_kernel(timings, program, settings)
    seconds = median(_start_seconds() for _ in range(21))
    yield Figure("exec of `true`", seconds * 1e3, "ms", Goal("at most", 20))
