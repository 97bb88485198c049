"""The wave instructions that `wavejit compile`'s code executes, over those of clang -O3's."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from bench.figure import Figure, Goal, Settings, Table
from bench.harness.clang import compile_program
from bench.harness.command import Engine, run
from bench.harness.own_compiler import PROCESSORS, compile_with_wavejit
from bench.harness.targets import Target
from bench.reference import Reference
from bench.workloads import make_launch


def measure(settings: Settings) -> Iterator[Figure | Table]:
    ratios: dict[str, list[float]] = {}
    for name in settings.some_kernels:
        launch = make_launch(name, settings.scale / 8)
        if "cl_khr_fp64" in launch.source:  # Outside the compiler's subset.
            continue
        reference = Reference(launch)
        for processor in PROCESSORS:
            with tempfile.TemporaryDirectory() as folder:
                own, clangs = (
                    reference.checked(run(launch, code, Engine("1"))).report["wave_instructions"]
                    for code in (
                        compile_with_wavejit(launch, processor, Path(folder)),
                        compile_program(launch, Target(processor, 32)),
                    )
                )
            ratios.setdefault(name, []).append(own / clangs)
    rows: list[list[str | float]] = [[name, *each] for name, each in ratios.items()]
    yield Table("Wave instructions / clang's", ["kernel", *PROCESSORS], rows)
    for processor, column in zip(PROCESSORS, zip(*ratios.values(), strict=True), strict=False):
        label = f"{processor}: compiled wave instructions / clang's, geometric mean"
        yield Figure(label, geometric_mean(column), "x", Goal("at most", 2))
