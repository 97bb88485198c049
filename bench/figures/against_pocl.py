"""Each kernel's time over the faster OpenCL peer's: one thread each, warm, best of rounds."""

import itertools
from collections.abc import Iterator, Sequence
from statistics import geometric_mean

from bench import peers
from bench.figure import Figure, Goal, Settings, Table
from bench.harness.clang import compile_program
from bench.harness.command import Engine, run
from bench.harness.targets import Target
from bench.reference import Reference
from bench.workloads import make_launch

REPEAT = 5


def time_kernel(
    name: str, runs: list[tuple[Target, str]], settings: Settings, beside: Sequence[str] = ()
) -> tuple[list[float], list[float]]:
    """Returns the seconds of each peer in `beside`, and wavejit's for each target and tier."""
    launch = make_launch(name, settings.scale)
    reference = Reference(launch)
    rounds = []
    for _ in range(settings.rounds):
        seconds = [peers.seconds(peer, name, settings.scale, REPEAT, reference) for peer in beside]
        for target, tier in runs:
            result = run(launch, compile_program(launch, target), Engine(tier), repeat=1 + REPEAT)
            seconds.append(reference.checked(result).warm_seconds)
        rounds.append(seconds)
    best = list(map(min, zip(*rounds, strict=True)))
    return best[: len(beside)], best[len(beside) :]


def compare(
    title: str, kernels: Sequence[str], tiers: Sequence[str], settings: Settings
) -> Iterator[Figure | Table]:
    runs = list(itertools.product(settings.targets, tiers))
    labels = [f"{target.name} tier {tier}" for target, tier in runs]
    rows: list[list[str | float]] = []
    ratios = []
    for name in kernels:
        theirs, ours = time_kernel(name, runs, settings, settings.peers)
        ratios.append([seconds / min(theirs) for seconds in ours])
        rows.append([name, *(seconds * 1e3 for seconds in theirs), *ratios[-1]])
    means = [geometric_mean(column) for column in zip(*ratios, strict=True)]
    rows.append(["geometric mean", *[""] * len(settings.peers), *means])
    columns = ["kernel", *(f"{peers.TITLES[peer]} ms" for peer in settings.peers), *labels]
    yield Table(f"{title}: time / the faster peer's, one thread each", columns, rows)
    for label, mean in zip(labels, means, strict=True):
        yield Figure(f"{title}, {label}: time / the faster peer's, geometric mean", mean, "x")
    with_barrier = [
        row
        for name, row in zip(kernels, ratios, strict=True)
        if "barrier(" in make_launch(name, 1 / 64).source
    ]
    for (target, tier), column in zip(runs, zip(*with_barrier, strict=True), strict=False):
        if tier != "1":
            name = f"{title}, {target.name} tier {tier}: the same, for those with a barrier"
            yield Figure(name, geometric_mean(column), "x", Goal("at most", 0.67))


def measure(settings: Settings) -> Iterator[Figure | Table]:
    return compare("OpenCL kernels", settings.kernels, settings.tiers, settings)
