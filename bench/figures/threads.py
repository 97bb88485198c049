"""The speed of two threads against one, on a compute-bound kernel."""

from collections.abc import Iterator

from bench.figure import Figure, Goal, Settings
from bench.harness.clang import compile_program
from bench.harness.command import Engine, run
from bench.reference import Reference
from bench.workloads import make_launch


def measure(settings: Settings) -> Iterator[Figure]:
    launch = make_launch("hash", 8 * settings.scale)
    reference = Reference(launch)
    code = compile_program(launch, settings.targets[0])
    for tier in settings.tiers:
        seconds: dict[int, list[float]] = {1: [], 2: []}
        for threads in [1, 2] * settings.rounds:
            result = run(launch, code, Engine(tier, threads), repeat=4)
            seconds[threads].append(reference.checked(result).warm_seconds)
        speedup = min(seconds[1]) / min(seconds[2])
        goal = Goal("at least", 1.7 if tier == "1" else 1.8)
        yield Figure(f"tier {tier}: two threads against one", speedup, "x", goal)
