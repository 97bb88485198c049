"""Our own programs for the features of HIP, on ROCm 6.4."""

from collections.abc import Iterator

from clients import hip_programs
from clients.suite import ALL_TARGETS, Batch, Sample

TARGETS = ALL_TARGETS
COUNT = 25


def batches(sample: Sample) -> Iterator[Batch]:
    return hip_programs.batches(sample, hip_programs.PARTS)
