"""Each kernel's time on a target of each generation, over its time on the first."""

from collections.abc import Iterator
from statistics import geometric_mean

from bench.figure import Figure, Goal, Settings, Table
from bench.figures.against_pocl import time_kernel
from bench.harness.targets import Target

TARGETS = [
    *(Target(processor, 32) for processor in ("gfx1100", "gfx1151", "gfx1201")),
    *(Target(processor, 64) for processor in ("gfx90a", "gfx942", "gfx950")),
]
GOAL = Goal("at most", 1.5)


def measure(settings: Settings) -> Iterator[Figure | Table]:
    first, *others = (target.name for target in TARGETS)
    tier = settings.tiers[-1]
    rows: list[list[str | float]] = []
    ratios = []
    for name in settings.some_kernels:
        _, (base, *rest) = time_kernel(name, [(target, tier) for target in TARGETS], settings)
        ratios.append([seconds / base for seconds in rest])
        rows.append([name, base * 1e3, *ratios[-1]])
    means = [geometric_mean(column) for column in zip(*ratios, strict=True)]
    rows.append(["geometric mean", "", *means])
    yield Table(f"Tier {tier}: time / {first}'s", ["kernel", f"{first} ms", *others], rows)
    for target, mean in zip(others, means, strict=True):
        yield Figure(f"{target} tier {tier}: time / {first}'s, geometric mean", mean, "x", GOAL)
