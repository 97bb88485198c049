"""RCCL's all-reduce over two GPUs, on its default transport."""

from collections.abc import Iterator

from clients import hip_programs
from clients.root import ROCM7
from clients.suite import Batch, Sample

ROOT = ROCM7
# Debian's build has no code for gfx1151, and refuses gfx950.
TARGETS = ("gfx1100", "gfx1201", "gfx90a", "gfx942")
COUNT = 2


def batches(sample: Sample) -> Iterator[Batch]:
    return hip_programs.batches(sample, {"all_reduce": "one_process two_processes"}, ["-lrccl"])
