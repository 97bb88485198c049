"""Control flow, memory and atomics, against PoCL."""

import re

import pytest

from bench.harness.launch import In, InOut, Out
from bench.workloads import TOLERANCE, make_launch

from . import programs
from .device import pocl_outputs
from .programs import ITEMS, WORDS


def _kernels(name):
    return re.findall(r"^kernel void (\w+)", programs.source(name), re.MULTILINE)


def _check(device, name, kernel, out):
    launch = programs.launch(name, kernel, [In(WORDS), out])
    device.check(launch, pocl_outputs(launch))


def test_control_flow_calls_and_private_arrays(device):
    _check(device, "control", "control", Out("u4", ITEMS * 64))


@pytest.mark.parametrize("kernel", _kernels("memory"))
def test_memory(device, kernel):
    _check(device, "memory", kernel, Out("u4", ITEMS * 64))


def test_atomics_return_the_old_value(device):
    _check(device, "atomics", "returned_values", Out("u4", ITEMS * 64))


def test_atomics_under_contention(device):
    cells = WORDS[::-1].copy()
    cells[63] = 0  # The ticket counter.
    _check(device, "atomics", "contention", InOut(cells))


@pytest.mark.parametrize("kernel", ["gemm", "softmax", "mandelbrot", "nbody"])
def test_benchmark_kernel(device, kernel):
    launch = make_launch(kernel, 1 / 256)
    device.check(launch, pocl_outputs(launch), tolerance=TOLERANCE)
