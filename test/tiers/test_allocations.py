"""What a kernel finds past the LDS and the vector registers that it declares."""

import numpy as np
import pytest
import wavejit

from bench.harness.assembly import kernel_source

# From each generation's manual, under LDS allocation.
GRANULES = {"gfx1100": 1024, "gfx1201": 1024, "gfx1250": 2048}
GRANULES |= {"gfx90a": 512, "gfx942": 512, "gfx950": 1280}
WHOLE_LDS = {"gfx1250": 320 << 10, "gfx950": 160 << 10}
GROUPS = 70

PROBE = """
kernel void probe(global const uint* offsets, global uint* out, local uint* lds) {
  volatile local uint* word = (local uint*)((local char*)lds + offsets[get_local_id(0)]);
  uint before = *word;
  *word = 40;
  atomic_add(word, 2);
  out[get_global_id(0)] = before + *word;
}"""


def probe(target, offsets, **options):
    out = np.zeros((GROUPS, len(offsets)), "u4")
    kernel = wavejit.Device(target).compile(PROBE).kernel()
    launch = {"groups": GROUPS, "block": len(offsets), **options}
    kernel(np.array(offsets, "u4"), out, wavejit.Local(100), **launch)
    assert (out == out[0]).all()
    return out[0].tolist()


@pytest.mark.parametrize("target", GRANULES)
@pytest.mark.parametrize("tier", [1, 2])
def test_lds_comes_in_granules(target, tier):
    end = GRANULES[target]
    offsets = [96, 100, end - 4, end, 60000, 0xF00000, 2**32 - 4]
    assert probe(target, offsets, tier=tier) == [42, 42, 42, 0, 0, 0, 0]


@pytest.mark.parametrize("target", GRANULES)
def test_the_memory_check_reports_overruns_but_not_masked_lanes(target):
    whole = WHOLE_LDS.get(target, 64 << 10)
    for offset, is_found in ((96, False), (100, True), (whole - 4, True), (whole, False)):
        checker = wavejit.Checker("memory,race,wait")
        probe(target, [0, offset, 0xF00000], checker=checker)
        found = checker.findings
        assert {each["accesses"][0]["role"] for each in found} == (
            {"read", "write", "atomic"} if is_found else set()
        )
        for each in found:
            assert (each["check"], each["accesses"][0]["lane"]) == ("memory", 1)
            assert f"offset {offset} of LDS" in each["location"] and "100 bytes" in each["location"]


def with_16_vgprs(target, lines, lds_bytes=0):
    """The lines leave their result in v1. On CDNA, 8 of the 16 are AGPRs."""
    directives = [".amdhsa_user_sgpr_kernarg_segment_ptr 1", ".amdhsa_next_free_sgpr 16"]
    directives += [".amdhsa_next_free_vgpr 16", f".amdhsa_group_segment_fixed_size {lds_bytes}"]
    directives += [".amdhsa_accum_offset 8"] * target.startswith("gfx9")
    directives += [".amdhsa_wavefront_size32 1"] * target.startswith("gfx11")
    body = f"""s_load_dwordx2 s[0:1], s[0:1], 0
    {lines}
    v_lshlrev_b32 v0, 2, v0
    global_store_dword v0, v1, s[0:1]
    s_endpgm"""
    return wavejit.Device(target).assemble(kernel_source(body, directives)).kernel()


@pytest.mark.parametrize("tier", [1, 2])
@pytest.mark.parametrize(
    ("target", "line", "cause"),
    [
        ("gfx1100", "v_mov_b32 v1, v16", "v16, but the kernel declares 16 VGPRs"),
        ("gfx1100", "v_mov_b32 v40, 1", "v40, but the kernel declares 16 VGPRs"),
        ("gfx1201", "v_add_f64 v[15:16], 0, 0", "v16, but"),
        ("gfx1250", "s_set_vgpr_msb 1\nv_mov_b32 v1, v2", "v258, but"),
        ("gfx90a", "v_mov_b32 v1, v8", "v8, but the kernel declares 8 VGPRs"),
        ("gfx942", "v_accvgpr_read_b32 v1, a8", "a8, but the kernel declares 8 AGPRs"),
    ],
)
def test_an_undeclared_register_is_a_fault(target, line, cause, tier):
    out = np.zeros(32, "u4")
    with pytest.raises(wavejit.Fault, match=cause):
        with_16_vgprs(target, line)(out, groups=GROUPS, block=32, tier=tier)
    with_16_vgprs(target, f"s_branch past\n{line}\npast: v_mov_b32 v1, 5")(out, block=32, tier=tier)
    assert set(out) == {5}


@pytest.mark.parametrize("tier", [1, 2])
@pytest.mark.parametrize(
    ("target", "gpr_alloc", "lds_alloc"),
    [("gfx1100", 0x3000, 0x8000), ("gfx1201", 0x3000, 0x4000), ("gfx942", 0x6001040, 0x6000)],
)
def test_a_wave_reads_its_allocations(target, gpr_alloc, lds_alloc, tier):
    for register, expected in ((5, gpr_alloc), (6, lds_alloc)):
        out = np.zeros(32, "u4")
        lines = f"s_getreg_b32 s8, hwreg({register})\nv_mov_b32 v1, s8"
        with_16_vgprs(target, lines, lds_bytes=1100)(out, block=32, tier=tier)
        assert set(out) == {expected}


RELATIVE = "s_mov_b32 m0, {}\nv_movreld_b32 v2, v3\nv_movrels_b32 v1, v2"
INDEXED = """s_mov_b32 s8, {}
s_set_gpr_idx_on s8, gpr_idx(DST)
v_mov_b32 v2, v3
s_set_gpr_idx_mode gpr_idx(SRC0)
v_mov_b32 v1, v2
s_set_gpr_idx_off"""


@pytest.mark.parametrize("target", ["gfx1100", "gfx1201", "gfx1250", "gfx90a", "gfx942"])
@pytest.mark.parametrize("tier", [1, 2])
def test_an_index_past_the_registers_reads_v0_and_writes_nothing(target, tier):
    lines = "v_mov_b32 v3, 77\n" + (INDEXED if target.startswith("gfx9") else RELATIVE)
    for index, expected in ((5, [77] * 32), (14, range(32)), (200, range(32))):
        out = np.zeros(32, "u4")
        with_16_vgprs(target, lines.format(index))(out, groups=GROUPS, block=32, tier=tier)
        assert out.tolist() == list(expected)
