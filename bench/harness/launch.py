"""A kernel launch, described apart from whatever runs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]


@dataclass(frozen=True)
class In:
    """A buffer that the kernel only reads."""

    data: Array


@dataclass(frozen=True)
class InOut:
    """A buffer with initial contents, read back after the run."""

    data: Array


class Out(InOut):
    """A buffer that starts zeroed, read back after the run."""

    def __init__(self, dtype: npt.DTypeLike, count: int) -> None:
        super().__init__(np.zeros(count, dtype))


@dataclass(frozen=True)
class Local:
    """A `__local` pointer argument."""

    size_bytes: int


Argument = In | InOut | Local | np.generic


@dataclass(frozen=True)
class Launch:
    """`groups` counts workgroups and `block` the work-items in each."""

    source: str
    kernel: str
    groups: tuple[int, ...]
    block: tuple[int, ...]
    arguments: Sequence[Argument]
    options: tuple[str, ...] = ("-cl-std=CL1.2",)

    @property
    def buffer_bytes(self) -> int:
        return sum(a.data.nbytes for a in self.arguments if isinstance(a, In | InOut))
