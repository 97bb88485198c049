import json
from functools import cache
from pathlib import Path

import numpy as np
import wavejit
from cli.command import run

BUGS = Path(__file__).with_name("bugs.cl")


def line_of(comment):
    lines = BUGS.read_text().splitlines()
    return f"bugs.cl:{next(i for i, line in enumerate(lines, 1) if line.endswith(comment))}"


@cache
def bugs(target):
    return wavejit.Device(target).load(BUGS)


def findings(kernel, checks, target="gfx1100", groups=4):
    checker = wavejit.Checker(checks)
    bugs(target)[kernel](
        np.zeros(4096, "i1" if "bytes" in kernel else "i4"),
        groups=groups,
        block=128,
        checker=checker,
    )
    return checker.findings


def run_bug(kernel, *flags, groups=4, status=0):
    flags = ["--json", "report.json", *flags]
    done = run(
        BUGS, kernel, "out:i32:4096:out", groups=groups, block=128, flags=flags, status=status
    )
    return done.stderr, json.loads(Path("report.json").read_text()) if status != 1 else None
