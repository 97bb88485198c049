"""What launches, copies and each kind of memory cost a HIP program, on any runtime."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bench.figure import Figure, Goal, Settings, Table
from bench.harness.process import on_cores, output_of
from clients.hip_programs import PROGRAMS

SOURCE = PROGRAMS / "timings.hip"
TARGET = "gfx1100"
_COPIES = ("hipMemcpy to the device", "hipMemcpy within it", "hipMemcpy from it", "hipMemset")


@dataclass(frozen=True)
class Timings:
    prefix: str  # For the names of the figures.
    # Takes the program's arguments, and the options for `exec`.
    command: Callable[[Sequence[object], Sequence[object]], Sequence[object]]
    settings: Settings

    def numbers(self, words: Sequence[object], *options: object, cores: int = 2) -> list[float]:
        return list(map(float, output_of(on_cores(cores, self.command(words, options))).split()))

    def _best(self, words: Sequence[object], *options: object, cores: int = 2) -> list[float]:
        rounds = [self.numbers(words, *options, cores=cores) for _ in range(self.settings.rounds)]
        return list(map(min, zip(*rounds, strict=True)))

    def _figure(self, name: str, value: float, unit: str, most: float) -> Figure:
        return Figure(self.prefix + name, value, unit, Goal("at most", most))

    def _launches(self) -> Iterator[Figure]:
        for cores, where in ((2, ""), (1, ", held to one core")):
            (seconds,) = self._best(["launch"], cores=cores)
            yield self._figure(f"an empty HIP launch and wait{where}", seconds * 1e6, "µs", 100)

    def _copies(self) -> Iterator[Figure | Table]:
        mebibytes = round(64 * self.settings.scale)
        best = np.reshape(self._best(["copies", mebibytes << 20], "--threads", 1), (-1, 2))
        rows: list[list[str | float]] = []
        for name, (ours, hosts) in zip(_COPIES, best.tolist(), strict=True):
            rows.append([name, ours * 1e3, hosts * 1e3])
            yield self._figure(f"{mebibytes} MiB {name} / the host's", ours / hosts, "x", 3)
        title = f"{self.prefix}{mebibytes} MiB, one thread each"
        yield Table(title, ["", "ms", "the host's ms"], rows)

    def _kinds(self) -> Iterator[Figure]:
        size = round(32 * self.settings.scale) << 20
        plain, *others = self._best(["kinds", size], "--threads", 1)
        for kind, seconds in zip(("virtual", "managed", "shared"), others, strict=True):
            name = f"a kernel on {kind} memory / on hipMalloc's"
            yield self._figure(name, seconds / plain, "x", 1.1)

    def _mappings(self) -> Iterator[Figure]:
        few, many = (self._best(["mappings", count]) for count in (100, 1000))
        for work, before, after in zip(("making one more", "a launch"), few, many, strict=True):
            yield self._figure(f"{work}, beside 1,000 mappings / 100", after / before, "x", 1.25)

    def measure(self) -> Iterator[Figure | Table]:
        for part in (self._launches, self._copies, self._kinds, self._mappings):
            yield from part()
