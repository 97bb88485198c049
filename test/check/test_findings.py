"""Kernels with one bug each, and their near misses."""

import numpy as np
import pytest
import wavejit

from .support import findings, line_of, run_bug

TARGETS = ["gfx1100", "gfx1201", "gfx1250", "gfx942"]


def test_a_race_is_reported_with_both_accesses():
    message, report = run_bug("no_barrier", "--check", "race,wait", groups=1, status=3)
    (finding,) = report["findings"]
    accesses = {access["role"]: access for access in finding["accesses"]}
    write, read = accesses["write"], accesses["read"]
    assert write["source"].endswith(line_of("lds write")) and "ds_store" in write["instruction"]
    assert read["source"].endswith(line_of("lds read")) and finding["count"] == 128
    item = 32 * write["wave"] + write["lane"]
    assert 32 * read["wave"] + read["lane"] == 127 - item
    assert finding["location"] == f"at offset {4 * item} of LDS"
    assert "race in kernel no_barrier" in message and line_of("lds read") in message


def test_a_global_race_names_the_argument():
    (finding,) = findings("same_cell", "race")
    assert finding["location"].startswith("at offset 20 of argument 0 'out'")
    assert [access["workgroup"][0] for access in finding["accesses"]] == [0, 1]


@pytest.mark.parametrize("target", TARGETS)
def test_what_orders_accesses(target):
    assert findings("own_bytes", "race", target) == []
    assert findings("last_sums", "race,wait,uninit", target) == []
    assert findings("atomic_and_plain", "race", target, groups=2) != []
    assert findings("writes_after_release", "race", target) != []
    assert findings("swap_loop", "race", target) == []
    assert findings("swap_loop_on_halves", "race", target) == []
    assert findings("waits_in_lds", "race", target) == []


@pytest.mark.parametrize(
    ("kernel", "places"),
    [
        ("reads_then_writes", [("read", 0, 0, 4), ("write", 0, 3, 4)]),
        ("last_overwrites", [("read", 0, 0, 10), ("write", 3, 0, 9)]),
        ("overlapping_rows", [("write", 0, 3, 29), ("write", 1, 0, 0)]),
    ],
)
def test_a_race_names_the_lanes(kernel, places):
    (finding,) = findings(kernel, "race")
    assert places == [
        (each["role"], each["workgroup"][0], each["wave"], each["lane"])
        for each in finding["accesses"]
    ]


@pytest.mark.parametrize("target", TARGETS)
def test_races_are_by_the_byte(target):
    (finding,) = findings("neighbouring_bytes", "race", target, groups=6)
    assert [access["workgroup"][0] for access in finding["accesses"]] == [2, 5]
    assert findings("alternate_bytes", "race", target) == []


@pytest.mark.parametrize("target", TARGETS)
def test_stores_of_one_value_do_not_race(target):
    assert findings("same_values", "race", target) == []
    assert findings("one_value_differs", "race", target) != []


@pytest.mark.parametrize("target", TARGETS)
def test_a_load_races_only_if_its_value_is_used(target):
    assert findings("spare_waves", "race", target, groups=1) == []
    assert findings("wraps_round", "race", target) == []
    assert findings("spare_waves_diverge", "race", target, groups=1) == []
    for kernel in (
        "spare_lane_uses",
        "overwritten_in_some_lanes",
        "spare_wave_branches",
        "spare_lane_spreads",
        "spare_wave_branches_as_one",
    ):
        assert findings(kernel, "race", target, groups=1) != [], kernel


@pytest.mark.parametrize("target", ["gfx1201", "gfx1250", "gfx942"])
def test_atomic_stores_do_not_race(target):
    assert findings("atomic_stores", "race", target) == []
    assert findings("atomic_and_plain_stores", "race", target) != []


@pytest.mark.parametrize("target", TARGETS)
def test_padding_may_be_copied(target):
    assert findings("copies_padding", "uninit", target) == []
    assert findings("copies_unwritten_member", "uninit", target) != []


