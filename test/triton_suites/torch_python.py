"""Runs scripts and suites in the Python that has PyTorch."""

import os
import subprocess
from pathlib import Path

from bench.harness.torch_python import PYTHON, VARIABLES

SUITES = Path(__file__).with_name("suites")
PLUGIN = ["-p", "wavejit.pytest_plugin", "-p", "no:cacheprovider", "-c", os.devnull]


def python(*arguments, status=0, **variables):
    """Gives standard output and standard error together."""
    environment = {
        name: text for name, text in os.environ.items() if not name.startswith("PYTEST_")
    }
    environment |= VARIABLES | variables
    command = [PYTHON, *arguments]
    done = subprocess.run(
        command,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def pytest_on(suite, *options, **named):
    return python(
        "-m",
        "pytest",
        *PLUGIN,
        "--rootdir",
        SUITES,
        "--wavejit-triton",
        SUITES / suite,
        *options,
        **named,
    )
