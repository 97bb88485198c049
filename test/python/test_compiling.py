"""What users see of tier 2's compiler: that it can be stopped, its log and its switches."""

import random
import signal

import numpy as np
import pytest
import wavejit

from .support import python
from .test_concurrency import signalled

# A guard takes every lane to stay below the bound.
CLAMPED = """
import sys, numpy as np, wavejit
kernel = wavejit.Device("gfx1100").compile('''
kernel void clamped(global const int* in, global int* out, uint last) {
  uint i = __builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x();
  out[i] = in[i < last ? i : last];
}''').kernel()
last = int(sys.argv[1])
numbers, out = np.arange(1 << 16, dtype=np.int32), np.zeros(1 << 16, np.int32)
kernel(numbers, out, last, groups=256, block=256, threads=1, tier=2)
assert (out == np.minimum(numbers, last)).all()
"""


@pytest.fixture
def slow_to_compile():
    """It sets flags[1], and after some seconds of compiling flags[0]. It has no loop."""
    # A number of its own keeps it out of the code cache.
    lines = ["s_load_b64 s[0:1], s[0:1], 0", f"v_mov_b32 v2, {random.getrandbits(31)}"]
    lines += ["v_mov_b32 v0, 0", "v_mov_b32 v1, 1", "s_waitcnt 0"]
    lines += ["global_store_b32 v0, v1, s[0:1] offset:4"]
    lines += [
        "v_and_b32 v3, 4, v2",
        "global_load_b32 v3, v3, s[0:1]",
        "v_add3_u32 v2, v2, v3, v0",
    ] * 10000
    lines += ["v_or_b32 v2, 1, v2", "global_store_b32 v0, v2, s[0:1]", "s_endpgm"]
    return wavejit.Device("gfx1100").assemble("\n".join(["long:", *lines])).kernel()


def test_ctrl_c_stops_a_compilation(slow_to_compile):
    interrupted = signalled(signal.SIGINT, signal.default_int_handler)
    with interrupted as flags, pytest.raises(KeyboardInterrupt):
        slow_to_compile(flags, block=1, tier=2)
    assert list(flags) == [0, 1]


def test_a_timeout_stops_a_compilation(slow_to_compile):
    flags = np.zeros(2, np.int32)
    with pytest.raises(wavejit.Cancelled, match="timed out"):
        slow_to_compile(flags, block=1, tier=2, timeout=0.01)
    assert flags[0] == 0


def test_the_log_says_why_a_guard_fails_often(monkeypatch):
    monkeypatch.setenv("WAVEJIT_LOG", "debug")
    often, once = (python("-c", CLAMPED, last) for last in ("100", "65530"))
    assert (often.returncode, once.returncode) == (0, 0)
    assert "kernel clamped: the guard of 'global_load_b32" in often.stderr
    assert "failed 2045 times because its lanes did not lie as assumed" in often.stderr
    assert "guard" not in once.stderr


def test_passes_can_be_skipped(monkeypatch):
    optional = "arguments,phis,merges,pairs,inductions,accesses,comparisons,runs"
    monkeypatch.setenv("WAVEJIT_SKIP_PASSES", optional)
    monkeypatch.setenv("WAVEJIT_LOG", "debug")
    done = python("-c", CLAMPED, "100")
    assert done.returncode == 0 and "guard" not in done.stderr
    monkeypatch.setenv("WAVEJIT_SKIP_PASSES", "place")
    assert "'place' is no pass that can be skipped" in python("-c", CLAMPED, "100").stderr
