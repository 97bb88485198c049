"""Runs a launch on one thread of a native OpenCL runtime: PoCL, unless a variable names another."""

import functools
import os
from typing import Any

import numpy as np
import pyopencl as cl

from bench.harness.launch import Array, In, InOut, Launch, Local

PLATFORM_VARIABLE = "WAVEJIT_OPENCL_PLATFORM"


@functools.cache
def _context() -> Any:
    # PoCL renamed this variable in version 4; it reads it when devices are first listed.
    os.environ["POCL_MAX_PTHREAD_COUNT"] = os.environ["POCL_CPU_MAX_CU_COUNT"] = "1"
    name = os.environ.get(PLATFORM_VARIABLE, "Portable Computing Language")
    platforms = [p for p in cl.get_platforms() if p.name == name]
    if not platforms:
        raise RuntimeError(f"the OpenCL platform '{name}' is not installed")
    device = platforms[0].get_devices(cl.device_type.CPU)[0]
    if device.max_compute_units != 1:
        raise RuntimeError(f"{name} uses {device.max_compute_units} threads in place of one")
    return cl.Context([device])


@functools.cache
def _queue() -> Any:
    return cl.CommandQueue(_context(), properties=cl.command_queue_properties.PROFILING_ENABLE)


def version() -> str:
    return str(_queue().device.platform.version)


@functools.cache
def _program(source: str, options: tuple[str, ...]) -> Any:
    return cl.Program(_context(), source).build(["-w", *options])


class PoclKernel:
    """A launch with its program built and its buffers allocated."""

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._kernel = cl.Kernel(_program(launch.source, launch.options), launch.kernel)
        self._buffers: list[tuple[In | InOut, Any]] = []
        for index, argument in enumerate(launch.arguments):
            value: Any = argument
            if isinstance(argument, In | InOut):
                value = cl.Buffer(_context(), cl.mem_flags.READ_WRITE, argument.data.nbytes)
                self._buffers.append((argument, value))
            elif isinstance(argument, Local):
                value = cl.LocalMemory(argument.size_bytes)
            self._kernel.set_arg(index, value)

    def run(self) -> float:
        """Restores the buffers, runs once, and returns the kernel's own time in seconds."""
        for argument, buffer in self._buffers:
            cl.enqueue_copy(_queue(), buffer, np.ascontiguousarray(argument.data))
        block = self._launch.block
        grid = tuple(g * b for g, b in zip(self._launch.groups, block, strict=True))
        event = cl.enqueue_nd_range_kernel(_queue(), self._kernel, grid, block)
        event.wait()
        return float(event.profile.end - event.profile.start) * 1e-9

    def outputs(self) -> list[Array]:
        results = []
        for argument, buffer in self._buffers:
            if isinstance(argument, InOut):
                results.append(np.empty(argument.data.size, argument.data.dtype))
                cl.enqueue_copy(_queue(), results[-1], buffer)
        return results
