"""The native OpenCL runtimes that the kernels are timed beside, each in a process of its own."""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

import pyopencl

from bench.harness import pocl
from bench.harness.launch import Array
from bench.harness.paths import DOWNLOADS
from bench.harness.worker import start_worker
from bench.reference import Reference
from bench.workloads import make_launch

# ./dev installs the first two. The last is the PoCL that the tests use.
TITLES = {"pocl": "PoCL", "intel": "Intel", "system": "system PoCL"}
DEFAULT = ["pocl", "intel"]


@functools.cache
def _worker(peer: str) -> ProcessPoolExecutor:
    if peer == "system":
        return start_worker({})
    prefix = DOWNLOADS / "opencl" / peer
    if not prefix.exists():
        raise RuntimeError(f"{prefix} does not exist; run ./dev bench, or pass --peer system")
    places = {"OCL_ICD_VENDORS": "etc/OpenCL/vendors/", "LD_LIBRARY_PATH": "lib"}
    variables = {name: f"{prefix}/{path}" for name, path in places.items()}
    if peer == "pocl":
        return start_worker(variables)
    variables[pocl.PLATFORM_VARIABLE] = "Intel(R) OpenCL"
    variables["PYTHONWARNINGS"] = "ignore:Non-empty compiler output"  # It reports each success.
    worker = start_worker(variables)
    # Intel's runtime starts a thread for each core that it may use.
    worker.submit(os.sched_setaffinity, 0, {max(os.sched_getaffinity(0))}).result()
    return worker


def _with_plain_errors(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except pyopencl.Error as error:  # It cannot be sent to another process.
        raise RuntimeError(f"an OpenCL peer failed: {error}") from None


def _ask(peer: str, *call: Any) -> Any:
    try:
        return _worker(peer).submit(_with_plain_errors, *call).result()
    except BrokenProcessPool:
        raise RuntimeError(f"the process of the peer '{peer}' crashed") from None


@functools.lru_cache(1)
def _kernel(name: str, scale: float) -> pocl.PoclKernel:
    kernel = pocl.PoclKernel(make_launch(name, scale))
    kernel.run()
    return kernel


def _run(name: str, scale: float, repeat: int) -> tuple[float, list[Array]]:
    kernel = _kernel(name, scale)
    return min(kernel.run() for _ in range(repeat)), kernel.outputs()


def seconds(peer: str, name: str, scale: float, repeat: int, reference: Reference) -> float:
    """The best of `repeat` warm runs of a workload, whose outputs are checked."""
    best, outputs = _ask(peer, _run, name, scale, repeat)
    reference.check(outputs, f" on {TITLES[peer]}")
    return float(best)


def version(peer: str) -> str:
    return str(_ask(peer, pocl.version))
