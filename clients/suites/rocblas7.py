"""The tests of `rocblas`, on ROCm 7, which Debian builds for more targets."""

from collections.abc import Iterator

from clients.root import ROCM7
from clients.suite import ALL_TARGETS, Batch, Sample
from clients.suites import rocblas

ROOT = ROCM7
TARGETS = ALL_TARGETS
COUNT = 60


def batches(sample: Sample) -> Iterator[Batch]:
    return rocblas.batches(sample, "librocblas5-tests")
