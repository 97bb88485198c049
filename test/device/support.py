import os
import subprocess
import sys
from pathlib import Path

from bench.harness.hip import build_program, exec_words
from clients.hip_programs import PROGRAMS

HERE = Path(__file__).parent
HIP_TARGETS = ["gfx1100", "gfx1201", "gfx942"]


def features():
    return build_program([PROGRAMS / "features.hip"], HIP_TARGETS)


def under_exec(*command, target="gfx1100", flags=(), status=0, env=None, before=""):
    """`before` is shell text, such as a ulimit."""
    words = [*exec_words(target, *flags), *map(str, command)]
    done = subprocess.run(
        ["sh", "-c", f'{before}\nexec "$@"', "sh", *words],
        capture_output=True,
        text=True,
        timeout=300,
        env={**os.environ, **(env or {})},
    )
    assert done.returncode == status, f"status {done.returncode}: {done.stdout}{done.stderr}"
    return done


def with_raw_driver(script, **options):
    """Runs Python that talks to /dev/kfd through raw_driver.py."""
    preamble = f"import sys; sys.path.insert(0, {str(HERE)!r})\nfrom raw_driver import *\n"
    return under_exec(sys.executable, "-S", "-c", preamble + script, **options)
