version: 1
source: worked from AMD's pcode and ISA manual for RDNA4
targets: [gfx1201, gfx1250]
cases:
  - name: 64-bit arithmetic wraps and leaves SCC alone
    asm: |
      s_add_nc_u64 s[0:1], s[10:11], s[12:13]
      s_sub_nc_u64 s[2:3], s[10:11], s[12:13]
      s_mul_u64 s[4:5], s[10:11], s[12:13]
    in: {s10-11: 0x180000000, s12-13: 0xffffffff80000002}
    out: {s0-1: 0x100000002, s2-3: 0x1fffffffe, s4-5: 0x4000000300000000}
  - name: 64-bit arithmetic extends a literal with zeros and an inline constant with its sign
    asm: |
      s_add_nc_u64 s[0:1], s[10:11], 0x80000000
      s_add_nc_u64 s[2:3], s[10:11], -2
      s_mul_u64 s[4:5], s[10:11], -1
    in: {s10-11: 1}
    out: {s0-1: 0x80000001, s2-3: -1, s4-5: -1}
  - name: minimum and maximum order zeros and pass on a NaN
    asm: |
      s_minimum_f32 s0, 0, s10
      s_maximum_f32 s1, -1.0, 2.0
      s_minimum_f32 s2, 1.0, s11
      s_maximum_f32 s3, s11, 0x7f800001
      s_minimum_f16 s4, -1.0, 2.0
      s_maximum_f16 s5, -1.0, 2.0
      s_maximum_f16 s6, 0xfc01, 2.0
    in: {s10: -0.0, s11: nan}
    out: {s0-6: [-0.0, 2.0, nan, nan, -1.0h, 2.0h, 0xfe01]}
  - name: each counter's wait changes nothing
    not_on: [gfx1250]
    asm: |
      s_wait_alu 0
      s_wait_loadcnt 0
      s_wait_storecnt 0
      s_wait_samplecnt 0
      s_wait_bvhcnt 0
      s_wait_expcnt 0
      s_wait_dscnt 0
      s_wait_kmcnt 0
      s_wait_loadcnt_dscnt 0
      s_wait_storecnt_dscnt 0
      s_sleep_var s0
      s_mov_b32 s0, 1
    out: {s0: 1}
  - name: s_alloc_vgpr is ignored without dynamic VGPRs
    asm: |
      s_alloc_vgpr 0
      v_mov_b32 v200, 1
    out: {v200: 1}
  - name: a lone wave has no barrier, so s_barrier_signal_isfirst keeps SCC
    source: the manual, and the compare that LLVM puts before the instruction
    asm: |
      s_barrier_signal_isfirst -1
      s_barrier_wait -1
      s_cselect_b32 s0, 1, 2
      s_cmp_eq_u32 0, 0
      s_barrier_signal_isfirst -1
      s_barrier_wait -1
      s_get_barrier_state s1, -1
    in: {s1: 9}
    out: {s0: 2, s1: 0, scc: 1}
  - name: the trap handler's barrier is ignored
    asm: |
      s_barrier_signal -2
      s_barrier_wait -2
      s_mov_b32 s0, 1
    out: {s0: 1}
  - name: a named barrier is unsupported
    not_on: [gfx1250]
    fault: unsupported
    asm: s_barrier_signal 1
  - name: SCC has moved from STATUS to STATE_PRIV
    asm: |
      s_getreg_b32 s0, hwreg(HW_REG_STATUS)
      s_getreg_b32 s1, hwreg(HW_REG_STATE_PRIV, 9, 1)
    in: {scc: 1}
    out: {s0: 0x10400, s1: 1}
  - name: STATUS tells the wave's size
    wave: 64
    asm: s_getreg_b32 s0, hwreg(HW_REG_STATUS, 29, 1)
    out: {s0: 1}
  - name: the cycle counter's high half does not run backwards
    asm: |
      s_getreg_b32 s0, hwreg(HW_REG_SHADER_CYCLES_HI)
      s_getreg_b32 s1, hwreg(HW_REG_SHADER_CYCLES_LO)
      s_getreg_b32 s1, hwreg(HW_REG_SHADER_CYCLES_HI)
      s_cmp_le_u32 s0, s1
      s_mov_b64 s[0:1], 0
    out: {scc: 1}
  - name: a write to SCHED_MODE changes nothing
    asm: |
      s_setreg_imm32_b32 hwreg(26, 0, 2), 2
      s_mov_b32 s0, 1
    out: {s0: 1}
