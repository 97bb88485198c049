"""What a module in bench/figures is given, and what it gives back."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from bench.harness.targets import Target


@dataclass(frozen=True)
class Settings:
    tiers: list[str]
    targets: list[Target]
    kernels: list[str]
    scale: float
    rounds: int
    peers: list[str]
    tinygrad: str | None = None
    baseline: Path | None = None  # Another build of the command.

    @property
    def gemm_size(self) -> int:
        return round(1024 * math.cbrt(self.scale))

    @property
    def some_kernels(self) -> list[str]:
        """About ten of the kernels, for the figures that run each many times."""
        return self.kernels[:: max(1, len(self.kernels) // 10)]


@dataclass(frozen=True)
class Goal:
    relation: Literal["at most", "at least"]
    bound: float

    def is_met_by(self, value: float) -> bool:
        return value <= self.bound if self.relation == "at most" else value >= self.bound


@dataclass(frozen=True)
class Figure:
    """A headline number, shown beside its goal if it has one."""

    name: str
    value: float
    unit: str
    goal: Goal | None = None


@dataclass(frozen=True)
class Table:
    """The measurements behind some figures."""

    title: str
    columns: list[str]
    rows: list[list[str | float]]

    def __str__(self) -> str:
        lines = [self.columns]
        lines += [[c if isinstance(c, str) else f"{c:.2f}" for c in row] for row in self.rows]
        first, *others = (max(map(len, column)) for column in zip(*lines, strict=True))
        padded = ([line[0].ljust(first), *map(str.rjust, line[1:], others)] for line in lines)
        return "\n".join([self.title, *("  ".join(line).rstrip() for line in padded)])
