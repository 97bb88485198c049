"""gfx1250's launch state and high registers."""

import numpy as np
import pytest
import wavejit

MANY_REGISTERS = """
kernel __attribute__((reqd_work_group_size(32, 1, 1))) void rotate(global uint* x) {
  uint held[300];
  x += get_local_id(0) * 300;
  #pragma unroll
  for (int i = 0; i < 300; ++i) held[i] = x[i];
  #pragma unroll
  for (int i = 0; i < 300; ++i) __asm__ volatile("" : "+v"(held[i]) : : "memory");
  #pragma unroll
  for (int i = 0; i < 300; ++i) x[i] = held[299 - i] * 3 + held[i];
}
"""


def test_compiled_code_uses_high_registers():
    x = np.arange(32 * 300, dtype="u4").reshape(32, 300)
    expected = x[:, ::-1] * 3 + x
    rotate = wavejit.Device("gfx1250").compile(MANY_REGISTERS)["rotate"]
    checker = wavejit.Checker("wait", profile=True)
    rotate(x, groups=1, block=32, checker=checker)
    np.testing.assert_array_equal(x, expected)
    assert not checker.findings
    assert any("s_set_vgpr_msb" in row["instruction"] for row in checker.profile)


@pytest.mark.parametrize(("wait", "is_bug"), [("s_wait_idle", False), ("s_wait_loadcnt 0", True)])
def test_waits_for_a_copy_to_lds(wait, is_bug):
    source = f"""
        s_load_b64 s[0:1], s[0:1], 0
        v_lshlrev_b32 v0, 2, v0
        s_wait_kmcnt 0
        global_load_async_to_lds_b32 v0, v0, s[0:1]
        {wait}
        ds_load_b32 v1, v0
        s_endpgm"""
    checker = wavejit.Checker("wait")
    kernel = wavejit.Device("gfx1250").assemble(source).kernel()
    kernel(np.zeros(32, "i4"), block=32, lds=128, checker=checker)
    assert bool(checker.findings) == is_bug
