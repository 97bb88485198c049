"""What a launch and a load cost a C program, in time and in memory."""

import json
import subprocess
from collections.abc import Iterator
from statistics import median

from bench.figure import Figure, Goal, Settings
from bench.harness.clang import compile_program
from bench.harness.launch import Launch
from bench.harness.paths import BUILD

_SOURCE = "kernel void count(global uint* counts) { ++counts[get_global_id(0)]; }"


def measure(settings: Settings) -> Iterator[Figure]:
    target = settings.targets[0]
    code = compile_program(Launch(_SOURCE, "count", (1,), (32,), []), target)
    done = subprocess.run(
        [BUILD / "bench" / "launches", code, target.processor], capture_output=True, text=True
    )
    if done.returncode != 0:
        raise RuntimeError(f"launches from C: {done.stderr.strip()}")
    report = json.loads(done.stdout)
    microseconds = median(report["launch_seconds"]) * 1e6
    yield Figure("warm one-wave launch from C", microseconds, "µs", Goal("at most", 20))
    for work, growth in (
        (f"{report['launches']:,} launches", report["launch_growth"]),
        (f"{report['loads']:,} loads and unloads", report["load_growth"]),
    ):
        yield Figure(f"memory growth over {work} from C", growth / 2**20, "MiB", Goal("at most", 1))
