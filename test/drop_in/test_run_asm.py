import ctypes
import mmap
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import wavejit

from .machine_code import assemble, counts, storing, storing_ids


def run(code, out, groups=(1, 1, 1), block=(1, 1, 1), **options):
    place = code.ctypes.data, code.nbytes
    return wavejit.run_asm(*place, *groups, *block, out.ctypes.data, **options)


def result_of(code, **options):
    out = np.zeros(1, np.uint32)
    assert run(code, out, **options) == 0
    return out[0]


@pytest.mark.parametrize(
    ("rsrc2", "ids", "groups"),
    [
        (0x19C, ("s14", "s15", 0), (3, 2, 1)),
        (0x384, ("s2", "s3", "s4"), (2, 3, 4)),
        (0x28A, ("s5", 0, "s6"), (2, 1, 3)),
    ],
)
def test_workgroup_ids_follow_the_user_sgprs(rsrc2, ids, groups):
    out = np.zeros((4, 4, 4), np.uint32)
    assert run(assemble(storing_ids(*ids)), out, groups, (5, 4, 2), rsrc2=rsrc2) == 0
    assert (out == counts(groups, 40)).all()


def test_cdna_has_waves_of_64_and_scratch():
    text = """s_bcnt1_i32_b64 s4, exec; s_mul_i32 s4, s4, s2; v_add_u32 v1, s4, v0
        v_accvgpr_write_b32 a0, v1; scratch_store_dword off, a0, off offset:4
        scratch_load_dword v2, off, off offset:4; v_lshlrev_b32 v1, 2, v1
        global_store_dword v1, v2, s[0:1]; s_endpgm"""
    out = np.zeros(192, np.uint32)
    code = assemble(text, "gfx950")
    assert run(code, out, (3, 1, 1), (64, 1, 1), rsrc2=0x84, scratch_size=8, arch="cdna") == 0
    assert (out == np.arange(192)).all()


def test_user_data_replaces_the_argument_pointer():
    out, code = np.zeros(1, np.uint32), assemble(storing("s2"))
    words = [out.ctypes.data, out.ctypes.data >> 32, 77]
    assert run(code, np.zeros(1), user_data=words) == 0
    assert out[0] == 77


def test_mode_flushes_only_f32_denormals():
    assert result_of(assemble(f"s_getreg_b32 s4, hwreg(HW_REG_MODE); {storing('s4')}")) == 0x3C0


def test_new_code_at_an_old_address():
    code = assemble(f"s_mov_b32 s4, 1000; {storing('s4')}")
    for value in [*range(300), 0]:  # More than the cache holds.
        code[1] = value
        assert result_of(code) == value


def test_constants_beside_the_code():
    whole = assemble(f".long 41; s_getpc_b64 s[4:5]; s_load_b32 s6, s[4:5], -8; {storing('s6')}")
    assert result_of(whole[1:]) == 41
    assert result_of(np.concatenate([np.uint32([42]), whole[1:]])[1:]) == 42


def test_nothing_past_the_size_is_read(caplog):
    pages = np.frombuffer(mmap.mmap(-1, 2 * mmap.PAGESIZE), np.uint32)
    guard = ctypes.c_void_p(pages.ctypes.data + mmap.PAGESIZE)
    assert ctypes.CDLL(None).mprotect(guard, mmap.PAGESIZE, 0) == 0
    code = pages[: mmap.PAGESIZE // 4][-1:]
    code[:] = assemble("s_nop 0")
    assert run(code, code) != 0
    assert "the PC is outside" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("v_mov_b32 v1, 0; global_load_b32 v2, v[0:1], off", "global_load_b32"),
        ("ds_add_u32 v0, v1 offset:2", "misaligned atomic"),
        ("scratch_load_b32 v1, off, off offset:8", "each lane has 8 bytes"),
        ("s_trap 2", "trap"),
    ],
)
def test_a_fault_is_a_result_and_a_message(text, message, caplog):
    assert run(assemble(text), np.zeros(1), rsrc2=0x19C | 1 << 15, scratch_size=8) != 0
    assert message in caplog.text


def test_bad_arguments_raise():
    with pytest.raises(wavejit.InputError, match="arch must be"):
        result_of(assemble("s_endpgm"), arch="gcn")
    with pytest.raises(wavejit.InputError, match="null"):
        wavejit.run_asm(0, 4, 1, 1, 1, 1, 1, 1, 0)


def test_threads_and_fork():
    code = assemble(storing_ids("s14", "s15", 0))

    def is_right(_=None):
        out = np.zeros((4, 4, 4), np.uint32)
        return run(code, out, (4, 4, 1), (64, 1, 1)) == 0 and (out == counts((4, 4, 1), 64)).all()

    assert is_right()
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(is_right, range(200))
        if (child := os.fork()) == 0:
            os._exit(0 if is_right() else 1)
        assert all(results)
    assert os.waitpid(child, 0)[1] == 0


def test_cdna_scalar_load_with_tinygrads_null_offset():
    # s_load_dwordx2 s[92:93], s[80:81] with no immediate flag, which hardware offsets by s0.
    text = """s_mov_b64 s[80:81], s[0:1]; s_mov_b32 s0, 8; .long 0xc0041728, 0xf8000000
        v_mov_b32 v1, s92; global_store_dword v0, v1, s[80:81] offset:16; s_endpgm"""
    memory = np.arange(5, 10, dtype=np.uint32)
    assert run(assemble(text, "gfx950"), memory, arch="cdna") == 0
    assert memory[4] == 5
