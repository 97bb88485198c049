"""Runs one instruction on given registers, by a single step or inside a tier 2 region."""

from functools import cache

import numpy as np
import wavejit

from bench.harness.assembly import kernel_source


@cache
def device(target):
    return wavejit.Device(target)


@cache
def assemble(target, wave, body, accum_offset=128):
    if target.startswith("gfx9"):
        registers, setting = 128 + accum_offset, f".amdhsa_accum_offset {accum_offset}"
    else:
        registers, setting = 128, f".amdhsa_wavefront_size32 {int(wave == 32)}"
    directives = [
        ".amdhsa_user_sgpr_kernarg_segment_ptr 1",
        f".amdhsa_next_free_vgpr {registers}",
        ".amdhsa_next_free_sgpr 8",
        ".amdhsa_float_denorm_mode_32 3",
        setting,
    ]
    if target == "gfx1250":
        directives.pop()
    source = kernel_source(f"{body}\ns_endpgm", directives)
    return device(target).assemble(source, wave_size=64 if wave == 64 else None).kernel()


def span(file, first, count):
    return f"{file}[{first}:{first + count - 1}]"


def fill(file, registers):
    for first, words in registers.items():
        file[first : first + len(words)] = words


def step(shape, text, registers, lanes=None, matrix="exact", **settings):
    """Every vector register before the instruction, and after it."""
    wave = assemble(shape.target, shape.wave, text, **settings).wave(
        block=shape.wave, matrix=matrix
    )
    fill(wave.vgprs, registers)
    if lanes is not None:
        wave.exec = lanes
    before = wave.vgprs.copy()
    wave.step()
    return before, wave.vgprs.copy()


def launch(shape, text, registers, lanes, tile, tier=2, matrix="exact"):
    """The registers of the slice `tile`, from a kernel that loads the others."""
    file = np.zeros((512, shape.wave), np.uint32)
    fill(file, registers)
    loaded = [first + i for first, words in registers.items() for i in range(len(words))]
    stored = range(tile.start, tile.stop)
    rows = file[[*loaded, *stored]]
    set_exec = "s_mov_b32 exec_lo" if shape.wave == 32 else "s_mov_b64 exec"
    next_row = f"v_add_{'' if shape.cdna else 'nc_'}u32 v0, {4 * shape.wave}, v0"

    def name(number):
        return span("va"[number // 256], number % 256, 1)

    body = [
        "s_load_dwordx2 s[0:1], s[0:1], 0",
        "v_lshlrev_b32 v0, 2, v0",
        *(f"global_load_dword {name(number)}, v0, s[0:1]\n{next_row}" for number in loaded),
        f"{set_exec}, {lanes}\n{text}\n{set_exec}, -1" if lanes else text,
        *(f"global_store_dword v0, {name(number)}, s[0:1]\n{next_row}" for number in stored),
    ]
    assemble(shape.target, shape.wave, "\n".join(body))(
        rows, block=shape.wave, tier=tier, matrix=matrix
    )
    return rows[len(loaded) :]
