"""Each kernel's time over PoCL's: one thread each, warm, best of interleaved rounds."""

import itertools
from collections.abc import Iterator
from statistics import geometric_mean

from bench.figure import Figure, Goal, Settings, Table
from bench.harness.clang import compile_program
from bench.harness.command import Engine, run
from bench.harness.targets import Target
from bench.reference import Reference
from bench.workloads import make_launch

MEAN_GOALS = {"1": Goal("at most", 3), "2": Goal("at most", 0.67)}
WORST_GOALS = {"2": Goal("at most", 2)}
REPEAT = 5


def time_kernel(
    name: str, runs: list[tuple[Target, str]], settings: Settings
) -> tuple[float, list[float]]:
    """Returns PoCL's seconds, and wavejit's for each target and tier."""
    launch = make_launch(name, settings.scale)
    reference = Reference(launch)
    rounds = []
    for _ in range(settings.rounds):
        seconds = [reference.seconds(REPEAT)]
        for target, tier in runs:
            result = run(launch, compile_program(launch, target), Engine(tier), repeat=1 + REPEAT)
            seconds.append(reference.checked(result).warm_seconds)
        rounds.append(seconds)
    pocl, *wavejit = map(min, zip(*rounds, strict=True))
    return pocl, wavejit


def measure(settings: Settings) -> Iterator[Figure | Table]:
    runs = list(itertools.product(settings.targets, settings.tiers))
    labels = [f"{target.name} tier {tier}" for target, tier in runs]
    rows: list[list[str | float]] = []
    ratios = []
    for name in settings.kernels:
        pocl, wavejit = time_kernel(name, runs, settings)
        ratios.append([seconds / pocl for seconds in wavejit])
        rows.append([name, pocl * 1e3, *ratios[-1]])
    columns = dict(zip(runs, zip(*ratios, strict=True), strict=True))
    means = {key: geometric_mean(column) for key, column in columns.items()}
    rows.append(["geometric mean", "", *means.values()])
    yield Table("Time / PoCL's, one thread each", ["kernel", "PoCL ms", *labels], rows)

    for label, (target, tier) in zip(labels, runs, strict=True):
        mean, worst = means[target, tier], max(columns[target, tier])
        yield Figure(f"{label}: time / PoCL's, geometric mean", mean, "x", MEAN_GOALS.get(tier))
        yield Figure(f"{label}: time / PoCL's, worst kernel", worst, "x", WORST_GOALS.get(tier))
