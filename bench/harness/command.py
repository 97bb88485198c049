"""Runs a launch with `wavejit run`."""

import json
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bench.harness.launch import Argument, Array, In, InOut, Launch, Local, Out
from bench.harness.paths import WAVEJIT

TIMEOUT_SECONDS = 300


@dataclass(frozen=True)
class Engine:
    """How wavejit is to run. `threads` of None leaves the command's default."""

    tier: str = "auto"
    threads: int | None = 1
    host: str = "native"
    checks: str = ""
    command: Path = WAVEJIT


@dataclass(frozen=True)
class Result:
    outputs: list[Array]
    report: dict[str, Any]
    process_seconds: float

    @property
    def warm_seconds(self) -> float:
        """The best repeat but the first, which pays for compiling and page faults."""
        return float(min(self.report["run_seconds"][1:]))


def _type_name(dtype: np.dtype[Any]) -> str:
    return f"{dtype.kind}{dtype.itemsize * 8}"


def _stage(argument: Argument, stem: Path) -> str:
    """Writes the argument's input file, if it has one, and returns its --arg text."""
    if isinstance(argument, Local):
        return f"local:{argument.size_bytes}"
    if isinstance(argument, Out):
        return f"out:{_type_name(argument.data.dtype)}:{argument.data.size}:{stem}.out"
    if isinstance(argument, In | InOut):
        argument.data.tofile(f"{stem}.in")
        return f"in:{stem}.in" if isinstance(argument, In) else f"inout:{stem}.in:{stem}.out"
    return f"{_type_name(argument.dtype)}:{argument.item()!r}"


def _words(launch: Launch, code_object: Path, folder: Path) -> list[str]:
    words = [str(code_object), "--kernel", launch.kernel]
    words += ["--groups", ",".join(map(str, launch.groups))]
    words += ["--block", ",".join(map(str, launch.block))]
    for index, argument in enumerate(launch.arguments):
        words += ["--arg", _stage(argument, folder / str(index))]
    return words


def run(
    launch: Launch,
    code_object: Path,
    engine: Engine,
    *,
    repeat: int = 1,
    environment: Mapping[str, str] | None = None,
    wrapper: Sequence[str] = (),
) -> Result:
    """Runs one process, under the command `wrapper` if given. Raises if it fails."""
    variables = {**os.environ, **(environment or {})}
    if engine.host != "native":
        variables["WAVEJIT_HOST"] = engine.host
    with tempfile.TemporaryDirectory(prefix="wavejit-") as name:
        folder = Path(name)
        command = [*wrapper, str(engine.command), "run", *_words(launch, code_object, folder)]
        command += ["--tier", engine.tier, "--repeat", str(repeat)]
        command += ["--json", str(folder / "report.json")]
        if engine.checks:
            command += ["--check", engine.checks]
        if engine.threads is not None:
            command += ["--threads", str(engine.threads)]

        start = time.perf_counter()
        done = subprocess.run(
            command, env=variables, capture_output=True, text=True, timeout=TIMEOUT_SECONDS
        )
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise RuntimeError(f"{done.stderr}status {done.returncode} from {shlex.join(command)}")
        outputs = [
            np.fromfile(folder / f"{index}.out", argument.data.dtype)
            for index, argument in enumerate(launch.arguments)
            if isinstance(argument, InOut)
        ]
        return Result(outputs, json.loads((folder / "report.json").read_text()), seconds)


def run_cold(launch: Launch, code_object: Path, engine: Engine) -> tuple[Result, float]:
    """Runs with an empty code cache. Returns the result and peak resident memory in MiB."""
    with tempfile.TemporaryDirectory(prefix="wavejit-") as name:
        peak = Path(name) / "peak"
        # A direct child would inherit this process's high-water mark; GNU time's child does not.
        result = run(
            launch,
            code_object,
            engine,
            environment={"WAVEJIT_CACHE_DIR": str(Path(name) / "cache")},
            wrapper=["time", "--format=%M", f"--output={peak}"],
        )
        return result, int(peak.read_text()) / 1024


def seconds_to_last_group(launch: Launch, code_object: Path) -> float:
    """How long the debugger takes to a breakpoint there, when it runs again from the start."""
    last = ",".join(str(count - 1) for count in launch.groups)
    with tempfile.TemporaryDirectory(prefix="wavejit-") as name:
        command = [str(WAVEJIT), "debug", *_words(launch, code_object, Path(name))]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as debugger:
            assert debugger.stdin is not None and debugger.stdout is not None
            debugger.stdin.write(f"break {launch.kernel} group {last}\n")
            times = []
            for _ in range(3):
                start = time.perf_counter()
                debugger.stdin.write("run\n")
                ends = ("Breakpoint 1:", "The kernel ended", "error")
                answer = next(line for line in debugger.stdout if line.startswith(ends))
                times.append(time.perf_counter() - start)
                if not answer.startswith(ends[0]):
                    raise RuntimeError(f"{answer}from {shlex.join(command)}")
    return min(times[1:])