@pytest.mark.parametrize("tier", [1, 2])
def test_an_overrun_of_lds_names_its_workgroup(tier):
    _, report = run_bug("past_lds", "--check", "memory", "--tier", tier, groups=900, status=3)
    (finding,) = report["findings"]
    (access,) = finding["accesses"]
    assert finding["location"] == "at offset 520 of LDS, of which the workgroup has 520 bytes"
    assert (access["workgroup"][0], access["wave"], access["lane"]) == (700, 3, 31)
    assert access["source"].endswith(line_of("past lds")) and finding["count"] == 200


@pytest.mark.parametrize("target", TARGETS)
def test_unwritten_values(target):
    for kernel, sink in [
        ("output", "an output"),
        ("scratch", "an output"),
        ("atomic", "an output"),
        ("address", "an address"),
        ("branch", "a branch"),
    ]:
        found = findings(f"unwritten_{kernel}", "uninit", target)
        assert found and found[0]["cause"].endswith(sink), kernel
    assert findings("unwritten_unused", "uninit", target) == []


def check_text(target, text, checks, groups=1):
    checker = wavejit.Checker(checks)
    wait = "s_wait_kmcnt 0" if target == "gfx1250" else "s_waitcnt 0"
    source = f"s_load_dwordx2 s[0:1], s[0:1], 0; v_lshlrev_b32 v0, 2, v0; {wait}; {text}; s_endpgm"
    kernel = wavejit.Device(target).assemble(source.replace(";", "\n")).kernel()
    kernel(np.zeros(256, "i4"), groups=groups, block=32, lds=1024, checker=checker)
    return checker.findings


def test_an_unwritten_register():
    assert check_text("gfx1100", "global_store_b32 v0, v9, s[0:1]", "uninit")
    assert check_text("gfx1100", "s_cmp_eq_u32 s20, 0; s_cbranch_scc1 1; s_nop 0", "uninit")
    assert not check_text(
        "gfx1100", "v_and_b32 v9, 0, v9; global_store_b32 v0, v9, s[0:1]", "uninit"
    )


TWO_LOADS = "global_load_dword v1, v0, s[0:1]; global_load_dword v2, v0, s[0:1]"
LOAD_STORE = "global_load_dword v1, v0, s[0:1]; global_store_dword v0, v0, s[0:1]"
TWO_SCALARS = "s_load_b32 s4, s[0:1], 0; s_load_b32 s5, s[0:1], 4"
LOAD = "global_load_dword v1, v0, s[0:1]"
HALVES = f"s_mov_b32 exec_lo, 0xffff; {LOAD}; s_mov_b32 exec_lo, 0xffff0000"
LOW_USE = "s_mov_b32 exec_lo, 0xffff; v_mov_b32 v3, v1"
HIGH_LOAD = "global_load_d16_hi_b16"
BOTH_HALVES = f"{HIGH_LOAD} v1, v0, s[0:1]; ds_load_u16_d16 v1, v0"
OUT_OF_LDS = "global_store_async_from_lds_b32 v0, v0, s[0:1]"
# A descriptor for one row of 32 dwords.
TILE_WORDS = {12: 1, 14: "s0", 16: 2 << 16, 17: 32 << 16, 18: 1 << 16, 19: 32 << 16, 20: 1, 21: 32}
TILE = "".join(f"s_mov_b32 s{number}, {word}; " for number, word in TILE_WORDS.items())
TILE += "s_or_b32 s15, s1, 0x80000000"
TILE_IN = "tensor_load_to_lds s[12:15], s[16:23]"
TILE_OUT = "tensor_store_from_lds s[12:15], s[16:23]"
INTO_LDS = "s_mov_b32 m0, 0; global_load_lds_dword v0, s[0:1]"


