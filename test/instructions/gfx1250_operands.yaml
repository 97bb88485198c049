# Register banks, literals, dual issue and control.
version: 1
source: worked from the rules in LLVM's AMDGPU back end
targets: [gfx1250]
cases:
  - name: each operand has a bank of its own
    asm: |
      s_set_vgpr_msb 0x79
      v_mad_u32_u24 v0, v1, v1, v1
    in: {v1: 100, v257: 2, v513: 3, v769: 4}
    out: {v256: 10, mode: 0xe53f0}
  - name: DPP reads from its source's bank
    asm: |
      s_set_vgpr_msb 1
      v_mov_b32_dpp v0, v1 quad_perm:[1,0,3,2]
      s_set_vgpr_msb 0x100
    in: {v257: lane}
    out: {v0: lane ^ 1}
  - name: an accumulator and the operand after a constant follow their own banks
    asm: |
      s_set_vgpr_msb 0xb4
      v_fmac_f32 v0, v1, v2
      v_fmamk_f32 v3, v1, 8.0, v2
      s_set_vgpr_msb 0
    in: {v1: 2.0, v258: 3.0, v512: 1.0, v770: 5.0}
    out: {v512: 7.0, v515: 21.0}
  - name: addresses, data and results of memory instructions have banks
    asm: |
      s_set_vgpr_msb 0xc9
      ds_store_b32 v0, v0
      ds_load_b32 v1, v0
      global_store_b32 v0, v0, s[0:1]
      global_load_b32 v2, v0, s[0:1]
      s_set_vgpr_msb 0
    in: {s0-1: 0x200000000, v256: lane * 4, v512: lane + 7}
    out: {lds@0: lane + 7, global@0: lane + 7, v769: lane + 7, v770: lane + 7}
  - name: a constant written to MODE sets the banks
    asm: |
      s_setreg_imm32_b32 hwreg(HW_REG_MODE, 25, 1), 0x1000
      v_mov_b32 v0, 5
    out: {v256: 5, mode: 0x13f0}
  - name: 64-bit literals
    asm: |
      s_mov_b64 s[0:1], 0x123456789abcdef0
      s_ashr_i64 s[2:3], 0x8000000000000001, 4
      v_mov_b64 v[0:1], 0x123456789abcdef0
      v_add_f64 v[2:3], 0x3ff0000000000001, v[8:9]
      v_fmamk_f64 v[4:5], v[10:11], 0x3ff0000000000001, v[8:9]
      v_fmaak_f64 v[6:7], v[8:9], v[10:11], 0x3ff0000000000001
      v_fmac_f64 v[12:13], v[10:11], v[10:11]
    in: {v10-11: 2.0, v12-13: 1.0}
    out: {s0-1: 0x123456789abcdef0, s2-3: 0xf800000000000000, scc: 1, v0-1: 0x123456789abcdef0,
          v2-3: 0x3ff0000000000001, v4-5: 0x4000000000000001, v6-7: 0x3ff0000000000001, v12-13: 5.0}
  - name: a dual multiply by zero gives zero
    asm: 'v_dual_mul_dx9_zero_f32 v0, v1, v2 :: v_dual_mov_b32 v3, v4'
    in: {v0: 9, v2: inf, v4: 6}
    out: {v0: 0.0, v3: 6}
  - name: a dual select names its mask
    asm: 'v_dual_cndmask_b32 v0, v1, v2, vcc_hi :: v_dual_mov_b32 v3, v4'
    in: {exec: 7, vcc_hi: 1, v1: 1, v2: 2, v4: 6}
    out: {v0: [2, 1, 1], v3: [6, 6, 6]}
  - name: dual halves with three sources, signs and 64 bits
    asm: |
      v_dual_fma_f32 v0, -v8, v9, v10 :: v_dual_bitop2_b32 v1, v11, v16 bitop3:0x14
      v_dual_fma_f64 v[2:3], v[12:13], v[14:15], -v[12:13] :: v_dual_ashrrev_i32 v5, 1, v16
      v_dual_mov_b32 v6, v7 :: v_dual_sub_nc_u32 v7, v6, v9
    in: {v6-11: [0x40400001, 8, 2.0, 3.0, 1.0, 12], v12-13: 2.0, v14-15: 4.0, v16: -6}
    out: {v0: -5.0, v1: -10, v2-3: 6.0, v5: -3, v6: 8, v7: 1}
  - name: pairs of floats
    asm: |
      v_pk_add_f32 v[0:1], v[8:9], s[0:1] op_sel_hi:[1,0]
      v_pk_mul_f32 v[2:3], v[8:9], v[8:9] op_sel:[1,0] op_sel_hi:[0,1] neg_hi:[1,0]
      v_pk_fma_f32 v[4:5], v[8:9], v[8:9], v[8:9]
    in: {s0-1: [1.0, 100.0], v8: 2.0, v9: 3.0}
    out: {v0-5: [3.0, 4.0, 6.0, -6.0, 6.0, 12.0]}
  - name: s_add_pc_i64 counts from the next instruction
    asm: |
      s_get_pc_i64 s[0:1]
      s_add_pc_i64 4
      s_mov_b32 s2, 1
      s_mov_b32 s3, 1
    out: {s0-1: 0x10004, s3: 1}
  - name: the clock does not run backwards
    asm: |
      s_get_shader_cycles_u64 s[0:1]
      s_get_shader_cycles_u64 s[2:3]
      s_sub_nc_u64 s[2:3], s[2:3], s[0:1]
      s_cmp_ge_i32 s3, 0
      s_mov_b64 s[0:1], 0
      s_mov_b64 s[2:3], 0
    out: {scc: 1}
  - name: waits and hints change nothing
    asm: |
      s_wait_asynccnt 0
      s_wait_tensorcnt 0
      s_wait_xcnt 0
      s_wait_idle
      s_setprio_inc_wg 1
      s_monitor_sleep 1
      global_prefetch_b8 v[0:1], off
      flat_prefetch_b8 v[0:1]
      s_mov_b32 s0, 1
    out: {s0: 1}
