"""Triton's kernels beside TRITON_INTERPRET=1, and the cost of a launch through the driver."""

import os
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.figure import Figure, Goal, Settings, Table
from bench.harness import torch_python
from bench.harness.worker import start_worker
from bench.triton_runs import WORKS, time_calls

TARGETS = ("gfx1100", "gfx942")
INTERPRETER = "interpreter"
STATES = ("empty caches", "first launch", "first launch after Triton's start", "warm")
GOALS = {"first launch": 10, "warm": 100}


def _time(name: str, engine: str, settings: Settings) -> tuple[str, list[float]]:
    """Returns the title, and the seconds in each of the states."""

    def in_new_process(
        codes: str, calls: int, starts_triton: bool = False
    ) -> tuple[str, list[float]]:
        variables = {
            "WAVEJIT_CACHE_DIR": f"{folder}/{codes}",
            "TRITON_CACHE_DIR": f"{folder}/triton",
            "TRITON_INTERPRET": str(int(engine == INTERPRETER)),
            "OPENBLAS_NUM_THREADS": "1",  # For NumPy, which the interpreter runs on.
            "TRITON_DEFAULT_FP_FUSION": "1",  # As by default, but without a warning.
        }
        with start_worker(variables) as worker:
            return worker.submit(
                time_calls, name, engine, settings.scale, calls, starts_triton
            ).result()

    with tempfile.TemporaryDirectory(prefix="wavejit-") as folder:
        if engine == INTERPRETER:
            title, (first, *later) = in_new_process("none", 1 + settings.rounds)
            return title, [first, first, first, min(later)]
        # The first few calls run while tier 2 compiles.
        title, (cold, *later) = in_new_process("all", 1 + 10 * settings.rounds)
        firsts = [in_new_process(str(starts), 1, starts)[1][0] for starts in (False, True)]
        return title, [cold, *firsts, min(later)]


def _launch_microseconds() -> float:
    script = Path(__file__).parents[1] / "triton_launches.py"
    command = [str(torch_python.PYTHON), "-m", "wavejit.triton", str(script)]
    return float(subprocess.check_output(command, env=os.environ | torch_python.VARIABLES))


def measure(settings: Settings) -> Iterator[Figure | Table]:
    rows: list[list[str | float]] = []
    speedups = []
    for name in WORKS:
        title, theirs = _time(name, INTERPRETER, settings)
        rows.append([f"{title}, {INTERPRETER}", *(each * 1e3 for each in theirs)])
        for target in TARGETS:
            _, ours = _time(name, target, settings)
            rows.append([f"{title}, {target}", *(each * 1e3 for each in ours)])
            speedups.append([a / b for a, b in zip(theirs, ours, strict=True)])
    yield Table("A Triton call in ms, one thread each", ["kernel", *STATES], rows)
    for state, column in zip(STATES, zip(*speedups, strict=True), strict=True):
        goal = Goal("at least", GOALS[state]) if state in GOALS else None
        label = f"Triton, {state}: speed / the interpreter's, geometric mean"
        yield Figure(label, statistics.geometric_mean(column), "x", goal)
    yield Figure(
        "Triton: a warm launch of one wave", _launch_microseconds(), "us", Goal("at most", 100)
    )
