"""Bare code in host memory, assembled by LLVM."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np

from bench.harness.clang import CLANG
from bench.harness.paths import WAVEJIT

BUILD = Path(WAVEJIT).parent.parent
REMU = BUILD / "lib" / "libwavejit_remu.so"


def assemble(text, target="gfx1151"):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "code.o"
        command = [CLANG, "-target", "amdgcn-amd-amdhsa", f"-mcpu={target}", "-c"]
        command += ["-x", "assembler"]
        source = f".long 0xfeedc0de\n{text.replace(';', chr(10))}\n.long 0xfeedc0de\n"
        subprocess.run([*command, "-", "-o", path], input=source.encode(), check=True)
        code = path.read_bytes().split(bytes.fromhex("dec0edfe"))[1]
    return np.frombuffer(code, np.uint32).copy()


def storing(sgpr):
    """Stores an SGPR at the address in s[0:1], and ends."""
    return f"v_mov_b32 v9, 0; v_mov_b32 v8, {sgpr}; global_store_b32 v9, v8, s[0:1]; s_endpgm"


def storing_ids(x, y, z):
    """Counts each workgroup's work-items in a 4 x 4 x 4 array at the address in s[0:1]."""
    return f"""s_lshl2_add_u32 s30, {z}, {y}; s_lshl2_add_u32 s30, s30, {x}
        v_lshlrev_b32 v1, 2, s30; v_mov_b32 v2, 1; global_atomic_add_u32 v1, v2, s[0:1]; s_endpgm"""


def counts(groups, work_items):
    expected = np.zeros((4, 4, 4), np.uint32)
    expected[: groups[2], : groups[1], : groups[0]] = work_items
    return expected
