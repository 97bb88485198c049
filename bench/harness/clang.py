"""Compiles OpenCL C to a code object, with libclc in place of ROCm."""

import functools
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from bench.harness.cache import cached_file
from bench.harness.launch import Launch
from bench.harness.paths import BUILD
from bench.harness.targets import Target

CLANG = os.environ.get("WAVEJIT_CLANG", "clang-22")
LIBCLC = os.environ.get("WAVEJIT_LIBCLC", "/usr/lib/clc/amdgcn-amd-amdhsa.bc")
HEADER = BUILD.parent / "include/wavejit/opencl_compat.h"
WITH_LIBCLC = ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", LIBCLC, "-include", str(HEADER)]


@functools.cache
def _version() -> str:
    return subprocess.check_output([CLANG, "--version"], text=True)


def compile_program(launch: Launch, target: Target, flags: Sequence[str] = ("-O3",)) -> Path:
    """Returns the code object of the launch's source. Clang's errors go to standard error."""
    command = [CLANG, "-target", "amdgcn-amd-amdhsa", f"-mcpu={target.processor}", "-nogpulib"]
    command += [*WITH_LIBCLC, "-w"]
    if target.wave_size == 64:
        command.append("-mwavefrontsize64")
    command += [*launch.options, *flags, "-x", "cl", "-"]

    def make(path: Path) -> None:
        subprocess.run([*command, "-o", path], input=launch.source, text=True, check=True)

    return cached_file(
        repr((_version(), command, HEADER.read_text(), launch.source)), ".hsaco", make
    )
