version: 1
source: worked from AMD's pcode for CDNA4
targets: [gfx90a, gfx942, gfx950]
cases:
  - name: equal operands are at most, not less
    asm: |
      s_cmp_lt_u32 s0, s0
      s_cselect_b32 s1, 1, 2
      s_cmp_le_u32 s0, s0
    in: {s0: 5, scc: 1}
    out: {s1: 2, scc: 1}
  - name: logic with the second operand inverted
    asm: |
      s_andn2_b32 s4, s0, s2
      s_orn2_b32 s5, s0, s2
      s_andn2_b64 s[6:7], s[0:1], s[2:3]
      s_orn2_b64 s[8:9], s[0:1], s[2:3]
    in: {s0-3: [12, 12, 10, 10]}
    out: {s4-9: [4, -3, 4, 4, -3, -3], scc: 1}
  - name: s_andn2_saveexec_b64
    asm: s_andn2_saveexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [10, 10], exec: [4, 4], scc: 1}
  - name: s_orn2_saveexec_b64
    asm: s_orn2_saveexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [10, 10], exec: [-3, -3], scc: 1}
  - name: s_andn1_saveexec_b64
    asm: s_andn1_saveexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [10, 10], exec: [2, 2], scc: 1}
  - name: s_orn1_saveexec_b64
    asm: s_orn1_saveexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [10, 10], exec: [-5, -5], scc: 1}
  - name: s_andn2_wrexec_b64
    asm: s_andn2_wrexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [4, 4], exec: [4, 4], scc: 1}
  - name: s_andn1_wrexec_b64
    asm: s_andn1_wrexec_b64 s[0:1], s[0:1]
    in: {s0-1: [12, 12], exec: [10, 10]}
    out: {s0-1: [2, 2], exec: [2, 2], scc: 1}
  - name: first bits
    asm: |
      s_ff1_i32_b32 s2, 8
      s_ff1_i32_b64 s3, s[0:1]
      s_flbit_i32_b32 s4, 8
      s_flbit_i32_b64 s5, 8
      s_flbit_i32 s6, -8
      s_flbit_i32_i64 s7, 8
      s_ff0_i32_b32 s8, 7
      s_ff0_i32_b64 s9, 0xffffffff
    in: {s1: 2}
    out: {s2-9: [3, 33, 28, 60, 29, 60, 3, 32]}
  - name: no first bit
    asm: |
      s_ff1_i32_b64 s2, 0
      s_flbit_i32_b32 s3, 0
      s_flbit_i32 s4, -1
      s_ff0_i32_b32 s5, -1
      s_ff0_i32_b64 s6, -1
    out: {s2-6: [-1, -1, -1, -1, -1]}
  - name: packing
    asm: |
      s_pack_ll_b32_b16 s2, s0, s1
      s_pack_lh_b32_b16 s3, s0, s1
      s_pack_hh_b32_b16 s4, s0, s1
    in: {s0: 0x20001, s1: 0x40003}
    out: {s2-4: [0x30001, 0x40001, 0x40002]}
  - name: conditions are operands
    asm: |
      s_mov_b32 s0, src_vccz
      s_mov_b32 s1, src_execz
      s_mov_b32 s2, src_scc
      s_mov_b32 s3, m0
    in: {s1: 9, scc: 1, m0: 7}
    out: {s0-3: [1, 0, 1, 7]}
  - name: an index stops short of FLAT_SCRATCH
    asm: |
      s_movrels_b32 s10, s100
      s_movreld_b32 s100, 9
    in: {m0: 2, s0: 6}
    out: {s10: 6}
  - name: waits and hints change nothing
    asm: |
      s_nop 3
      s_waitcnt 0
      s_wakeup
      s_setprio 1
      s_icache_inv
      s_incperflevel 1
      s_decperflevel 1
      s_ttracedata
      s_mov_b32 s0, 1
    out: {s0: 1}
  - name: the first wave is on SIMD 0
    asm: s_getreg_b32 s0, hwreg(HW_REG_HW_ID)
    in: {s0: 9}
    out: {s0: 0}
  - name: the first workgroup is on XCC 0
    targets: [gfx942, gfx950]
    asm: s_getreg_b32 s0, hwreg(HW_REG_XCC_ID)
    in: {s0: 9}
    out: {s0: 0}
  - name: VSKIP skips every kind of vector instruction and no scalar one
    asm: |
      s_setvskip 2, 33
      v_mov_b32 v1, 1
      v_cmpx_ne_u32 vcc, v0, v0
      v_readfirstlane_b32 s4, v2
      v_mfma_f64_4x4x4f64 v[2:3], v[0:1], v[0:1], 0
      ds_write_b32 v0, v2
      global_store_dword v[0:1], v2, off
      s_load_dword s5, s[0:1], 0
      s_getreg_b32 s6, hwreg(HW_REG_MODE)
      s_setvskip 2, 0
      v_mov_b32 v3, 1
    in: {s0-1: 0x200000000, vcc: 5, v2: 7, global@0: 8}
    out: {s5: 8, s6: 0x100003f0, v3: 1}
  - name: VSKIP follows a register round a loop
    asm: |
      top:
      s_setvskip s0, s1
      v_add_u32 v0, 1, v0
      s_add_u32 s1, s1, 1
      s_cmp_lt_u32 s1, 8
      s_cbranch_scc1 top
    in: {s0: 22}
    out: {v0: 5, s1: 8}
  - name: a fork runs the side with fewer lanes first, and the join runs the other
    asm: |
      s_cbranch_i_fork s[8:9], taken
      s_mov_b64 s[12:13], exec
      s_mov_b32 s16, s17
      s_branch join
      taken:
      s_mov_b64 s[14:15], exec
      s_mov_b32 s17, 1
      join:
      s_cbranch_join s10
    in: {exec: 15, s8-9: 17}
    out: {s0-3: [14, 0, 0x10004, 0], s12-13: 14, s14-15: 1, s16: 1, s17: 1, exec: 14}
  - name: a fork through registers falls through first when fewer lanes fail
    asm: |
      s_cbranch_g_fork s[8:9], s[6:7]
      s_mov_b64 s[12:13], exec
      s_mov_b32 s16, s17
      s_branch join
      taken:
      s_mov_b64 s[14:15], exec
      s_mov_b32 s17, 1
      join:
      s_cbranch_join s10
    in: {exec: 15, s6-7: 0x10010, s8-9: 7}
    out: {s0-3: [7, 0, 0x10010, 0], s12-13: 8, s14-15: 7, s17: 1, exec: 7}
  - name: a fork that every lane takes pushes nothing
    asm: |
      s_cbranch_i_fork s[8:9], taken
      s_mov_b64 s[12:13], exec
      s_mov_b32 s16, s17
      s_branch join
      taken:
      s_mov_b64 s[14:15], exec
      s_mov_b32 s17, 1
      join:
      s_cbranch_join s10
    in: {exec: 15, s8-9: -1}
    out: {s14-15: 15, s17: 1}
