"""Registered memory that the host has taken away, and the program's own signal handlers."""

import signal

import pytest

from bench.harness.hip import build_program
from clients.hip_programs import PROGRAMS

from .support import under_exec


def run(steps, status=1, **options):
    program = build_program([PROGRAMS / "host_faults.hip"], ["gfx1100"])
    return under_exec(program, *steps.split(), status=status, before="ulimit -c 0", **options)


@pytest.mark.parametrize("flags", ["--tier 1", "--tier 2", "--check race,wait,uninit"])
def test_a_kernel_faults(flags):
    errors = run("register launch protect launch", flags=flags.split()).stderr
    assert "memory fault in kernel mark(int*): access to memory that the host has prot" in errors
    assert "global_store_b32" in errors and "workgroup (4, 0, 0), wave 0" in errors
    assert "Memory access fault" in errors


def test_a_capture_fails_and_the_kernel_faults(tmp_path):
    errors = run("register protect launch", flags=["--capture", tmp_path]).stderr
    assert "cannot capture kernel mark(" in errors and "memory fault in kernel" in errors


@pytest.mark.parametrize("install", ["signal", "sigaction"])
@pytest.mark.parametrize("order", ["{} register launch", "register launch {}"])
def test_each_side_gets_its_own_faults(order, install):
    done = run(order.format(install) + " protect touch touch launch")
    assert done.stdout.startswith("handled\nhandled\n") and "memory fault in kernel" in done.stderr


@pytest.mark.parametrize(
    ("steps", "output", "number"),
    [
        ("unmap touch", "", signal.SIGSEGV),
        ("sigaction_once protect touch touch", "handled\n", signal.SIGSEGV),
        ("raise", "", signal.SIGBUS),
    ],
)
def test_with_no_handler_the_program_dies(steps, output, number):
    assert run("register launch " + steps, status=-number).stdout == output
