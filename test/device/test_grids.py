"""Cooperative launches, and where and when a workgroup runs."""

import pytest
from cli.command import wavejit

from bench.harness.hip import build_program
from clients.hip_programs import PROGRAMS

from .support import under_exec

TARGETS = ["gfx1100", "gfx1151", "gfx1201", "gfx90a", "gfx942"]


def run(name, *arguments, target, flags):
    program = build_program([PROGRAMS / name], TARGETS)
    return under_exec(program, *arguments, target=target, flags=flags.split())


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(("block", "flags"), [(64, "--threads 1"), (1024, "--threads 3 --tier 2")])
def test_the_largest_cooperative_grid_synchronises(target, block, flags):
    assert run("cooperative.hip", block, target=target, flags=flags).stderr == ""


@pytest.mark.parametrize("target", ["gfx1201", "gfx90a"])
def test_the_checks_know_that_a_grid_has_synchronised(target):
    run("cooperative.hip", 128, 20, target=target, flags="--check race,wait,uninit")


@pytest.mark.parametrize("target", ["gfx1100", "gfx1201", "gfx90a", "gfx942"])
@pytest.mark.parametrize("flags", ["--tier 1 --threads 1", "--tier 2 --threads 3"])
def test_compute_units_and_the_shader_clock(target, flags):
    run("surroundings.hip", target=target, flags=flags)


@pytest.mark.parametrize("target", ["gfx1100", "gfx90a"])
def test_a_cooperative_launch_replays(target, tmp_path):
    run("cooperative.hip", 64, 30, target=target, flags=f"--capture {tmp_path} --kernel around")
    (path,) = tmp_path.iterdir()
    assert wavejit("run", path, "--repeat", 2).stderr == ""
