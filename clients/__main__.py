"""Runs seeded samples of real GPU software's own tests under wavejit, and prints a table."""

import argparse
import dataclasses
import os
import shlex
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

from bench.harness.paths import WAVEJIT
from bench.harness.process import output_of
from clients import suites
from clients.install import install
from clients.report import Row, report
from clients.root import DATA, on_fake_gpu
from clients.runner import Wrapper, run_batch
from clients.suite import Sample, Verdict

SUITES = suites.load()


def _at_least(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"'{text}' is not a whole number of {least} or more")
        return int(text)

    return parse


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="./dev clients", description=__doc__)
    add, amount = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("names", nargs="*", metavar="NAME", help=f"one of {', '.join(SUITES)} (default: all)")
    add("--target", action="append", help="repeatable (default: all that a client has code for)")
    add("--seed", type=_at_least(0), default=0, metavar="N", help="chooses the cases (default: 0)")
    amount("--count", type=_at_least(1), metavar="N", help="cases for each client and target")
    amount("--full", action="store_true", help="every case, the large ones too; it takes days")
    add("--case", default="", metavar="TEXT", help="only the sample's cases whose name holds this")
    text = "options for `wavejit exec`, as in --exec='--tier 2'"
    add("--exec", type=shlex.split, default=[], metavar="OPTIONS", help=text)
    text = "fail a case after this long without output (default: 300)"
    add("--timeout", type=_at_least(1), default=300, metavar="SECONDS", help=text)
    text = "programs to run at once (default: one for each core)"
    add("--jobs", type=_at_least(1), default=len(os.sched_getaffinity(0)), metavar="N", help=text)
    return parser


def _plan(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> list[tuple[str, str]]:
    """Returns each client and target to run, or refuses the arguments."""
    if unknown := [name for name in arguments.names if name not in SUITES]:
        parser.error(f"there is no client '{unknown[0]}'; choose from {', '.join(SUITES)}")
    pairs = [(n, t) for n in dict.fromkeys(arguments.names or SUITES) for t in SUITES[n].TARGETS]
    targets = dict.fromkeys(target for _, target in pairs)
    if unknown := [target for target in arguments.target or () if target not in targets]:
        parser.error(f"no chosen client runs on '{unknown[0]}'; choose from {', '.join(targets)}")
    if not WAVEJIT.exists():
        parser.error(f"{WAVEJIT} does not exist; run ./dev build")
    if arguments.exec:
        try:
            output_of([WAVEJIT, "exec", "--target", pairs[0][1], *arguments.exec, "--", "true"])
        except RuntimeError as error:
            parser.error(f"--exec: {error}")
    return [(name, target) for name, target in pairs if target in (arguments.target or targets)]


def _wrapper(sample: Sample, options: list[object]) -> Wrapper:
    return lambda words, names: on_fake_gpu(words, sample.target, options, names, sample.root)


def _run(row: Row, suite: ModuleType, arguments: argparse.Namespace) -> None:
    start = time.monotonic()
    count = None if arguments.full else arguments.count or suite.COUNT
    with tempfile.TemporaryDirectory(dir=row.log.parent) as folder:
        try:
            root = suites.root_of(suite)
            sample = Sample(row.target, arguments.seed, count, Path(folder), root)
            for batch in suite.batches(sample):
                cases = [case for case in batch.cases if arguments.case in case]
                wrap = _wrapper(sample, ["--gpus", batch.gpus, *arguments.exec])
                chosen = dataclasses.replace(batch, cases=cases)
                row.verdicts.extend(run_batch(chosen, wrap, row.log, arguments.timeout))
        except RuntimeError as error:
            with row.log.open("a") as log:
                print(error, file=log)
            row.verdicts.append(("listing the cases", Verdict("failed", str(error))))
    row.seconds = time.monotonic() - start
    print(f"{row.client} on {row.target}: {row.summary()}", file=sys.stderr)


def main() -> int:
    parser = _make_parser()
    arguments = parser.parse_intermixed_args()
    pairs = _plan(parser, arguments)
    install()
    (DATA / "logs").mkdir(exist_ok=True)
    logs = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=DATA / "logs"))
    print(f"seed {arguments.seed}; the logs are in {logs}", file=sys.stderr)
    rows = [Row(name, target, logs / f"{name}-{target}.log") for name, target in pairs]
    pool = ThreadPoolExecutor(arguments.jobs)
    try:
        list(pool.map(lambda row: _run(row, SUITES[row.client], arguments), rows))
    except KeyboardInterrupt:
        print(report(rows), "interrupted", sep="\n", flush=True)
        os._exit(130)  # The workers would go on to their next cases; their programs end with us.
    if arguments.case:
        rows = [row for row in rows if row.verdicts]
        if not rows:
            raise RuntimeError(f"no case of this sample has '{arguments.case}' in its name")
    text = report(rows)
    (logs / "report.txt").write_text(text + "\n")
    print(text)
    return 0 if all(row.is_good for row in rows) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except RuntimeError as error:
        sys.exit(f"clients: {error}")
