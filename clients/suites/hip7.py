"""The programs of `hip`, on ROCm 7."""

from collections.abc import Iterator

from clients import hip_programs
from clients.hip_programs import PARTS
from clients.root import ROCM7
from clients.suite import ROCM7_TARGETS, Batch, Sample
from clients.suites import hip

ROOT = ROCM7
TARGETS = ROCM7_TARGETS
COUNT = hip.COUNT


def batches(sample: Sample) -> Iterator[Batch]:
    # ROCm 6 never tells other processes of an event's state.
    parts = PARTS | {"sharing": f"{PARTS['sharing']} event"}
    return hip_programs.batches(sample, parts)
