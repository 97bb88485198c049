"""What `--check` costs beside tier 1, on one thread. A finding stops the run."""

from collections.abc import Iterator
from statistics import geometric_mean, median

from bench.figure import Figure, Goal, Settings, Table
from bench.harness.clang import compile_program
from bench.harness.command import Engine, run
from bench.reference import Reference
from bench.workloads import make_launch

CHECKS = ("race,wait", "uninit")


def measure(settings: Settings) -> Iterator[Figure | Table]:
    rows: list[list[str | float]] = []
    ratios = []
    for name in settings.some_kernels:
        launch = make_launch(name, settings.scale / 8)
        reference, code = Reference(launch), compile_program(launch, settings.targets[0])
        rounds = [
            [
                reference.checked(
                    run(launch, code, Engine("1", checks=checks), repeat=2)
                ).warm_seconds
                for checks in ("", *CHECKS)
            ]
            for _ in range(settings.rounds)
        ]
        # The best of the short runs would catch quiet moments that the long ones cannot.
        ratios.append([median(times[i] / times[0] for times in rounds) for i in (1, 2)])
        rows.append([name, median(times[0] for times in rounds) * 1e3, *ratios[-1]])
    yield Table("Time with checks / tier 1's", ["kernel", "tier 1 ms", *CHECKS], rows)
    race, uninit = map(geometric_mean, zip(*ratios, strict=True))
    yield Figure("race,wait / tier 1, geometric mean", race, "x", Goal("at most", 5))
    yield Figure("uninit / tier 1, geometric mean", uninit, "x")
