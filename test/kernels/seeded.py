"""Runs a launch on the target and host vectors that a seed picks."""

import pytest

from bench.harness import command
from bench.harness.clang import compile_program
from bench.harness.command import Engine
from bench.harness.compare import check_outputs
from bench.harness.targets import TARGETS

HOSTS = ("native", "avx2", "native", "avx2x2", "native")


def target_of(seed):
    return TARGETS[seed % len(TARGETS)]


def run(launch, seed, tier="2"):
    code = compile_program(launch, target_of(seed))
    return command.run(launch, code, Engine(tier, 1, HOSTS[seed % len(HOSTS)]))


def check_outputs_and_count(launch, seed, expected=None):
    """Tier 2 must give these outputs, or else tier 1's, in as many instructions as tier 1."""
    first, second = run(launch, seed, "1"), run(launch, seed)
    check_outputs(launch.kernel, second.outputs, expected or first.outputs, 0)
    assert second.report["wave_instructions"] == first.report["wave_instructions"]


def bounds_fault(launch, seed, tier):
    """The report of the access out of bounds that the launch must make."""
    with pytest.raises(RuntimeError, match="out-of-bounds") as fault:
        run(launch, seed, tier)
    return str(fault.value).rpartition("status")[0]
