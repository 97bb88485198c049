"""Steps single instructions in wavejit."""

import numpy as np
import wavejit

from bench.harness.assembly import kernel_source

from .form import SGPRS, SLOT
from .manual import TARGETS

STRIDE = 32
MEMORY_BYTES = 64 * SLOT


class Stepper:
    """One wave in a kernel that has every form, each at its own address."""

    def __init__(self, generation, size, forms, random):
        self.offsets = {form: STRIDE * i for i, form in enumerate(forms)}
        body = "\n".join(
            f".long {', '.join(map(hex, form.words))}\n"
            f".rept {STRIDE // 4 - len(form.words)}\ns_endpgm\n.endr"
            for form in forms
        )
        setting = f".amdhsa_wavefront_size32 {int(size == 32)}"
        setting = ".amdhsa_accum_offset 128" if generation == "cdna" else setting
        directives = [
            ".amdhsa_next_free_vgpr 128",
            ".amdhsa_next_free_sgpr 80",
            f".amdhsa_group_segment_fixed_size {MEMORY_BYTES}",
            setting,
        ]
        source = kernel_source(body, directives)
        device = wavejit.Device(TARGETS[generation])
        self.kernel = device.assemble(source, wave_size=64 if size == 64 else None).kernel()
        self.listing = self.kernel.code.disassemble()
        self.buffer = device.allocate(MEMORY_BYTES)
        self.wave = self.kernel.wave(block=size)
        self.noise = random.integers(0, 1 << 32, MEMORY_BYTES // 4, np.uint32)

    def text(self, form):
        return self.listing[self.offsets[form]]

    def memory(self, form):
        is_global = form.instruction.encoding == "GLOBAL"
        whole = self.buffer.numpy(np.uint32) if is_global else self.wave.lds.view(np.uint32)
        return whole if form.is_memory else whole[:0]

    def blank_state(self, form, scc, mode):
        """Noise in every register, so that a stray or missing write shows."""
        sgprs = self.noise[-128:].copy()
        sgprs[SGPRS["base"] :][:2] = divmod(self.buffer.address, 1 << 32)[::-1]
        pc = self.wave.entry + self.offsets[form]
        return {
            "SGPR": sgprs,
            "VGPR": self.noise[: 128 * self.wave.size].reshape(-1, 128).copy(),
            "MEM": self.noise[: MEMORY_BYTES // 4 * form.is_memory].copy(),
            "WAVE": np.uint32([scc, mode, pc & 0xFFFFFFFF, pc >> 32]),
        }

    def step(self, form, state):
        """The state after the instruction."""
        wave, memory = self.wave, self.memory(form)
        wave.sgprs[:128], wave.vgprs[:128], memory[:] = state["SGPR"], state["VGPR"].T, state["MEM"]
        wave.scc, wave.mode = state["WAVE"][:2].tolist()
        wave.pc = wave.entry + self.offsets[form]
        try:
            wave.step()
        except wavejit.Fault:
            self.wave = self.kernel.wave(block=wave.size)
            raise
        pc = wave.pc
        return {
            "SGPR": wave.sgprs[:128],
            "VGPR": wave.vgprs[:128].T,
            "MEM": memory,
            "WAVE": np.uint32([wave.scc, wave.mode, pc & 0xFFFFFFFF, pc >> 32]),
        }
