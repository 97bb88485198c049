"""Time, and memory beyond the buffers, when the grid is ten times as large."""

from collections.abc import Iterator

from bench.figure import Figure, Goal, Settings
from bench.harness.clang import compile_program
from bench.harness.command import Engine, run, run_cold
from bench.reference import Reference
from bench.workloads import make_launch

# Ten times the time and no more memory, with room for noise and for the allocator's rounding.
TIME_GOAL = Goal("at most", 11)
MEMORY_GOAL = Goal("at most", 2)


def measure(settings: Settings) -> Iterator[Figure]:
    launches = [make_launch("hash", factor * settings.scale) for factor in (2, 20)]
    references = [Reference(launch) for launch in launches]
    code = compile_program(launches[0], settings.targets[0])
    for tier in settings.tiers:
        seconds, overhead = [], []
        for launch, reference in zip(launches, references, strict=True):
            timed = run(launch, code, Engine(tier), repeat=1 + settings.rounds)
            seconds.append(reference.checked(timed).warm_seconds)
            # Memory comes from a single run, since repeats may keep a copy of the buffers.
            _, peak = run_cold(launch, code, Engine(tier))
            overhead.append(peak - launch.buffer_bytes / 2**20)
        label = f"tier {tier}: grid x10"
        yield Figure(f"{label}, time", seconds[1] / seconds[0], "x", TIME_GOAL)
        growth = overhead[1] - overhead[0]
        yield Figure(f"{label}, more memory beyond buffers", growth, "MiB", MEMORY_GOAL)
