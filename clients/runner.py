"""Runs batches of cases, so that a crash or a hang costs only the case that it happens in."""

import re
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.harness.process import describe
from clients.suite import Batch, Verdict

Wrapper = Callable[[Sequence[object], Mapping[str, object]], list[str]]
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


@dataclass(frozen=True)
class _Ending:
    output: str
    trouble: str  # Empty if the status was 0.


def _wait(process: subprocess.Popen[bytes], log: Path, timeout: float) -> str:
    """A process that prints is making progress, so only silence counts towards the timeout."""
    size, deadline = -1, 0.0
    while True:
        try:
            status = process.wait(min(timeout, 1))
        except subprocess.TimeoutExpired:
            if size != (size := log.stat().st_size):
                deadline = time.monotonic() + timeout
            if time.monotonic() > deadline:
                process.kill()
                return f"no output for {timeout:g} s"
        else:
            return f"status {status}" if status else ""


def _execute(words: list[str], log: Path, timeout: float) -> _Ending:
    with log.open("a+b") as file:
        file.write(f"\n$ {describe(words)}\n".encode())
        file.flush()
        start = file.tell()
        with subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=file, stderr=file) as process:
            trouble = _wait(process, log, timeout)
        file.seek(start)
        return _Ending(_COLOUR.sub("", file.read().decode(errors="replace")), trouble)


def _cause(ending: _Ending) -> str:
    """wavejit's own report says most. Failing that, the program's last words do."""
    reports = re.findall(r"wavejit: (?!warning).*", ending.output)
    lines = reports[:1] or ending.output.strip().splitlines()[-1:]
    return ": ".join([ending.trouble, *(line.strip() for line in lines)])


def run_batch(
    batch: Batch, wrap: Wrapper, log: Path, timeout: float
) -> Iterator[tuple[str, Verdict]]:
    """Yields a verdict for every case, and one more if a process fails with no case to blame."""
    waiting = list(batch.cases)
    while waiting:
        ending = _execute(wrap(batch.command(waiting), batch.variables), log, timeout)
        found = batch.read(ending.output)
        ran = {case: found[case] for case in waiting if case in found}
        waiting = [case for case in waiting if case not in found]
        failure = Verdict("failed", _cause(ending))
        if not ending.trouble:
            ran |= dict.fromkeys(waiting, Verdict("failed", "the program gave no result for it"))
            waiting = []
        elif waiting:
            ran[waiting.pop(0)] = failure
        elif all(verdict.status != "failed" for verdict in ran.values()):
            *_, last = ran
            ran[last if len(ran) == 1 else f"the process that ended with {last}"] = failure
        yield from ran.items()
