import os
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import numpy as np
import wavejit

from bench.harness.clang import CLANG
from bench.harness.paths import WAVEJIT

ROOT = Path(__file__).resolve().parents[2]
KERNELS = Path(__file__).with_name("kernels.cl")
BARRIERS = Path(__file__).with_name("barriers.hip")
STORE = ROOT / "test" / "cli" / "store.s"


@cache
def barriers_object():
    words = [CLANG, "--offload-arch=gfx1250", "--offload-device-only", "--no-gpu-bundle-output"]
    return subprocess.check_output(
        [*words, "-nogpulib", "-nogpuinc", "-O2", "-g", "-o", "-", BARRIERS]
    )


@cache
def gfx1250_barriers():
    return wavejit.load(barriers_object())


def floats(count=32):
    return np.arange(count, dtype=np.float32)


def check_usable(module):
    y = floats()
    module["saxpy"](y, floats(), 2, block=32)
    np.testing.assert_array_equal(y, 3 * floats())


def wait_until_spinning(flags):
    deadline = time.monotonic() + 60
    while not flags[1]:
        assert time.monotonic() < deadline
        time.sleep(0.001)


def command(code, kernel, *specs, block=1, status=0):
    words = [WAVEJIT, "run", code, "--kernel", kernel, "--groups", "1", "--block", str(block)]
    done = subprocess.run([*words, *(f"--arg={spec}" for spec in specs)], capture_output=True)
    done.stderr = done.stderr.decode()
    assert done.returncode == status, done.stderr
    return done


def python(*arguments, cwd=None):
    environment = {**os.environ, "PYTHONPATH": str(Path(wavejit.__file__).parents[1])}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, env=environment, cwd=cwd, capture_output=True, text=True, timeout=120
    )
