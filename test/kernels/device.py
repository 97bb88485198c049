"""The ways to compile and run a kernel, and the references it is held to.

Every combination would take too long, so each test takes a few, and different tests take
different ones. WAVEJIT_TEST_MATRIX=full runs them all, and WAVEJIT_TEST_TARGET names a target.
"""

import itertools
import os
from dataclasses import dataclass, replace

import numpy as np

from bench.harness import command, pocl
from bench.harness.cache import cached_file
from bench.harness.clang import compile_program
from bench.harness.command import Engine
from bench.harness.compare import check_outputs
from bench.harness.targets import TARGETS, Target

TIERS = ("2", "1", "auto")
ENGINES = [
    Engine(tier, threads, host)
    for host, threads, tier in itertools.product(("native", "avx2"), (1, 2), TIERS)
]


@dataclass(frozen=True)
class Device:
    target: Target
    level: int
    engine: Engine

    def __str__(self):
        tier, threads, host = self.engine.tier, self.engine.threads, self.engine.host
        return f"{self.target.name}-O{self.level}-tier_{tier}-threads_{threads}-{host}"

    def run(self, launch, flags=()):
        code = compile_program(launch, self.target, [f"-O{self.level}", *flags])
        engine = replace(self.engine, checks=os.environ.get("WAVEJIT_TEST_CHECKS", ""))
        return command.run(launch, code, engine).outputs

    def check(self, launch, expected, flags=(), tolerance=0):
        check_outputs(launch.kernel, self.run(launch, flags), expected, tolerance)


def devices_for(salt, count=None):
    if name := os.environ.get("WAVEJIT_TEST_TARGET"):
        (target,) = (each for each in TARGETS if each.name == name)
        return [replace(each, target=target) for each in _spread(salt, min(count or 2, 2))]
    return _spread(salt, count or len(TARGETS))


def _spread(salt, count):
    if os.environ.get("WAVEJIT_TEST_MATRIX") == "full":
        return [Device(*choice) for choice in itertools.product(TARGETS, range(4), ENGINES)]
    # -O0 code is unlike that of the other levels, so every second target takes it.
    levels = (0, 3 - salt // 2 % 3)
    devices = []
    for i in range(count):
        target = TARGETS[(salt + i * (len(TARGETS) // count)) % len(TARGETS)]
        level, engine = levels[(salt + i) % 2], ENGINES[(salt // 6 + 5 * i) % len(ENGINES)]
        # Tier 2 takes long to compile all of -O0 code, and longest for wide waves on AVX2.
        if level == 0 and engine.tier == "2" and (target.wave_size, engine.host) != (32, "native"):
            engine = replace(engine, tier="1")
        devices.append(Device(target, level, engine))
    return devices


def pocl_outputs(launch):
    """PoCL's answer, computed once for all targets and test processes."""

    def make(path):
        kernel = pocl.PoclKernel(launch)
        kernel.run()
        np.savez(path, *kernel.outputs())

    with np.load(cached_file((pocl.version(), launch), ".npz", make)) as saved:
        return list(saved.values())
