version: 1
source: worked from the rule in the RDNA3 ISA manual
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
respell:
  gfx1201 gfx1250:
    ' glc': ' scope:SCOPE_DEV'
cases:
  - name: every width
    asm: |
      s_load_b32 s2, s[0:1], 4
      s_load_b64 s[4:5], s[0:1], 8
      s_load_b128 s[8:11], s[0:1], 16
      s_load_b256 s[16:23], s[0:1], 0
      s_load_b512 s[32:47], s[0:1], 64
    in: {s0-1: 0x200000000, global@0: lane + 1}
    out: {s2: 2, s4-5: [3, 4], s8-11: [5, 6, 7, 8], s16-23: [1, 2, 3, 4, 5, 6, 7, 8], s32-47: [17,
          18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32]}
  - name: s_load_b32 adds a register and a negative offset
    asm: s_load_b32 s2, s[0:1], s2 offset:-8 glc
    in: {s0-1: 0x200000000, s2: 20, global@0: lane}
    out: {s2: 3}
  - name: s_load_b32 ignores the two lowest address bits
    asm: s_load_b32 s2, s[0:1], 7
    in: {s0-1: 0x200000000, global@0: lane}
    out: {s2: 1}
  - name: s_load_b32 into vcc_lo
    asm: s_load_b32 vcc_lo, s[0:1], 0
    in: {s0-1: 0x200000000, global@0: 7}
    out: {vcc_lo: 7}
  - name: s_load_b128 overwrites its base
    asm: s_load_b128 s[0:3], s[0:1], 0
    in: {s0-1: 0x200000000, global@0: [1, 2, 3, 4]}
    out: {s0-3: [1, 2, 3, 4]}
  - name: s_load_b32 outside memory faults
    fault: memory
    asm: s_load_b32 s2, s[0:1], 4096
    in: {s0-1: 0x200000000}
  - name: buffer loads give zero past the end
    not_on: [gfx1250]
    asm: |
      s_buffer_load_b32 s4, s[0:3], 4
      s_buffer_load_b64 s[6:7], s[0:3], 8
      s_buffer_load_b128 s[8:11], s[0:3], 4
      s_buffer_load_b256 s[16:23], s[0:3], 0
      s_buffer_load_b512 s[32:47], s[0:3], 0x10000
    in: {s0-3: [0, 2, 12, 0], s7: 9, s47: 9, global@0: lane + 1}
    out: {s4: 2, s6-9: [3, 0, 2, 3], s16-18: [1, 2, 3], s47: 0}
  - name: s_buffer_load_b64 counts records of the stride
    not_on: [gfx1250]
    asm: s_buffer_load_b64 s[4:5], s[0:3], m0
    in: {s0-3: [0, 0x80002, 2, 0], m0: 12, global@0: lane + 1}
    out: {s4: 4}
  - name: cache controls change nothing
    not_on: [gfx1201, gfx1250]
    asm: |
      s_gl1_inv
      s_dcache_inv
      s_atc_probe 7, s[0:1], 0
      s_atc_probe_buffer 7, s[0:3], 0
      buffer_gl0_inv
      buffer_gl1_inv
      s_mov_b32 s0, 1
    out: {s0: 1}
