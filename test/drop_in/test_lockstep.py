import subprocess

import numpy as np
import pytest
import wavejit

from bench.harness.paths import WAVEJIT

from .machine_code import BUILD, REMU

FLAWED = BUILD / "test" / "libflawed_emulator.so"
COUNT = """kernel void count(global int* total, global int* seen) {
  local int shared[32];
  int i = get_local_id(0);
  shared[i] = atomic_inc(total);
  barrier(CLK_LOCAL_MEM_FENCE);
  seen[i] += shared[31 - i];
}"""


def source(instruction):
    return f"""
.text
.globl k
.p2align 8
.type k,@function
k:
  v_mov_b32 v1, v0
  {instruction}
  s_endpgm
  s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 32
  .amdhsa_wavefront_size32 1
.end_amdhsa_kernel
"""


def wave_of(instruction):
    return wavejit.Device().assemble(source(instruction))["k"].wave(block=32)


def test_each_side_has_its_own_memory():
    total, seen = np.zeros(1, np.int32), np.ones(32, np.int32)
    assert (
        wavejit.Device().compile(COUNT)["count"].wave(total, seen, block=32).compare(REMU) is None
    )
    assert total[0] == 32
    assert list(seen) == list(range(32, 0, -1))


@pytest.mark.parametrize(
    ("instruction", "expected"),
    [
        ("v_add_nc_u32_e32 v3, v0, v0", ("v3", 5, 10, 11)),
        ("s_mov_b32 s20, 7", ("s20", None, 7, 0)),
        ("s_mov_b32 vcc_lo, 4", ("vcc", 2, 4, 0)),
        ("s_mov_b32 exec_lo, 3", ("exec", 2, 3, 0xFFFFFFFF)),
        ("s_cmp_eq_u32 0, 0", ("scc", None, 1, 0)),
        ("s_branch 1", ("pc", None, 3, 2)),
        ("s_barrier", ("step", None, 2**32 - 2, 0)),
    ],
)
def test_the_first_difference(instruction, expected):
    found = wave_of(instruction).compare(FLAWED)
    assert (found.agreed, found.offset, found.instruction) == (1, 4, instruction)
    assert (found.register, found.lane, found.ours, found.theirs) == expected


def test_a_crash_is_a_difference():
    assert "s_nop 0\n  the library crashed" in str(wave_of("s_nop 0").compare(FLAWED))


def test_what_stops_a_comparison():
    with pytest.raises(wavejit.Fault, match="limit of 50"):
        wave_of("s_branch -1").compare(REMU, max_instructions=50)
    with pytest.raises(wavejit.Fault, match="trap"):
        wave_of("s_trap 2").compare(FLAWED)
    with pytest.raises(wavejit.InputError, match="No such file"):
        wave_of("").compare("missing.so")
    with pytest.raises(wavejit.InputError, match="no function wave_create"):
        wave_of("").compare(BUILD / "lib" / "libwavejit.so")
    started = wave_of("")
    started.step()
    with pytest.raises(wavejit.InputError, match="has not run"):
        started.compare(REMU)
    both = np.zeros(32, np.int32)
    device = wavejit.Device()
    count = device.compile(COUNT)["count"]
    assert count.wave(both, both, block=32).compare(REMU) is None
    buffers = [device.register(both) for _ in range(2)]
    with pytest.raises(wavejit.InputError, match="overlap"):
        count.wave(*buffers, block=32).compare(REMU)


@pytest.mark.parametrize(
    ("library", "status", "text"),
    [(REMU, 0, "no difference in 3"), (FLAWED, 3, "v3, lane 5,"), ("missing.so", 2, "missing.so")],
)
def test_command(tmp_path, library, status, text):
    path = tmp_path / "k.s"
    path.write_text(source("v_add_nc_u32 v3, v0, v0"))
    words = ["lockstep", path, "--target", "gfx1100", "--against", library, "--block", "32"]
    done = subprocess.run([WAVEJIT, *words], capture_output=True, text=True, timeout=60)
    assert done.returncode == status
    assert text in done.stdout + done.stderr
