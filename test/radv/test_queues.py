"""Waiting, faults and the tools, for Vulkan programs."""

import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from cli.command import wavejit
from device.support import under_exec

from .support import TARGETS, on_radv, variables

ADDED = list(range(5, 261))


@pytest.mark.parametrize("target", ["gfx1100", "gfx1201"])
def test_a_queue_that_waits_blocks_nothing_else(target):
    results, _ = on_radv("waits", target=target, flags=["--threads", 1])
    # Whether the fence has come, what the waiting queue has done, and what the other has.
    assert results["waits"].tolist() == [
        *([0, 0, 1], [1, 5, 1]),
        *([0, 5, 2], [1, 15, 2]),
        *([0, 15, 3], [1, 15, 3]),
        *([0, 15, 4], [1, 115, 4]),
        [1, 1115, 9],
    ]


def test_two_gpus_and_hip_in_one_process():
    results, messages = on_radv("every_gpu", "beside_hip", flags=["--gpus", 2])
    before, copy, after = results["beside_hip"]
    assert np.array([*results["every_gpu"], before, after]).tolist() == [ADDED] * 4
    assert set(copy) == {7} and messages == ""


def test_a_sparse_buffer_reads_zeros_where_nothing_is_bound():
    assert [set(page) for page in on_radv("sparse")[0]["sparse"]] == [{0}, {6}, {0}]


@pytest.mark.parametrize("target", ["gfx1100", "gfx1201"])
@pytest.mark.parametrize(
    ("scene", "report"),
    [
        ("wild", r"(?s)memory fault in kernel.*global_store_b32.*address 0x12345000"),
        ("image", r"(?s)unsupported instruction in kernel.*image_store"),
        ("draw", "graphics queue of GPU 0: the PM4 opcode 0x2d is a draw"),
    ],
)
def test_what_cannot_run_loses_the_device(scene, report, target):
    results, messages = on_radv(scene, target=target, status=1)
    outcome, later = results[scene]
    assert outcome == "VkErrorDeviceLost" and later.tolist() == ADDED
    assert re.search(report, messages) and messages.count("wavejit: ") == 1


def test_radv_does_not_drive_cdna():
    words = [sys.executable, "-c", "from radv.client import Gpu; Gpu()"]
    done = under_exec(*words, target="gfx942", env=variables("radeon"), status=1)
    assert done.stderr.count("wavejit: RADV does not drive gfx942") == 1


@pytest.mark.parametrize("target", TARGETS)
def test_wgpu(target):
    program = Path(__file__).with_name("wgpu_program.py")
    done = under_exec(sys.executable, program, target=target, env=variables("radeon"))
    assert "RADV" in done.stdout and "wavejit" not in done.stderr


def test_the_users_mesa_cache_is_left_alone(tmp_path):
    own, ours = tmp_path / "own", tmp_path / "ours"
    on_radv("add", env={"MESA_SHADER_CACHE_DIR": str(own), "WAVEJIT_CACHE_DIR": str(ours)})
    assert not own.exists() and any((ours / "mesa").iterdir())


def test_checks_traces_and_profiles(tmp_path):
    flags = ["--check", "race,wait,uninit,memory", "--json", tmp_path / "r.json", "--summary"]
    flags += ["--trace", tmp_path / "t.json", "--profile", tmp_path / "p.txt"]
    _, messages = on_radv("add", "subgroups", "race", flags=flags, status=3)
    report = json.loads((tmp_path / "r.json").read_text())
    assert {each["check"] for each in report["findings"]} == {"race"}
    (racy,) = {each["kernel"] for each in report["findings"]}
    assert report["launches"] == 4 and re.search(f" 1 .* {racy}\n", messages)
    assert racy in (tmp_path / "t.json").read_text()
    assert "buffer_store_b32" in (tmp_path / "p.txt").read_text()


@pytest.mark.parametrize("target", ["gfx1100", "gfx1201"])
def test_captured_shaders_replay(target, tmp_path):
    on_radv("mixture", "dispatches", target=target, flags=["--capture", tmp_path])
    paths = list(tmp_path.iterdir())
    assert len(paths) >= 2
    for path in paths:
        assert wavejit("run", path, "--tier", 2).stderr == ""


def test_doctor_finds_radv(monkeypatch):
    for driver, line in (("radeon", "ok +Vulkan +RADV"), ("lvp", "missing +Vulkan .* no RADV")):
        for name, value in variables(driver).items():
            monkeypatch.setenv(name, value)
        assert re.search(line, wavejit("doctor").stdout.decode())
    assert b"RADV does not drive gfx942" in wavejit("doctor", "--target", "gfx942").stdout
