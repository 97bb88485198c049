"""What a launch and a load cost a C and a Python program, in time and in memory."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from statistics import median

from bench.figure import Figure, Goal, Settings
from bench.harness.clang import compile_program
from bench.harness.launch import Launch
from bench.harness.paths import BUILD

_SOURCE = """kernel void saxpy(global float* y, global const float* x, float a) {
  y[get_global_id(0)] += a * x[get_global_id(0)];
}"""


def _figures(language: str, command: list[str], goal: float) -> Iterator[Figure]:
    # With an empty cache, the move to tier 2 falls inside the warm-up.
    with tempfile.TemporaryDirectory(prefix="wavejit-") as cache:
        paths = os.pathsep.join(map(str, (BUILD.parent, BUILD / "python")))
        environment = {**os.environ, "WAVEJIT_CACHE_DIR": cache, "PYTHONPATH": paths}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"launches from {language}: {done.stderr.strip()}")
    report = json.loads(done.stdout)
    microseconds = median(report["launch_seconds"]) * 1e6
    yield Figure(f"warm one-wave launch from {language}", microseconds, "µs", Goal("at most", goal))
    warm_up = report["warm_up_growth"] / 2**20
    yield Figure(f"memory growth while tier 2 starts, from {language}", warm_up, "MiB")
    for work, growth in (
        (f"{report['launches']:,} launches", report["launch_growth"]),
        (f"{report['loads']:,} loads and unloads", report["load_growth"]),
    ):
        name = f"memory growth over {work} from {language}"
        yield Figure(name, growth / 2**20, "MiB", Goal("at most", 1))


def measure(settings: Settings) -> Iterator[Figure]:
    target = settings.targets[0]
    code = str(compile_program(Launch(_SOURCE, "saxpy", (1,), (32,), []), target))
    yield from _figures("C", [str(BUILD / "bench" / "launches"), code, target.processor], 20)
    yield from _figures("Python", [sys.executable, "-m", "bench.python_launches", code], 50)
