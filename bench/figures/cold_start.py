"""The whole process for a small kernel, with an empty code cache and default options."""

from collections.abc import Iterator
from statistics import median

from bench.figure import Figure, Goal, Settings
from bench.harness.clang import compile_program
from bench.harness.command import Engine, run_cold
from bench.reference import Reference
from bench.workloads import make_launch


def measure(settings: Settings) -> Iterator[Figure]:
    launch = make_launch("saxpy", 2**-11)
    reference = Reference(launch)
    code = compile_program(launch, settings.targets[0])
    runs = [run_cold(launch, code, Engine(threads=None)) for _ in range(settings.rounds)]
    seconds = median(reference.checked(result).process_seconds for result, _ in runs)
    peak = max(mebibytes for _, mebibytes in runs)
    yield Figure("small kernel, cold process: time", seconds, "s", Goal("at most", 0.3))
    yield Figure("small kernel, cold process: peak memory", peak, "MiB", Goal("at most", 150))
