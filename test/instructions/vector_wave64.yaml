version: 1
source: worked out from the ISA's rule
targets: [gfx1100, gfx1151, gfx1201]
cases:
  - name: EXEC has 64 bits
    wave: 64
    asm: v_mov_b32 v0, 1
    in: {exec: 0xffffffff00000000}
    out: {v0: lane / 32}
    also_on: [gfx90a, gfx942, gfx950]

  - name: compares write register pairs
    wave: 64
    asm: |
      v_cmp_gt_u32 vcc, 40, v0
      v_cmp_ge_u32 s[2:3], v0, 30
      v_cmpx_lt_u32 33, v0
    in: {v0: lane, exec: 0x7ffffffffffffffe}
    out: {vcc: 0xfffffffffe, s2-3: 0x7fffffffc0000000, exec: 0x7ffffffc00000000}

  - name: v_cndmask_b32 reads a register pair
    wave: 64
    asm: |
      v_cndmask_b32 v0, 0, v2, vcc
      v_cndmask_b32 v1, 0, 1, s[2:3]
    in: {vcc: 0xffffffff00000000, s2-3: 0xffff0000ffff0000, v2: 1}
    out: {v0: lane / 32, v1: lane / 16 % 2}
    also_on: [gfx90a, gfx942, gfx950]

  - name: a 64-bit add carries in every lane
    wave: 64
    asm: |
      v_add_co_u32 v2, vcc, v0, -40
      v_add_co_ci_u32 v3, vcc, 7, v1, vcc
      v_mad_u64_u32 v[4:5], s[2:3], v0, 1, s[4:5]
    in: {v0: lane, s4-5: -40}
    out: {v2-3: lane + 0x7ffffffd8, v4-5: lane - 40, s2-3: 0xffffff0000000000}

  - name: v_mbcnt gives the lane number
    wave: 64
    asm: |
      v_mbcnt_lo_u32_b32 v0, -1, 0
      v_mbcnt_hi_u32_b32 v0, -1, v0
    out: {v0: lane}
    also_on: [gfx90a, gfx942, gfx950]

  - name: single lanes of the upper half
    wave: 64
    asm: |
      v_readfirstlane_b32 s0, v1
      v_readlane_b32 s1, v1, 63
      v_writelane_b32 v0, 5, s4
      v_cmp_eq_u32 vcc, 5, v0
      v_writelane_b32 v0, 0, 45
    in: {exec: 0xffffff0000000000, v1: lane + 100, s4: 109}
    out: {s0: 140, s1: 163, vcc: 0x200000000000}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_permlane64_b32 swaps the halves
    wave: 64
    asm: v_permlane64_b32 v0, v1
    in: {v1: lane}
    out: {v0: lane ^ 32}

  - name: v_permlanex16_b32 stays in its half
    wave: 64
    asm: v_permlanex16_b32 v0, v1, s2, s3
    in: {v1: lane, s2-3: 0xfedcba9876543210}
    out: {v0: lane ^ 16}

  - name: v_div_fmas_f32 reads all of VCC
    wave: 64
    asm: v_div_fmas_f32 v0, 1.0, 1.0, 2.0
    in: {vcc: 0xffffffff00000000}
    out: {v0: lane / 32 * 0x20000000 + 0x40400000}
    also_on: [gfx90a, gfx942, gfx950]

  - name: f16, f64 and packed arithmetic
    wave: 64
    asm: |
      v_cvt_f64_u32 v[2:3], v0
      v_add_f64 v[2:3], v[2:3], v[2:3]
      v_cvt_u32_f64 v2, v[2:3]
      v_cvt_f16_u16 v3.l, v0.l
      v_pk_add_f16 v3, v3, 1.0 op_sel_hi:[0,0]
      v_cvt_u16_f16 v3.l, v3.l
      v_cvt_u16_f16 v3.h, v3.h
    in: {v0: lane}
    out: {v2: lane * 2, v3: lane + 1 * 0x10001}
