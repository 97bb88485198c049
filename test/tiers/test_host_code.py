"""How many host instructions tier 2 spends on one trip of a loop, with AVX2.

A count that falls below its margin is good news, and is to be lowered here.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

MARGIN = 1.2
# For waves of 32 and of 64.
COUNTS = {
    "stream": (59, 79),
    "wide_copy": (225, 425),
    "buffer_copy": (360, 647),
    "row_sum": (140, 232),
    "gather": (233, 393),
    "lds_tile": (171, 267),
    "quantised_dot": (108, 213),
    "packed_halves": (192, 344),
    "dpp_sum": (41, 75),
    "shuffle_sum": (19, 33),
    "private_array": (57, 73),
    "escape": (57, 112),
    "exponentials": (130, 147),
}
EXPLAIN = """
import json, sys, wavejit
wave_size = 64 if sys.argv[2] == "64" else None
code = wavejit.Code.from_file(sys.argv[1], target="gfx1100", wave_size=wave_size)
print(json.dumps({name: dict(code.explain(name))["host"] for name in code.kernels}))
"""


@pytest.fixture(scope="module", params=[32, 64])
def explained(request):
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "WAVEJIT_HOST": "avx2"}
    words = ["-c", EXPLAIN, Path(__file__).with_name("loops.cl"), str(request.param)]
    output = subprocess.check_output([sys.executable, *words], env=env)
    return request.param, json.loads(output)


def count_usual_trip(assembly):
    """Follows the path round the first loop that LLVM has laid out as the likely one."""
    blocks = re.split(r"^(?=\.LBB|# %bb\.)", assembly, flags=re.MULTILINE)
    places = {block.split(":")[0]: i for i, block in enumerate(blocks)}
    header = next(i for i, block in enumerate(blocks) if "Loop Header: Depth=1" in block)
    name = blocks[header].split(":")[0].removeprefix(".L")
    in_loop = [
        i == header or bool(re.search(rf"(Header=|Loop ){name}\b", block))
        for i, block in enumerate(blocks)
    ]
    count, at = 0, header
    for _ in blocks:
        instructions = re.findall(r"^\t([a-z]\w+)\s*(\S*)", blocks[at], re.MULTILINE)
        count += len(instructions)
        ways = [places[target] for op, target in instructions if op[0] == "j"]
        if not instructions or instructions[-1][0] != "jmp":
            ways.append(at + 1)
        at = [way for way in ways if in_loop[way]][-1]
        if at == header:
            return count
    raise AssertionError(f"{assembly}has no path round its loop")


@pytest.mark.parametrize("kernel", COUNTS)
def test_a_trip_stays_short(explained, kernel):
    wave_size, assemblies = explained
    expected = COUNTS[kernel][wave_size // 64]
    assert expected / MARGIN <= count_usual_trip(assemblies[kernel]) <= expected * MARGIN
