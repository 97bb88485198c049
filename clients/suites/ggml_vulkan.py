"""The tests of `ggml`, on its Vulkan back end and RADV."""

from collections.abc import Iterator

from clients.suite import VULKAN_TARGETS, Batch, Sample
from clients.suites import ggml

TARGETS = VULKAN_TARGETS
COUNT = 250


def batches(sample: Sample) -> Iterator[Batch]:
    return ggml.batches(sample, "Vulkan0")
