"""`exec --check memory`, on the blocks of a HIP program."""

import json
import re

import pytest

from bench.harness.hip import build_program
from clients.hip_programs import PARTS, PROGRAMS

from .support import HIP_TARGETS, features, under_exec

CHECK = ["--check", "memory"]
BLOCK = "allocation at 0x[0-9a-f]+"


@pytest.mark.parametrize("target", ["gfx1100", "gfx942"])
@pytest.mark.parametrize(
    ("part", "location", "lane"),
    [
        ("past", rf"0 bytes past the end of the {BLOCK} \(1001 bytes\)", 3),
        ("neighbour", rf"40 bytes past the end of the {BLOCK} \(4096 bytes\)", 0),
        ("before", rf"2 bytes before the {BLOCK} \(4096 bytes\)", 0),
        ("freed", rf"at offset 20 of the freed {BLOCK} \(500 bytes\)", 0),
    ],
)
def test_a_stray_access_is_found(part, location, lane, target, tmp_path):
    program = build_program([PROGRAMS / "strays.hip"], HIP_TARGETS)
    flags = [*CHECK, "--json", tmp_path / "r.json"]
    under_exec(program, "inside", part, target=target, flags=flags, status=3)
    (finding,) = json.loads((tmp_path / "r.json").read_text())["findings"]
    (access,) = finding["accesses"]
    assert re.fullmatch(location, finding["location"]) and finding["count"] == 1
    assert access["lane"] == lane and access["source"].endswith("strays.hip:6")


def test_correct_programs_have_no_finding():
    parts = ["copies", "host_memory", "kernels", "printf", "out_of_memory", "peers"]
    under_exec(features(), *parts, flags=[*CHECK, "--gpus", 2], env={"HSA_ENABLE_SDMA": "0"})
    for name, parts in (("memory", PARTS["memory"].split()), ("sharing", ["memory"])):
        program = build_program([PROGRAMS / f"{name}.hip"], ["gfx1100", "gfx942"])
        under_exec(program, *parts, flags=CHECK)
