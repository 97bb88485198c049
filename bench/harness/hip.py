"""Builds HIP programs for the runtime that ./dev installs, and runs commands under `exec`."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from bench.harness.cache import cached_file
from bench.harness.clang import CLANG
from bench.harness.paths import BUILD, DOWNLOADS, WAVEJIT

ROCM = Path(os.environ.get("ROCM_PATH", DOWNLOADS / "rocm"))
COMPAT = BUILD.parent / "include/wavejit/hip_compat.h"
# tinygrad then compiles with LLVM, and needs nothing from ROCm.
TINYGRAD = {"DEV": "KFD+AMD:LLVM", "CC": CLANG, "CACHELEVEL": "0"}
TINYGRAD["LLVM_PATH"] = str(
    Path(subprocess.check_output([CLANG, "-print-resource-dir"], text=True).strip()).parents[1]
    / "libLLVM.so"
)


def build_program(
    sources: Sequence[Path], targets: Sequence[str], flags: Sequence[str] = ()
) -> Path:
    command = [CLANG, "--driver-mode=g++", "-O2", "-std=c++17", "-gline-tables-only", "-w"]
    command += [f"--offload-arch={target}" for target in targets]
    command += [f"--rocm-device-lib-path={ROCM}/lib/amdgcn/bitcode", "-include", str(COMPAT)]
    command += [*flags, "-x", "hip", *map(str, sources)]
    command += [f"-L{ROCM}/lib", "-lamdhip64", f"-Wl,-rpath,{ROCM}/lib"]
    texts = [path.read_text() for path in (*sources, *sources[0].parent.glob("*.h"), COMPAT)]

    def make(path: Path) -> None:
        subprocess.run([*command, "-o", path], check=True)

    return cached_file(repr((command, texts)), ".program", make)


def exec_words(target: str, *flags: object) -> list[str]:
    return [str(WAVEJIT), "exec", "--target", target, *map(str, flags), "--"]
