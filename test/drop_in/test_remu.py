import ctypes
import subprocess

import numpy as np
import pytest

from .machine_code import REMU, assemble, counts, storing_ids

remu = ctypes.CDLL(str(REMU))
remu.wave_create.restype = ctypes.c_void_p
SNAPSHOT = np.dtype(
    [(name, "u4") for name in ("pc", "scc", "vcc", "exec")]
    + [("sgpr", "u4", 128), ("vgpr", "u4", (32, 256))]
)


def create(text, lanes=32):
    code = assemble(text)
    wave = ctypes.c_void_p(remu.wave_create(code.ctypes, code.nbytes, lanes))
    code[:] = 0  # The wave has its own copy.
    return wave


def snapshot(wave):
    state = np.zeros(1, SNAPSHOT)
    remu.wave_get_snapshot(wave, state.ctypes)
    return state[0]


def test_exports():
    listed = subprocess.check_output(["nm", "-D", "--defined-only", "-j", REMU], text=True)
    steps = ["create", "free", "get_snapshot", "init_lds", "set_sgpr", "set_vgpr", "step"]
    assert listed.split() == ["run_asm"] + [f"wave_{name}" for name in steps]


@pytest.mark.parametrize(
    ("groups", "ids"),
    [((3, 1, 1), ("s15", 0, 0)), ((3, 2, 1), ("s14", "s15", 0))]
    + [(groups, ("s13", "s14", "s15")) for groups in [(2, 3, 4), (2, 1, 3)]],
)
def test_workgroup_ids_end_at_s15(groups, ids):
    code = assemble(f"ds_store_b32 v3, v3 offset:65532; {storing_ids(*ids)}")
    out = np.zeros((4, 4, 4), np.uint32)
    assert remu.run_asm(code.ctypes, code.nbytes, *groups, 33, 1, 1, out.ctypes) == 0
    assert (out == counts(groups, 33)).all()


def test_stepping():
    wave = create("s_waitcnt 0; v_add_co_u32 v2, vcc_lo, s3, v1; s_barrier; s_endpgm", lanes=3)
    start = snapshot(wave)
    assert (start["exec"], start["sgpr"].any(), start["vgpr"].any()) == (0b111, False, False)
    remu.wave_set_sgpr(wave, 3, -1)
    remu.wave_set_vgpr(wave, 1, 1, 10)
    remu.wave_set_vgpr(wave, 32, 0, 10)
    steps = [(remu.wave_step(wave), snapshot(wave)["pc"]) for _ in range(5)]
    assert steps == [(0, 1), (0, 3), (-2, 4), (-1, 4), (-1, 4)]
    end = snapshot(wave)
    assert list(end["vgpr"][:4, 2]) == [0xFFFFFFFF, 9, 0xFFFFFFFF, 0]
    assert end["vcc"] == 0b010
    remu.wave_free(wave)


def test_past_the_end_and_errors(capfd):
    short, bad = create("s_nop 0"), create("s_trap 2")
    assert [remu.wave_step(short) for _ in range(3)] == [0, 1, 1]
    assert remu.wave_step(bad) == remu.wave_step(None) == -99
    assert not create("s_endpgm", lanes=33)
    assert remu.run_asm(None, 4, 1, 1, 1, 1, 1, 1, None) != 0
    assert remu.run_asm(b"abcdef", 6, 1, 1, 1, 1, 1, 1, None) != 0
    printed = capfd.readouterr().err
    assert all(cause in printed for cause in ("s_trap", "32 lanes", "null", "6 bytes"))
    remu.wave_free(short)
    remu.wave_free(bad)
