"""Runs a kernel on PoCL and on wavejit, in the order given, with all their symbols global."""

import ctypes
import sys
from pathlib import Path

import numpy as np

from bench.harness.launch import InOut, Launch
from bench.harness.pocl import PoclKernel


def on_pocl(step):
    # A new name each time, so that its LLVM has to compile again.
    name = f"scale{step}"
    source = f"kernel void {name}(global float* data) {{ data[get_global_id(0)] *= 2.5f; }}"
    kernel = PoclKernel(Launch(source, name, (1,), (4,), [InOut(np.arange(1, 5, dtype="f4"))]))
    kernel.run()
    print(*(f"{value:g}" for value in kernel.outputs()[0]))
    maps = Path("/proc/self/maps").read_text().splitlines()
    (llvm,) = {line.split(maxsplit=5)[-1] for line in maps if "libLLVM" in line}
    ctypes.CDLL(llvm, ctypes.RTLD_GLOBAL)


def on_wavejit(_):
    assert ctypes.CDLL("./scale.so", ctypes.RTLD_GLOBAL).main() == 0
    ctypes.CDLL(None).fflush(None)


for step, engine in enumerate(sys.argv[1:]):
    {"pocl": on_pocl, "wavejit": on_wavejit}[engine](step)
