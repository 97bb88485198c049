"""What the checks and the debugger cost on the OpenCL kernels. A finding stops the run."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import geometric_mean, median

from bench.figure import Figure, Goal, Settings, Table
from bench.harness.clang import compile_program
from bench.harness.command import Engine, run, seconds_to_last_group
from bench.reference import Reference
from bench.workloads import make_launch

RACES = Engine("1", threads=2, checks="race,wait")
ENGINES = {
    "tier 1": Engine("1"),
    "tier 2": Engine("2", threads=2),
    "memory": Engine("2", threads=2, checks="memory"),
    "race,wait": replace(RACES, threads=1),
    "race,wait on two": RACES,
    "uninit": Engine("1", checks="uninit"),
}
RATIOS = {
    ("memory", "tier 2"): Goal("at most", 1.5),
    ("race,wait", "tier 1"): Goal("at most", 5),
    ("race,wait on two", "baseline"): Goal("at most", 0.5),
    ("uninit", "tier 1"): None,
    ("breakpoint", "tier 1"): Goal("at most", 2),
}


def _time_kernel(name: str, settings: Settings) -> list[dict[str, float]]:
    launch = make_launch(name, settings.scale / 8)
    reference, code = Reference(launch), compile_program(launch, settings.targets[0])
    engines = dict(ENGINES)
    if settings.baseline is not None:
        engines["baseline"] = replace(RACES, command=settings.baseline)
    return [
        {
            label: reference.checked(run(launch, code, engine, repeat=3)).warm_seconds
            for label, engine in engines.items()
        }
        | {"breakpoint": seconds_to_last_group(launch, code)}
        for _ in range(settings.rounds)
    ]


def measure(settings: Settings) -> Iterator[Figure | Table]:
    pairs = [pair for pair in RATIOS if pair[1] != "baseline" or settings.baseline is not None]
    rows: list[list[str | float]] = []
    ratios = []
    for name in settings.some_kernels:
        rounds = _time_kernel(name, settings)
        # The best of the short runs would catch quiet moments that the long ones cannot.
        ratios.append([median(times[a] / times[b] for times in rounds) for a, b in pairs])
        rows.append([name, median(times["tier 1"] for times in rounds) * 1e3, *ratios[-1]])
    labels = [" / ".join(pair) for pair in pairs]
    yield Table("Time with checks and in the debugger", ["kernel", "tier 1 ms", *labels], rows)
    for pair, label, column in zip(pairs, labels, zip(*ratios, strict=True), strict=True):
        yield Figure(f"{label}, geometric mean", geometric_mean(column), "x", RATIOS[pair])
