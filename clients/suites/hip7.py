"""The programs of `hip`, on ROCm 7."""

from clients.root import ROCM7
from clients.suite import ROCM7_TARGETS
from clients.suites import hip

ROOT = ROCM7
TARGETS = ROCM7_TARGETS
COUNT = hip.COUNT
batches = hip.batches
