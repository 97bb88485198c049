"""Runs commands as a user would who has never seen the checkout."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SCALED = "2.5 5 7.5 10\n"  # What examples/c prints.


def attempt(*command, **variables):
    hidden = ("PYTHONPATH", "LD_LIBRARY_PATH", "PYTEST_", "GIT_")
    environment = {name: text for name, text in os.environ.items() if not name.startswith(hidden)}
    environment |= {name: str(value) for name, value in variables.items()}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=1200)


def run(*command, **variables):
    done = attempt(*command, **variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check_command(command):
    """The command runs a kernel, and passes on the status of a fault."""
    launch = [command, "run", ROOT / "test/cli/store.s", "--groups", "1", "--block", "3"]
    run(*launch, "--arg", "out:u32:3:out.bin")
    assert memoryview(Path("out.bin").read_bytes()).cast("I").tolist() == [100, 101, 102]
    assert attempt(*launch, "--arg", "out:u32:2:out.bin").returncode == 1


def check_remu(libraries):
    """The remu library finds libwavejit beside itself, and runs s_endpgm."""
    library = libraries / "libwavejit_remu.so"
    assert f"=> {libraries}/libwavejit.so" in run("ldd", library)
    call = "run_asm(bytes.fromhex('0000b0bf'), 4, 1, 1, 1, 1, 1, 1, None)"
    script = f"import ctypes, sys; print(ctypes.CDLL(sys.argv[1]).{call})"
    assert run(sys.executable, "-c", script, library) == "0\n"
