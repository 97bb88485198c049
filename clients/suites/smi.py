"""rocm-smi and amd-smi, which must list two GPUs, each with the memory of AMD's data sheet."""

import re
from collections.abc import Iterator
from functools import partial

from clients.root import ROCM7
from clients.suite import PASSED, ROCM7_TARGETS, Batch, Sample, Verdict

ROOT = ROCM7
TARGETS = ROCM7_TARGETS
COUNT = 2
_GIB = dict(zip(TARGETS, (24, 96, 32, 64, 192, 288), strict=True))


def _judge(pattern: str, size: int, output: str) -> Verdict:
    found = re.findall(pattern, output)
    if found == [str(size)] * 2 and "not supported" not in output:
        return PASSED
    return Verdict("failed", f"expected two GPUs of {size}: {output}")


def batches(sample: Sample) -> Iterator[Batch]:
    gib = _GIB[sample.target]
    tools = [
        (["rocm-smi", "--showmeminfo", "vram"], r"VRAM Total Memory \(B\): (\d+)", gib << 30),
        (["amd-smi"], r"\d+/(\d+) MB", gib << 10),
    ]
    for command, pattern, size in sample.choose(tools, [0] * len(tools)):
        yield Batch.of_one(command[0], command, partial(_judge, pattern, size), gpus=2)
