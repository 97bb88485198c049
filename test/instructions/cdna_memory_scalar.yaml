version: 1
source: worked from the rule in the CDNA4 ISA manual
targets: [gfx90a, gfx942, gfx950]
cases:
  - name: every width
    asm: |
      s_load_dword s2, s[0:1], 4
      s_load_dwordx2 s[4:5], s[0:1], 8
      s_load_dwordx4 s[8:11], s[0:1], 16
      s_load_dwordx8 s[16:23], s[0:1], 0
      s_load_dwordx16 s[32:47], s[0:1], 64
    in: {s0-1: 0x200000000, global@0: lane + 1}
    out: {s2: 2, s4-5: [3, 4], s8-11: [5, 6, 7, 8], s16-23: [1, 2, 3, 4, 5, 6, 7, 8], s32-47: [17,
          18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32]}
  - name: the offset is a register, a signed immediate or both
    asm: |
      s_load_dword s4, s[0:1], s2
      s_load_dword s5, s[0:1], m0
      s_load_dword s6, s[0:1], -4
      s_load_dword vcc_lo, s[0:1], s2 offset:-8 glc
    in: {s0-1: 0x200000008, s2: 20, m0: 4, global@0: lane}
    out: {s4-6: [7, 3, 1], vcc_lo: 5}
  - name: buffer loads give zero past the end
    asm: |
      s_buffer_load_dword s4, s[0:3], 4
      s_buffer_load_dwordx2 s[6:7], s[0:3], 8
      s_buffer_load_dwordx4 s[8:11], s[0:3], 4
      s_buffer_load_dwordx8 s[16:23], s[0:3], 0
      s_buffer_load_dwordx16 s[32:47], s[0:3], 0x10000
    in: {s0-3: [0, 2, 12, 0], s7: 9, s47: 9, global@0: lane + 1}
    out: {s4: 2, s6-9: [3, 0, 2, 3], s16-18: [1, 2, 3], s47: 0}
  - name: stores need no active lane
    asm: |
      s_store_dword s4, s[0:1], 0
      s_store_dwordx2 s[4:5], s[0:1], m0
      s_store_dwordx4 s[4:7], s[0:1], 16 glc
    in: {exec: 0, s0-1: 0x200000000, m0: 8, s4-7: [1, 2, 3, 4]}
    out: {global@0: [1, 0, 1, 2, 1, 2, 3, 4]}
  - name: buffer stores drop the dwords past the end
    asm: |
      s_buffer_store_dword s4, s[0:3], 0
      s_buffer_store_dwordx2 s[4:5], s[0:3], 8
      s_buffer_store_dwordx4 s[4:7], s[0:3], 16
    in: {s0-3: [0, 2, 28, 0], s4-7: [1, 2, 3, 4]}
    out: {global@0: [1, 0, 1, 2, 1, 2, 3, 0]}
  - name: scratch forms multiply the register by 64
    asm: |
      s_scratch_store_dword s4, s[0:1], 0
      s_scratch_store_dwordx2 s[4:5], s[0:1], m0
      s_scratch_store_dwordx4 s[4:7], s[0:1], m0 offset:16
      s_scratch_load_dword s8, s[0:1], 68
      s_scratch_load_dwordx2 s[10:11], s[0:1], m0 offset:24
      s_scratch_load_dwordx4 s[12:15], s[0:1], s4
    in: {exec: 0, s0-1: 0x200000000, m0: 1, s4-7: [1, 2, 3, 4]}
    out: {global@0: 1, global@64: [1, 2, 0, 0, 1, 2, 3, 4], s8: 2, s10-15: [3, 4, 1, 2, 0, 0]}
  - name: a store outside memory faults
    fault: memory
    asm: s_store_dword s4, s[0:1], 4096
    in: {s0-1: 0x200000000}
  - name: 32-bit atomics
    asm: |
      s_atomic_add s4, s[0:1], 0 glc
      s_atomic_sub s5, s[0:1], 4 glc
      s_atomic_inc s6, s[0:1], 8 glc
      s_atomic_dec s7, s[0:1], 12 glc
      s_atomic_smin s8, s[0:1], 16 glc
      s_atomic_umin s9, s[0:1], 20 glc
      s_atomic_smax s10, s[0:1], 24 glc
      s_atomic_umax s11, s[0:1], 28 glc
      s_atomic_and s12, s[0:1], 32 glc
      s_atomic_or s13, s[0:1], 36 glc
      s_atomic_xor s14, s[0:1], 40 glc
      s_atomic_swap s15, s[0:1], 44 glc
      s_atomic_cmpswap s[16:17], s[0:1], 48 glc
    in: {exec: 0, s0-1: 0x200000000, global@0: [-1, 2, 3, 0, 1, -1, -1, 1, 12, 12, 12, 12, 5],
         s4: 3, s5: 3, s6: 3, s7: 3, s8: -1, s9: 1, s10: 1, s11: -1, s12: 10, s13: 10, s14: 10,
         s15: 10, s16: 7, s17: 5}
    out: {global@0: [2, -1, 0, 3, -1, 1, 1, -1, 8, 14, 6, 10, 7], s4: -1, s5: 2, s6: 3, s7: 0,
          s8: 1, s9: -1, s10: -1, s11: 1, s12: 12, s13: 12, s14: 12, s15: 12, s16: 5}
  - name: 64-bit atomics
    asm: |
      s_atomic_add_x2 s[4:5], s[0:1], 0 glc
      s_atomic_sub_x2 s[6:7], s[0:1], 8 glc
      s_atomic_inc_x2 s[8:9], s[0:1], 16 glc
      s_atomic_dec_x2 s[10:11], s[0:1], 24 glc
      s_atomic_smin_x2 s[12:13], s[0:1], 32 glc
      s_atomic_umin_x2 s[14:15], s[0:1], 40 glc
      s_atomic_smax_x2 s[16:17], s[0:1], 48 glc
      s_atomic_umax_x2 s[18:19], s[0:1], 56 glc
      s_atomic_and_x2 s[20:21], s[0:1], 64 glc
      s_atomic_or_x2 s[22:23], s[0:1], 72 glc
      s_atomic_xor_x2 s[24:25], s[0:1], 80 glc
      s_atomic_swap_x2 s[26:27], s[0:1], 88 glc
      s_atomic_cmpswap_x2 s[28:31], s[0:1], 96 glc
    in: {exec: 0, s0-1: 0x200000000, global@0.u64: [0xffffffff, 2, 3, 0, 1, -1, -1, 1, 12, 12, 12,
         12, 5], s4-5: 1, s6-7: 3, s8-9: 3, s10-11: 3, s12-13: -1, s14-15: 1, s16-17: 1, s18-19: -1,
         s20-21: 10, s22-23: 10, s24-25: 10, s26-27: 10, s28-29: 7, s30-31: 5}
    out: {global@0.u64: [0x100000000, -1, 0, 3, -1, 1, 1, -1, 8, 14, 6, 10, 7], s4-5: 0xffffffff,
          s6-7: 2, s8-9: 3, s10-11: 0, s12-13: 1, s14-15: -1, s16-17: -1, s18-19: 1, s20-21: 12,
          s22-23: 12, s24-25: 12, s26-27: 12, s28-29: 5}
  - name: buffer 32-bit atomics
    asm: |
      s_buffer_atomic_add s4, s[0:3], 0 glc
      s_buffer_atomic_sub s5, s[0:3], 4 glc
      s_buffer_atomic_inc s6, s[0:3], 8 glc
      s_buffer_atomic_dec s7, s[0:3], 12 glc
      s_buffer_atomic_smin s8, s[0:3], 16 glc
      s_buffer_atomic_umin s9, s[0:3], 20 glc
      s_buffer_atomic_smax s10, s[0:3], 24 glc
      s_buffer_atomic_umax s11, s[0:3], 28 glc
      s_buffer_atomic_and s12, s[0:3], 32 glc
      s_buffer_atomic_or s13, s[0:3], 36 glc
      s_buffer_atomic_xor s14, s[0:3], 40 glc
      s_buffer_atomic_swap s15, s[0:3], 44 glc
      s_buffer_atomic_cmpswap s[16:17], s[0:3], 48 glc
    in: {exec: 0, s0-3: [0, 2, 0x1000, 0x20000], global@0: [-1, 2, 3, 0, 1, -1, -1, 1, 12, 12, 12,
         12, 5], s4: 3, s5: 3, s6: 3, s7: 3, s8: -1, s9: 1, s10: 1, s11: -1, s12: 10, s13: 10,
         s14: 10, s15: 10, s16: 7, s17: 5}
    out: {global@0: [2, -1, 0, 3, -1, 1, 1, -1, 8, 14, 6, 10, 7], s4: -1, s5: 2, s6: 3, s7: 0,
          s8: 1, s9: -1, s10: -1, s11: 1, s12: 12, s13: 12, s14: 12, s15: 12, s16: 5}
  - name: buffer 64-bit atomics
    asm: |
      s_buffer_atomic_add_x2 s[4:5], s[0:3], 0 glc
      s_buffer_atomic_sub_x2 s[6:7], s[0:3], 8 glc
      s_buffer_atomic_inc_x2 s[8:9], s[0:3], 16 glc
      s_buffer_atomic_dec_x2 s[10:11], s[0:3], 24 glc
      s_buffer_atomic_smin_x2 s[12:13], s[0:3], 32 glc
      s_buffer_atomic_umin_x2 s[14:15], s[0:3], 40 glc
      s_buffer_atomic_smax_x2 s[16:17], s[0:3], 48 glc
      s_buffer_atomic_umax_x2 s[18:19], s[0:3], 56 glc
      s_buffer_atomic_and_x2 s[20:21], s[0:3], 64 glc
      s_buffer_atomic_or_x2 s[22:23], s[0:3], 72 glc
      s_buffer_atomic_xor_x2 s[24:25], s[0:3], 80 glc
      s_buffer_atomic_swap_x2 s[26:27], s[0:3], 88 glc
      s_buffer_atomic_cmpswap_x2 s[28:31], s[0:3], 96 glc
    in: {exec: 0, s0-3: [0, 2, 0x1000, 0x20000], global@0.u64: [0xffffffff, 2, 3, 0, 1, -1, -1, 1,
         12, 12, 12, 12, 5], s4-5: 1, s6-7: 3, s8-9: 3, s10-11: 3, s12-13: -1, s14-15: 1, s16-17: 1,
         s18-19: -1, s20-21: 10, s22-23: 10, s24-25: 10, s26-27: 10, s28-29: 7, s30-31: 5}
    out: {global@0.u64: [0x100000000, -1, 0, 3, -1, 1, 1, -1, 8, 14, 6, 10, 7], s4-5: 0xffffffff,
          s6-7: 2, s8-9: 3, s10-11: 0, s12-13: 1, s14-15: -1, s16-17: -1, s18-19: 1, s20-21: 12,
          s22-23: 12, s24-25: 12, s26-27: 12, s28-29: 5}
  - name: an atomic acts once for the wave, and returns only with glc
    asm: s_atomic_add s4, s[0:1], 0
    in: {s0-1: 0x200000000, s4: 3, global@0: 4}
    out: {global@0: 7}
  - name: a buffer atomic out of range returns zero
    asm: s_buffer_atomic_add s4, s[0:3], 4 glc
    in: {s0-3: [0, 2, 4, 0], s4: 3, global@4: 4}
    out: {s4: 0}
  - name: the clocks do not run backwards
    asm: |
      s_memtime s[0:1]
      s_memrealtime s[2:3]
      s_sub_u32 s2, s2, s0
      s_cmp_ge_i32 s2, 0
      s_cselect_b64 s[2:3], 1, 0
      s_cmp_lg_u64 s[0:1], 0
      s_mov_b64 s[0:1], 0
    out: {s2: 1, scc: 1}
  - name: cache controls change nothing
    asm: |
      s_dcache_inv
      s_dcache_wb
      s_dcache_inv_vol
      s_dcache_wb_vol
      s_dcache_discard s[0:1], 0
      s_dcache_discard_x2 s[0:1], 0
      s_atc_probe 7, s[0:1], 0
      s_atc_probe_buffer 7, s[0:3], 0
      s_mov_b32 s0, 1
    out: {s0: 1}
  - name: the unused soffset field is ignored
    asm: .long 0xc0000081, 0xf8000000  # s_load_dword s2, s[2:3], s0
    in: {s0: 8, s2-3: 0x200000000, global@0: [5, 6, 7]}
    out: {s2: 7}
