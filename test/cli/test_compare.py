"""`wavejit compare`."""

import json
from pathlib import Path

import numpy as np
import pytest

from .command import folder_contents, wavejit

SCALE = """
kernel void scale(global const float* x, global float* y, uint n) {
  uint i = get_global_id(0);
  if (i < n) y[i] = x[i * STRIDE] * 2 + (i >= 70 ? ERROR : 0);
}
"""


@pytest.fixture(autouse=True)
def kernels():
    for name, stride, error in [
        ("a", 1, "0"),
        ("off", 1, "0.25f"),
        ("nan", 1, "NAN"),
        ("strided", 16, "0"),
    ]:
        Path(f"{name}.cl").write_text(f"#define STRIDE {stride}\n#define ERROR {error}\n{SCALE}")
    np.save("x.npy", np.full(2048, 3, "f4"))


def compare(a, b, *flags, x="in:x.npy", y="out:f32:128", **options):
    grid = [] if "--groups" in flags else ["--groups", 2, "--block", 64]
    return wavejit(
        "compare", a, b, *grid, "--arg", x, "--arg", y, "--arg", "u32:128", *flags, **options
    )


def test_each_runs_on_its_own_target_and_grid():
    before = folder_contents()
    flags = [
        "--target",
        "gfx1100",
        "--target",
        "gfx942",
        "--groups",
        2,
        "--groups",
        1,
        "--block",
        64,
        "--block",
        128,
    ]
    a, b = json.loads(
        compare("a.cl", "strided.cl", *flags, "--json", "-", y="out:f32:128:y.npy").stdout
    )["kernels"]
    assert folder_contents() == before
    assert (a["target"], b["target"]) == ("gfx1100", "gfx942")
    assert a["measures"]["bytes_written"] == b["measures"]["bytes_written"] == 512
    # Sixteen floats share a line, unless each is 64 bytes from the last.
    assert (a["measures"]["cache_lines"], b["measures"]["cache_lines"]) == (8 + 8, 128 + 8)
    words = [
        "--groups",
        2,
        "--block",
        64,
        "--arg",
        "in:x.npy",
        "--arg",
        "out:f32:128:y",
        "--arg",
        "u32:128",
    ]
    ran = json.loads(wavejit("run", "a.cl", *words, "--json", "-").stdout)
    assert a["measures"]["count"] == ran["wave_instructions"]


def test_the_first_difference_is_named():
    np.save("y.npy", np.zeros((4, 32), "f4"))
    text = compare("a.cl", "off.cl", y="inout:y.npy:z.npy", status=3).stdout.decode()
    assert "argument 1 'y': element 70 [2, 6] differs: A has 6, and B has 6.25\n  58 of 128" in text
    assert "wave instructions" in text and "global bytes read" in text


@pytest.mark.parametrize(
    ("a", "b", "flags", "status"),
    [
        ("a", "off", ["--tolerance", 0.25], 0),
        ("a", "off", ["--tolerance", 0.24], 3),
        ("a", "off", ["--relative-tolerance", 0.041], 0),
        ("a", "off", ["--relative-tolerance", 0.039], 3),
        ("a", "nan", ["--tolerance", "inf"], 3),
        ("nan", "nan", ["--tolerance", 0], 0),
        ("a", "off", ["--tolerance", -1], 2),
        ("a", "a", ["--target=gfx1100"] * 3, 2),
        ("a", "a", ["--clang-b=-Duint=ulong"], 2),
        ("a", "a", ["--clang-b=-Dfloat=int"], 2),
        ("a", "a", ["--max-instructions", 100000, "--max-instructions", 5], 1),
    ],
)
def test_statuses(a, b, flags, status):
    done = compare(f"{a}.cl", f"{b}.cl", *flags, status=status)
    assert (b"agree" in done.stdout) == (status in (0, 3))


def test_a_pipe_feeds_both():
    text = compare(
        "a.cl", "off.cl", x="in:/dev/stdin", input=np.full(128, 5, "f4").tobytes(), status=3
    ).stdout
    assert b"A has 10, and B has 10.25" in text
