"""The OpenCL C sources in this folder, and the launch shape that their kernels assume."""

from pathlib import Path

import numpy as np

from bench.harness.launch import Launch

# Three waves of 32, or one and a half of 64.
GROUPS, BLOCK = 4, 96
ITEMS = GROUPS * BLOCK
WORDS = np.random.default_rng(1).integers(0, 2**32, 8192, np.uint32)


def source(name):
    return Path(__file__).with_name(f"{name}.cl").read_text()


def launch(name, kernel, arguments, standard="CL1.2"):
    return Launch(source(name), kernel, (GROUPS,), (BLOCK,), arguments, (f"-cl-std={standard}",))
