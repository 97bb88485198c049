"""Kernels that keep few lanes busy or gather short rows, timed as in against_pocl."""

from collections.abc import Iterator

from bench.figure import Figure, Settings, Table
from bench.figures.against_pocl import compare
from bench.workloads import HARD_WORKLOADS


def measure(settings: Settings) -> Iterator[Figure | Table]:
    return compare("Hard shapes", list(HARD_WORKLOADS), ["2"], settings)
