"""Steps through assembly and watches a register."""

import wavejit

SOURCE = """
.text
.globl square
.p2align 8
.type square,@function
square:
  v_mul_lo_u32 v0, v0, v0
  v_add_nc_u32 v0, 1, v0
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel square
  .amdhsa_wavefront_size32 1
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 1
.end_amdhsa_kernel
"""

wave = wavejit.Device("gfx1100").assemble(SOURCE)["square"].wave(block=32)
while True:
    print(f"v0 = {wave.vgprs[0, :4]}, next: {wave.instruction}")
    if wave.step() is wavejit.Step.ENDED:
        break
