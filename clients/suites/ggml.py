"""llama.cpp's test-backend-ops, which compares each operation with ggml's CPU code."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from functools import partial

from clients.suite import PASSED, PREBUILT_TARGETS, Batch, Sample, Verdict, chunks

TARGETS = PREBUILT_TARGETS
COUNT = 500
_PROGRAM = "/usr/libexec/x86_64-linux-gnu/llama.cpp-tests/test-backend-ops"
_SIZES = re.compile(
    r"\b(?:ne|ne_a|ne_src|ne_input|ne_kernel|ne_lhs|nr|nr23|bs|[mnk]|hsk|nh|kv|nb|ns|n_mats|n_embd"
    r"|n_tokens?|n_seqs|n_seq_tokens|head_count|head_size|d_state|head_dim|n_head|[IOK][CDHW])"
    r"=(\[.*?\]|\d+)"
)
_LARGE = 2**26


def work(case: str) -> int:
    """A rough count of the case's multiplications."""
    return math.prod(map(int, re.findall(r"\d+", " ".join(_SIZES.findall(case)))))


def read_verdicts(output: str) -> dict[str, Verdict]:
    verdicts: dict[str, Verdict] = {}
    lines = re.findall(r"^(.*?)  (\w+\(.*\)): (.*?)(OK|FAIL|not supported.*)$", output, re.M)
    for before, case, after, word in lines:
        if word == "FAIL":
            verdicts[case] = Verdict("failed", before + after)
        else:  # A few cases are listed twice, and a pass must not hide a failure.
            verdicts.setdefault(case, PASSED if word == "OK" else Verdict("skipped", word))
    return verdicts


def _command(device: str, cases: Sequence[str]) -> list[str]:
    # Without stdbuf, a crash would lose the verdicts before it.
    return ["stdbuf", "-oL", _PROGRAM, "test", "-b", device, "-o", ",".join(cases)]


def batches(sample: Sample, device: str = "ROCm0") -> Iterator[Batch]:
    listing = sample.ask([_PROGRAM, "support", "-b", device, "--output", "csv"])
    operations = {
        f"{row['op_name']}({row['op_params']})": row["op_name"]
        for row in csv.DictReader(listing.splitlines())
        if row["supported"] == "1"
    }
    is_small = [work(case) <= _LARGE for case in operations]
    for cases in chunks(sample.choose(list(operations), list(operations.values()), is_small), 100):
        yield Batch(cases, partial(_command, device), read_verdicts)
