"""Kernels that keep few lanes busy or gather short rows, timed as in against_pocl."""

from collections.abc import Iterator

from bench.figure import Figure, Settings, Table
from bench.figures.against_pocl import WORST_GOALS, time_kernel
from bench.workloads import HARD_WORKLOADS


def measure(settings: Settings) -> Iterator[Figure | Table]:
    runs = [(target, "2") for target in settings.targets]
    rows: list[list[str | float]] = []
    worst = 0.0
    for name in HARD_WORKLOADS:
        pocl, wavejit = time_kernel(name, runs, settings)
        rows.append([name, pocl * 1e3, *(seconds / pocl for seconds in wavejit)])
        worst = max(worst, max(wavejit) / pocl)
    columns = ["kernel", "PoCL ms", *(target.name for target in settings.targets)]
    yield Table("Hard shapes: tier 2 time / PoCL's, one thread each", columns, rows)
    yield Figure("hard shapes, tier 2: time / PoCL's, worst kernel", worst, "x", WORST_GOALS["2"])
