"""The questions of `model`, through llama.cpp's Vulkan back end and RADV."""

from collections.abc import Iterator

from clients.suite import VULKAN_TARGETS, Batch, Sample
from clients.suites import model

TARGETS = VULKAN_TARGETS
COUNT = 1


def batches(sample: Sample) -> Iterator[Batch]:
    return model.batches(sample, "Vulkan0")
