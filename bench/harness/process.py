"""Runs a program whose failure ends the work."""

import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence

TIMEOUT_SECONDS = 600


def output_of(
    command: Sequence[object],
    variables: Mapping[str, str] | None = None,
    timeout: float | None = TIMEOUT_SECONDS,
) -> str:
    """Returns standard output. A failure raises RuntimeError, with the end of what was printed."""
    words = list(map(str, command))
    try:
        done = subprocess.run(
            words,
            env={**os.environ, **(variables or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        raise RuntimeError(f"no end after {timeout} s of {describe(words)}") from None
    if done.returncode != 0:
        printed = done.stdout[-2000:] + done.stderr[-4000:]
        raise RuntimeError(f"{printed}status {done.returncode} from {describe(words)}")
    return done.stdout


def on_cores(count: int, command: Sequence[object]) -> list[object]:
    cores = sorted(os.sched_getaffinity(0))[:count]
    return ["taskset", "--cpu-list", ",".join(map(str, cores)), *command]


def describe(words: list[str]) -> str:
    """The command as shell text, without the mounts of one that runs in the Debian root."""
    return shlex.join(words[words.index("--") + 1 :] if "bwrap" in words else words)