@pytest.mark.parametrize(
    ("target", "text", "is_bug"),
    [
        ("gfx1100", f"{TWO_LOADS}; s_waitcnt vmcnt(1); v_mov_b32 v3, v1", False),
        ("gfx1100", f"{TWO_LOADS}; s_waitcnt vmcnt(1); v_mov_b32 v3, v2", True),
        ("gfx1100", f"{TWO_LOADS}; s_waitcnt lgkmcnt(0); v_mov_b32 v1, 0", True),
        ("gfx1100", f"{LOAD_STORE}; s_waitcnt vmcnt(1); v_mov_b32 v3, v1", True),
        ("gfx942", f"{LOAD_STORE}; s_waitcnt vmcnt(1); v_mov_b32 v3, v1", False),
        ("gfx1201", f"{TWO_LOADS}; s_wait_loadcnt 1; v_mov_b32 v3, v1", False),
        ("gfx1201", "ds_load_b32 v1, v0; s_wait_kmcnt 0; v_mov_b32 v3, v1", True),
        ("gfx1201", "ds_load_b32 v1, v0; s_wait_loadcnt_dscnt 0; v_mov_b32 v3, v1", False),
        (
            "gfx1100",
            f"{TWO_SCALARS}; s_waitcnt lgkmcnt(1); s_mov_b32 s6, s4",
            True,
        ),
        # A full counter stalls the wave until the oldest has landed.
        *(
            (
                target,
                f"ds_read_b32 v1, v0; {'ds_read_b32 v2, v0;' * later} v_mov_b32 v3, v1",
                is_bug,
            )
            for target, most in (("gfx950", 15), ("gfx1100", 63))
            for later, is_bug in ((most - 1, True), (most, False))
        ),
        ("gfx1100", f"{LOAD}; {LOAD}", False),
        ("gfx1201", f"{LOAD}; {LOAD}", True),
        ("gfx1201", f"{HALVES}; {LOAD}", False),
        ("gfx1100", f"{HALVES}; {LOAD}; {LOW_USE}", True),
        ("gfx1100", f"{HALVES}; {LOAD}; s_waitcnt vmcnt(1); {LOW_USE}", False),
        ("gfx1100", f"{HALVES}; ds_load_b32 v1, v0; s_waitcnt lgkmcnt(0); {LOW_USE}", True),
        *(
            ("gfx1100", f"{load} v1, v0, s[0:1]; {use}", is_bug == (load == HIGH_LOAD))
            for load in (HIGH_LOAD, "global_load_d16_u8")
            for use, is_bug in (
                ("global_store_b16 v0, v1, s[0:1]", False),
                ("ds_store_b8_d16_hi v0, v1", True),
                ("v_cvt_f32_f16 v2, v1.l", False),
                ("v_add_f16 v2.l, v1.h, v2.l", True),
                ("v_mov_b16 v1.h, 0", True),
                ("ds_load_u16_d16 v1, v0", False),
            )
        ),
        ("gfx1100", f"{HIGH_LOAD} v1, v0, s[0:1]; v_mov_b32 v2, v1", True),
        ("gfx1100", f"{BOTH_HALVES}; s_waitcnt lgkmcnt(0); v_cvt_f32_f16 v2, v1.l", False),
        ("gfx1100", f"{BOTH_HALVES}; s_waitcnt lgkmcnt(0); v_mov_b32 v2, v1", True),
        # With ECC, a load of one half clears the other.
        ("gfx942", "global_load_short_d16_hi v1, v0, s[0:1]; ds_write_b16 v0, v1", True),
        ("gfx1250", f"ds_store_b32 v0, v0; {OUT_OF_LDS}", True),
        ("gfx1250", f"ds_store_b32 v0, v0; s_wait_dscnt 0; {OUT_OF_LDS}", False),
        ("gfx1250", f"ds_store_b32 v0, v0 offset:128; {OUT_OF_LDS}", False),
        ("gfx1250", f"{TILE}; {TILE_OUT}; {TILE_IN}", True),
        ("gfx1250", f"{TILE}; {TILE_OUT}; s_wait_tensorcnt 0; {TILE_IN}", False),
        ("gfx1250", f"{TILE}; {TILE_IN}; {TILE_OUT}", False),
        ("gfx942", f"{INTO_LDS}; ds_read_b32 v1, v0", True),
        ("gfx942", f"{INTO_LDS}; s_waitcnt vmcnt(0); ds_read_b32 v1, v0", False),
    ],
)
def test_waits(target, text, is_bug):
    once = sum(finding["count"] for finding in check_text(target, text, "wait"))
    assert (once != 0) == is_bug
    # Hot loads take a shortcut, which must lose nothing.
    assert sum(each["count"] for each in check_text(target, text, "wait", 1000)) == 1000 * once
