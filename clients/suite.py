"""What a module in clients/suites is given, and what it gives back."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
import numpy.typing as npt

from bench.harness.process import output_of
from clients.root import ROCM6, Root, on_fake_gpu

T = TypeVar("T")

# Debian builds most of its libraries for these two of wavejit's targets.
PREBUILT_TARGETS = ("gfx1100", "gfx90a")
# For clients that compile as they run. ROCm 6.4 does not know gfx950.
ALL_TARGETS = ("gfx1100", "gfx1151", "gfx1201", "gfx90a", "gfx942")
VULKAN_TARGETS = ("gfx1100", "gfx1151", "gfx1201")
ROCM7_TARGETS = (*ALL_TARGETS, "gfx950")


@dataclass(frozen=True)
class Verdict:
    status: Literal["passed", "failed", "skipped"]
    cause: str = ""


PASSED = Verdict("passed")


@dataclass(frozen=True)
class Batch:
    """Cases that one process runs, in this order.

    `command` takes some of them. `read` finds verdicts in the output, which may be cut short.
    """

    cases: Sequence[str]
    command: Callable[[Sequence[str]], Sequence[object]]
    read: Callable[[str], Mapping[str, Verdict]]
    variables: Mapping[str, object] = field(default_factory=dict)
    gpus: int = 1

    @staticmethod
    def of_one(
        case: str,
        command: Sequence[object],
        judge: Callable[[str], Verdict | None],
        variables: Mapping[str, object] | None = None,
        gpus: int = 1,
    ) -> "Batch":
        def read(output: str) -> dict[str, Verdict]:
            verdict = judge(output)
            return {case: verdict} if verdict else {}

        return Batch([case], lambda _: command, read, variables or {}, gpus)


@dataclass(frozen=True)
class Sample:
    """Which cases to run on a target. A `count` of None asks for all, the large ones too."""

    target: str
    seed: int
    count: int | None
    folder: Path  # For the client's own files. The root sees it at the same path.
    root: Root = ROCM6

    def order(self, kinds: npt.ArrayLike, is_small: npt.ArrayLike = True) -> npt.NDArray[Any]:
        """Returns the shuffled indices of the cases that may run, given the kind of each.

        A kind's share goes with the square root of its size, so that thousands of variants of one
        operation do not crowd out the other operations.
        """
        _, kind_of = np.unique(np.asarray(kinds), return_inverse=True)
        eligible = np.flatnonzero(np.broadcast_to(self.count is None or is_small, kind_of.shape))
        sizes = np.bincount(kind_of[eligible])[kind_of[eligible]]
        random = np.random.default_rng([self.seed, zlib.crc32(self.target.encode())])
        return eligible[np.argsort(random.exponential(np.sqrt(sizes)))]

    def choose(
        self, cases: Sequence[T], kinds: npt.ArrayLike, is_small: npt.ArrayLike = True
    ) -> list[T]:
        """Returns `count` of the cases, in the order that they came in."""
        return [cases[index] for index in sorted(self.order(kinds, is_small)[: self.count])]

    def ask(self, command: Sequence[object]) -> str:
        """Returns the output of a command that lists cases, which can depend on the GPU."""
        return output_of(on_fake_gpu(command, self.target, root=self.root))


def chunks(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
