"""The Python of conda-forge's pytorch-cpu, which ./dev installs."""

import sysconfig

from bench.harness.paths import BUILD, DOWNLOADS

PYTHON = DOWNLOADS / "torch/bin/python"
# It borrows Triton and pytest from this Python.
VARIABLES = {
    "PYTHONPATH": f"{BUILD / 'python'}:{sysconfig.get_path('purelib')}",
    "PYTHONDONTWRITEBYTECODE": "1",
    "TRITON_CACHE_DIR": str(BUILD / "triton-cache"),
    "TRITON_DEFAULT_FP_FUSION": "1",  # As by default, but without a warning.
}
