"""Virtual, pooled, managed and shared memory, through the real HIP runtime."""

import os

import pytest

from bench.harness.hip import build_program
from clients.hip_programs import PARTS, PROGRAMS

from .support import under_exec

TARGETS = ["gfx1100", "gfx942"]


def run(name, part, **options):
    program = build_program([PROGRAMS / f"{name}.hip"], TARGETS)
    return under_exec(program, part, flags=["--gpus", 2], before="ulimit -c 0", **options)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("part", PARTS["memory"].split())
def test_memory(part, target):
    assert run("memory", part, target=target).stderr == ""


@pytest.mark.parametrize("part", PARTS["sharing"].split())
def test_two_processes_share_and_leave_no_file(part, tmp_path):
    assert run("sharing", part, env={"TMPDIR": str(tmp_path)}).stderr == ""
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ("after_unmap", "out-of-bounds load"),
        ("after_free", "out-of-bounds load"),
        ("unmapped_peer", "which is mapped for GPU 0 but not for this one"),
    ],
)
def test_memory_that_is_not_mapped_faults(part, cause):
    report = run("memory", part, status=1).stderr
    assert "memory fault in kernel add(int*, int, int)" in report and cause in report
