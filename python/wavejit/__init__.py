"""Run AMD GPU kernels on the CPU.

module = wavejit.Device("gfx1100").load("saxpy.cl")
module["saxpy"](y, x, 2.0, groups=len(y) // 64, block=64)
"""

import importlib
from typing import Any

from ._arguments import Address, Local
from ._bare import run_asm
from ._checker import Checker
from ._code import Code, KernelInfo, Parameter
from ._control import Control
from ._debugger import Answer, Debugger
from ._device import Device, DeviceProperties, load
from ._engine import Engine, engine, targets
from ._errors import ArgumentError, Cancelled, CheckFailed, Error, Fault, InputError, OutOfMemory
from ._kernel import Kernel, LaunchResult
from ._lockstep import Difference
from ._memory import Buffer
from ._module import Module, Statistics
from ._replay import Replay
from ._wave import Step, Wave

__version__ = engine().version

__all__ = [
    "Address",
    "Answer",
    "ArgumentError",
    "Buffer",
    "Cancelled",
    "CheckFailed",
    "Checker",
    "Code",
    "Control",
    "Debugger",
    "Device",
    "DeviceProperties",
    "Difference",
    "Engine",
    "Error",
    "Fault",
    "InputError",
    "Kernel",
    "KernelInfo",
    "LaunchResult",
    "Local",
    "Module",
    "OutOfMemory",
    "Parameter",
    "Replay",
    "Statistics",
    "Step",
    "Wave",
    "engine",
    "load",
    "run_asm",
    "targets",
]


def __getattr__(name: str) -> Any:
    if name == "triton":  # Importing Triton is slow, and most users lack it.
        return importlib.import_module(".triton", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
