"""Whole processes under `--tier auto` against the better fixed tier, with an empty code cache."""

from collections.abc import Iterator

from bench.figure import Figure, Goal, Settings, Table
from bench.harness.clang import compile_program
from bench.harness.command import Engine, run_cold
from bench.reference import Reference
from bench.workloads import make_launch

TIERS = ("1", "2", "auto")
RUNS = {"short": 1 / 64, "long": 32}
MORE_ROUNDS = {"short": 3, "long": 1}  # One pause of the host would decide a run of 0.1 s.
KERNELS = ("hash", "mandelbrot", "kepler", "gemm", "sobel")


def measure(settings: Settings) -> Iterator[Figure | Table]:
    rows: list[list[str | float]] = []
    worst = dict.fromkeys(RUNS, 0.0)
    for length, scale in RUNS.items():
        for name in KERNELS:
            launch = make_launch(name, scale * settings.scale)
            reference, code = Reference(launch), compile_program(launch, settings.targets[0])
            rounds = [
                [
                    reference.checked(run_cold(launch, code, Engine(tier))[0]).process_seconds
                    for tier in TIERS
                ]
                for _ in range(settings.rounds * MORE_ROUNDS[length])
            ]
            first, second, auto = map(min, zip(*rounds, strict=True))
            worst[length] = max(worst[length], auto / min(first, second))
            rows.append([f"{name}, {length}", first * 1e3, second * 1e3, auto * 1e3])
    yield Table("A cold process, in ms", ["run", *(f"tier {tier}" for tier in TIERS)], rows)
    for length, ratio in worst.items():
        yield Figure(
            f"auto / the better tier, worst {length} run", ratio, "x", Goal("at most", 1.2)
        )
