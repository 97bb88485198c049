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


def check_text(target, text, checks):
    checker = wavejit.Checker(checks)
    source = (
        f"s_load_dwordx2 s[0:1], s[0:1], 0; v_lshlrev_b32 v0, 2, v0; s_waitcnt 0; {text}; s_endpgm"
    )
    kernel = wavejit.Device(target).assemble(source.replace(";", "\n")).kernel()
    kernel(np.zeros(256, "i4"), block=32, lds=1024, checker=checker)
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
        ("gfx942", f"{INTO_LDS}; ds_read_b32 v1, v0", True),
        ("gfx942", f"{INTO_LDS}; s_waitcnt vmcnt(0); ds_read_b32 v1, v0", False),
    ],
)
def test_waits(target, text, is_bug):
    assert bool(check_text(target, text, "wait")) == is_bug
