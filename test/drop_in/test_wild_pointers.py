import ctypes
import mmap
import signal
import subprocess
import sys

import numpy as np
import pytest
import wavejit

from .machine_code import REMU, assemble, storing

WILD = 0x12345000

PREAMBLE = f"""
import ctypes, faulthandler, resource, wavejit
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
kept = []
def run_wild():
    kept.append(ctypes.create_string_buffer({{code!r}}))
    assert wavejit.run_asm(ctypes.addressof(kept[-1]), len(kept[-1]) - 1, *[1] * 6, {WILD}) == 1
"""


@pytest.mark.parametrize("groups", [1, 64])
def test_run_asm(groups, caplog):
    code = assemble(storing("s2"))
    assert wavejit.run_asm(code.ctypes.data, code.nbytes, groups, 1, 1, 32, 1, 1, WILD) == 1
    assert "access to memory that the host has not mapped\n" in caplog.text
    assert "global_store_b32" in caplog.text and f"address {WILD:#x}" in caplog.text


def test_remu(capfd):
    remu, code = ctypes.CDLL(str(REMU)), assemble("s_load_b32 s4, s[0:1], 8; " + storing("s4"))
    place = ctypes.c_void_p(code.ctypes.data), code.nbytes
    assert remu.run_asm(*place, *[1] * 6, ctypes.c_void_p(WILD)) != 0
    remu.wave_create.restype = ctypes.c_void_p
    wave = ctypes.c_void_p(remu.wave_create(*place, 32))
    remu.wave_set_sgpr(wave, 0, WILD)
    assert remu.wave_step(wave) == -99
    remu.wave_free(wave)
    assert capfd.readouterr().err.count(f"address {WILD + 8:#x}") == 2


def test_code_that_ends_in_a_protected_page():
    pages = np.frombuffer(mmap.mmap(-1, 2 * mmap.PAGESIZE), np.uint8)
    guard = pages.ctypes.data + mmap.PAGESIZE
    assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(guard), mmap.PAGESIZE, 0) == 0
    with pytest.raises(wavejit.InputError, match="the code is in memory that the host has prot"):
        wavejit.run_asm(guard - 4, 8, *[1] * 6, 0)


# Python's handler prints, puts back the one that it displaced, and raises the signal again.
@pytest.mark.parametrize(
    ("steps", "reports"),
    [
        ("run_wild()", 0),
        ("faulthandler.enable(); run_wild()", 1),
        ("run_wild(); faulthandler.enable(); run_wild()", 1),
        ("run_wild(); faulthandler.enable(); run_wild(); faulthandler.disable(); run_wild()", 0),
    ],
)
def test_the_programs_own_fault_is_still_fatal(steps, reports):
    script = PREAMBLE.format(code=assemble(storing("s2")).tobytes())
    script += f"{steps}; print('alive', flush=True); ctypes.string_at({WILD})"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stdout) == (-signal.SIGSEGV, "alive\n")
    assert done.stderr.count("Fatal Python error") == reports
