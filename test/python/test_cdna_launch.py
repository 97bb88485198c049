"""What a CDNA wave finds at its first instruction, as AMDGPUUsage describes it."""

import numpy as np
import pytest
import wavejit

pytestmark = pytest.mark.parametrize("target", ["gfx90a", "gfx942", "gfx950"])

# Stores v1 at the work-item's place in the first argument. s8 is the workgroup's number.
STORE_V1 = """
    s_load_dwordx2 s[0:1], s[0:1], 0
    v_mbcnt_lo_u32_b32 v2, -1, 0
    v_mbcnt_hi_u32_b32 v2, -1, v2
    v_lshl_add_u32 v2, s8, 6, v2
    v_lshlrev_b32 v2, 2, v2
    s_waitcnt lgkmcnt(0)
    global_store_dword v2, v1, s[0:1]
    s_endpgm"""


def kernel(target, code, **directives):
    directives = {
        "user_sgpr_kernarg_segment_ptr": 1,
        "user_sgpr_count": 8,
        "next_free_vgpr": 24,
        "next_free_sgpr": 16,
        "accum_offset": 8,
        **directives,
    }
    descriptor = "\n".join(f".amdhsa_{name} {value}" for name, value in directives.items())
    text = f""".text\n.globl k\n.p2align 8\n.type k,@function\nk:\n{code}{STORE_V1}
        .rodata\n.p2align 6\n.amdhsa_kernel k\n{descriptor}\n.end_amdhsa_kernel\n"""
    return wavejit.Device(target).assemble(text).kernel()


def first_v1(launched, *arguments, groups=1, block=64, **options):
    out = np.full((groups, 64), 0xDEAD, np.uint32)
    launched(out, *arguments, groups=groups, block=block, **options)
    return out


def test_work_item_ids_are_packed(target):
    ids = kernel(target, "v_mov_b32 v1, v0", system_vgpr_workitem_id=2)
    z, y, x = np.indices((2, 2, 4)).reshape(3, -1)
    assert first_v1(ids, block=(4, 2, 2))[0].tolist() == [*(x | y << 10 | z << 20), *[0xDEAD] * 48]


def test_mode_comes_from_the_descriptor(target):
    code = "s_getreg_b32 s4, hwreg(HW_REG_MODE)\nv_mov_b32 v1, s4"
    mode = kernel(target, code, float_round_mode_16_64=2, ieee_mode=0, fp16_overflow=1)
    assert (first_v1(mode) == 0x8001C8).all()


@pytest.mark.parametrize("tier", [1, 2])
def test_each_wave_has_its_own_zeroed_agprs(target, tier):
    code = """v_accvgpr_read_b32 v1, a15
        v_add3_u32 v1, v1, v7, 1
        v_accvgpr_write_b32 a15, v1
        v_mov_b32 v7, v1"""
    assert (first_v1(kernel(target, code), groups=3, threads=1, tier=tier) == 1).all()


def test_preloading_skips_the_prologue(target):
    code = "s_trap 2\n.p2align 8\nv_mov_b32 v1, s2\nv_lshl_or_b32 v1, s3, 8, v1"
    preloading = kernel(
        target, code, user_sgpr_kernarg_preload_offset=3, user_sgpr_kernarg_preload_length=2
    )
    assert (first_v1(preloading, *np.uint32([1, 2, 3])) == 0x302).all()


def test_only_gfx950_has_160_kib_of_lds(target):
    last = 160 * 1024 - 256
    load = "global_load_lds_dword v1, s[4:5]" if target == "gfx950" else ""
    code = f"""s_load_dwordx2 s[4:5], s[0:1], 8
        s_mov_b32 m0, {last}
        v_lshlrev_b32 v1, 2, v0
        s_waitcnt lgkmcnt(0)
        {load}
        v_add_u32 v1, {last}, v1
        s_waitcnt vmcnt(0)
        ds_read_b32 v1, v1"""
    copy = kernel(target, code, group_segment_fixed_size=1024)
    numbers = np.arange(64, dtype=np.uint32)
    if target == "gfx950":
        assert (first_v1(copy, numbers, lds=159 * 1024) == numbers).all()
    else:
        with pytest.raises(wavejit.Error, match=f"{target} has 65536"):
            first_v1(copy, numbers, lds=159 * 1024)


@pytest.mark.parametrize(
    "options",
    [
        ["-mllvm", "-amdgpu-kernarg-preload-count=8"],
        ["-Xclang", "-target-feature", "-Xclang", "+enable-flat-scratch"],
    ],
    ids=["preload", "flat_scratch"],
)
def test_a_callee_reaches_private_memory_through_a_flat_pointer(target, options):
    source = """
        __attribute__((noinline)) void fill(int* p, int start) {
          for (int i = 0; i < 40; ++i) p[i] = start + i;
        }
        kernel void k(global int* out, char step, int start) {
          int own[40], id = get_global_id(0);
          fill(own, start * id);
          out[id] = own[id * step % 40];
        }"""
    module = wavejit.Device(target).compile(source, options=["-cl-std=CL2.0", *options])
    out, ids = np.zeros(384, np.int32), np.arange(384)
    module["k"](out, 3, 100, groups=3, block=128)
    np.testing.assert_array_equal(out, 100 * ids + ids * 3 % 40)
