"""Triton's attention and softmax beside TRITON_INTERPRET=1: a first call, and the best later."""

import tempfile
from collections.abc import Iterator

from bench.figure import Figure, Settings, Table
from bench.harness.worker import start_worker
from bench.triton_runs import WORKS, time_calls

TARGETS = ("gfx1100", "gfx942")
INTERPRETER = "interpreter"


def _time(name: str, engine: str, settings: Settings) -> tuple[str, dict[str, float]]:
    """Returns the title, and the cold and warm seconds, in a new process with empty caches."""
    # wavejit needs more calls, since the first few run while tier 2 compiles.
    calls = 1 + settings.rounds * (1 if engine == INTERPRETER else 10)
    with tempfile.TemporaryDirectory(prefix="wavejit-") as folder:
        variables = {name: f"{folder}/{name}" for name in ("WAVEJIT_CACHE_DIR", "TRITON_CACHE_DIR")}
        variables["TRITON_INTERPRET"] = str(int(engine == INTERPRETER))
        variables["OPENBLAS_NUM_THREADS"] = "1"  # For NumPy, which the interpreter runs on.
        variables["TRITON_DEFAULT_FP_FUSION"] = "1"  # As by default, but without a warning.
        with start_worker(variables) as worker:
            title, seconds = worker.submit(time_calls, name, engine, settings.scale, calls).result()
    return title, {"cold": seconds[0], "warm": min(seconds[1:])}


def measure(settings: Settings) -> Iterator[Figure | Table]:
    rows: list[list[str | float]] = []
    for name in WORKS:
        title, theirs = _time(name, INTERPRETER, settings)
        rows.append([f"{title}, {INTERPRETER}", *(each * 1e3 for each in theirs.values())])
        for target in TARGETS:
            _, ours = _time(name, target, settings)
            rows.append([f"{title}, {target}", *(each * 1e3 for each in ours.values())])
            for state in ours:
                label = f"Triton {name}, {target}, {state}: speed / the interpreter's"
                yield Figure(label, theirs[state] / ours[state], "x")
    yield Table("A Triton call, one thread each", ["kernel", "cold ms", "warm ms"], rows)
