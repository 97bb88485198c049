"""Finds what generated code a process loaded, from the names that it gives to perf."""

import tempfile
from pathlib import Path

from bench.harness.command import Engine, run


def run_with_perf_names(launch, code, tier, **environment):
    with tempfile.NamedTemporaryFile("r") as pid:
        result = run(
            launch,
            code,
            Engine(tier),
            environment={"WAVEJIT_PERF": "1", **environment},
            wrapper=["sh", "-c", 'echo $$ >"$0" && exec "$@"', pid.name],
        )
        symbols = Path(f"/tmp/perf-{pid.read().strip()}.map")
    names = [line.split(" ", 2)[2] for line in symbols.read_text().splitlines()]
    symbols.unlink()
    return result, names
