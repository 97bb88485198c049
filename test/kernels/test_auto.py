"""`--tier auto` with an empty code cache. A report that counts patterns has begun in tier 1."""

import numpy as np
import pytest

from bench.harness.clang import compile_program
from bench.harness.command import Engine, run, run_cold
from bench.harness.launch import Launch, Out
from bench.harness.targets import TARGETS

from .perf import run_with_perf_names

SOURCE = """kernel void k(global uint* out, uint items) {
  if (get_group_id(0) * 256 >= items) return;
  uint x = get_global_id(0);
  for (uint round = 0; round < items / 128; ++round) {
#pragma unroll
    for (int i = 0; i < STEPS; ++i) x = x * x + 7;
  }
  out[get_global_id(0)] = x;
}"""


@pytest.mark.parametrize(
    ("steps", "groups", "starts_in_tier_1"),
    [(1, 1, False), (150, 1, True)],
    ids=["short kernel", "few patterns many times"],
)
def test_auto_starts_in_the_tier_that_ends_sooner(steps, groups, starts_in_tier_1):
    source = SOURCE.replace("STEPS", str(steps))
    launch = Launch(source, "k", (groups,), (256,), [Out("u4", 256), np.uint32(256)])
    result, _ = run_cold(launch, compile_program(launch, TARGETS[0]), Engine("auto"))
    expected = np.arange(256, dtype="u4")
    for _ in range(2 * steps):
        expected = expected * expected + np.uint32(7)
    np.testing.assert_array_equal(result.outputs[0], expected)
    assert (result.report["patterns"] > 0) == starts_in_tier_1


LONG_LOOP = """kernel void k(global uint* out, uint rounds) {
  local uint ring[128];
  uint id = get_local_id(0), x = id;
  for (uint round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 150; ++i) x = x * x + round;
    if (x & 64) x += id;
    ring[id] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    x ^= ring[(id + 33) % 128] >> 3;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[id] = x;
}"""


@pytest.mark.parametrize("target", [TARGETS[0], TARGETS[6]], ids=lambda target: target.name)
def test_waves_move_to_tier_2_within_a_loop(target, tmp_path):
    # The launch grows until it outlasts the compilation, however busy the host is.
    for rounds in (1 << shift for shift in range(16, 23)):
        launch = Launch(LONG_LOOP, "k", (1,), (128,), [Out("u4", 128), np.uint32(rounds)])
        code, cache = compile_program(launch, target), tmp_path / str(rounds)
        result, names = run_with_perf_names(launch, code, "auto", WAVEJIT_CACHE_DIR=str(cache))
        if "kernel.k.0" in names:
            break
    assert "kernel.k.0" in names
    assert result.report["patterns"] > 0
    unmoved = run(launch, code, Engine("1"))
    np.testing.assert_array_equal(result.outputs[0], unmoved.outputs[0])
    assert result.report["wave_instructions"] == unmoved.report["wave_instructions"]
