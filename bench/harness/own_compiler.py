"""Compiles a launch's source with `wavejit compile`."""

import subprocess
from pathlib import Path

from bench.harness.launch import Launch
from bench.harness.paths import WAVEJIT

PROCESSORS = ("gfx1100", "gfx1201")


def compile_with_wavejit(launch: Launch, processor: str, folder: Path) -> Path:
    source, code = folder / "kernel.cl", folder / f"{processor}.hsaco"
    source.write_text(launch.source)
    command = [str(WAVEJIT), "compile", str(source), "--target", processor, "-o", str(code)]
    command += ["--kernel", launch.kernel, *(f"--clang={each}" for each in launch.options)]
    subprocess.run(command, check=True, timeout=120)
    return code
