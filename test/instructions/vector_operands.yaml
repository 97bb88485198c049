version: 1
source: worked out from the ISA's rule
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
respell:
  gfx1201 gfx1250:
    # RDNA4 has this only as half of a pair.
    'v_dot2acc_f32_f16 (v\d+)(.*)': 'v_dual_dot2acc_f32_f16 $1$2 :: v_dual_mov_b32 v99, v99'
cases:
  - name: inline integers and a literal
    asm: |
      v_mov_b32 v0, 0
      v_mov_b32 v1, 64
      v_mov_b32 v2, -1
      v_mov_b32 v3, -16
      v_mov_b32 v4, 65
      v_mov_b32 v5, 0x80000000
    out: {v0-5: [0, 64, -1, -16, 65, 0x80000000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: inline floats
    asm: |
      v_mov_b32 v0, 0.5
      v_mov_b32 v1, -0.5
      v_mov_b32 v2, 1.0
      v_mov_b32 v3, -1.0
      v_mov_b32 v4, 2.0
      v_mov_b32 v5, -2.0
      v_mov_b32 v6, 4.0
      v_mov_b32 v7, -4.0
      v_mov_b32 v8, 0.15915494
    out: {v0-8: [0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0, 0x3e22f983]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: scalar registers
    asm: |
      v_mov_b32 v0, s105
      v_mov_b32 v1, vcc_lo
      v_mov_b32 v2, vcc_hi
      v_mov_b32 v3, m0
      v_mov_b32 v4, exec_lo
      v_mov_b32 v5, null
      v_mov_b32 v6, src_scc
      v_mov_b32 v7, ttmp3
    in: {s105: 1, vcc_lo: 2, vcc_hi: 3, m0: 4, scc: 1, s111: 5}
    out: {v0-7: [1, 2, 3, 4, -1, 0, 1, 5]}

  - name: f64 constants
    asm: |
      v_add_f64 v[0:1], v[8:9], -4.0
      v_add_f64 v[2:3], v[8:9], 0x40590000
      v_mul_f64 v[4:5], v[8:9], 0.15915494309189532
      v_mul_f64 v[6:7], v[8:9], 3
    in: {v8-9: 1.0}
    out: {v0-1: -3.0, v2-3: 101.0, v4-5: 0x3fc45f306dc9c882, v6-7: 3}

  - name: 64-bit integer constants
    asm: |
      v_lshlrev_b64 v[0:1], 0, -2
      v_lshlrev_b64 v[2:3], 4, 0x87654321
      v_lshrrev_b64 v[4:5], 0, 1.0
      v_ashrrev_i64 v[6:7], 4, s[2:3]
    in: {s2-3: 0x8000000000000010}
    out: {v0-1: -2, v2-3: 0x876543210, v4-5: 1.0, v6-7: 0xf800000000000001}

  - name: a signed 64-bit operand extends the sign of its literal
    asm: |
      v_cmp_eq_i64 s0, -100, v[0:1]
      v_mad_i64_i32 v[2:3], null, 2, 3, -100
    in: {v0-1: -100}
    out: {s0: -1, v2-3: -94}

  - name: f16 constants
    asm: |
      v_add_f16 v0.l, 2.0, v4.l
      v_add_f16 v1.l, 0x4900, v4.l
      v_mul_f16 v2.l, 0.15915494, v4.l
      v_add_nc_u16 v3.l, -2, 5
    in: {v4: 1.0h}
    out: {v0-3: [3.0h, 11.0h, 0x3118, 3]}

  - name: v_fmaak and v_fmamk
    asm: |
      v_fmaak_f32 v0, v4, v5, 0x41200000
      v_fmamk_f32 v1, v4, 0x41200000, v5
      v_fmaak_f16 v2.l, v6.l, v7.l, 0x4900
      v_fmamk_f16 v3.l, v6.l, 0x4900, v7.l
    in: {v4-7: [2.0, 3.0, 2.0h, 3.0h]}
    out: {v0-3: [16.0, 23.0, 16.0h, 23.0h]}

  - name: sources share one literal
    asm: v_fma_f32 v0, 0x40400000, 0x40400000, s1
    in: {s1: 1.0}
    out: {v0: 10.0}

  - name: the highest registers
    asm: |
      v_add_nc_u32 v255, v254, v128
      v_add_f64 v[252:253], v[250:251], v[250:251]
    in: {v254: lane, v128: 5, v250-251: 1.5}
    out: {v255: lane + 5, v252-253: 3.0}

  - name: a 64-bit result may overlap its sources
    not_on: [gfx1250]
    asm: |
      v_lshlrev_b64 v[1:2], 4, v[0:1]
      v_mad_u64_u32 v[4:5], null, v4, v5, v[4:5]
    in: {v0-1: 0x0123456789abcdef, v4-5: 0x300000002}
    out: {v1-2: 0x123456789abcdef0, v4-5: 0x300000008}

  - name: a carry may replace the mask or scalar that was read
    asm: |
      v_add_co_ci_u32 v0, s0, v1, v2, s0
      v_add_co_u32 v3, s1, s1, v1
    in: {exec: 7, s0: 0b011, s1: 2, v1: [-1, 1, -1], v2: [0, 1, 1]}
    out: {v0: [0, 3, 0], s0: 0b101, v3: [1, 3, 1], s1: 0b101}

  - name: inactive lanes write zero bits, and wave32 writes one register
    asm: |
      v_cmp_eq_u32 s0, 0, v0
      v_cmp_eq_u32 vcc_lo, 0, v0
      v_sub_co_u32 v1, s2, 0, 1
    in: {exec: 6, s0-3: [-1, -1, -1, -1], vcc_lo: -1, vcc_hi: -1}
    out: {s0: 6, s2: 6, vcc_lo: 6, v1: [0, -1, -1]}

  - name: null drops a mask
    asm: |
      v_add_co_u32 v0, null, -1, 2
      v_cmp_eq_u32 null, 0, 0
      v_cndmask_b32 v1, 5, 6, null
    out: {v0: 1, v1: 5}

  - name: v_cmpx leaves VCC alone
    asm: |
      v_cmpx_gt_u32 8, v0
      v_cmpx_gt_u32_e64 v0, 1
    in: {v0: lane, vcc: 0x1234}
    out: {exec: 0xfc}

  - name: with no active lane only masks are written
    asm: |
      v_add_co_u32 v0, s0, -1, 2
      v_cmp_eq_u32 vcc_lo, 0, v0
    in: {exec: 0, s0: -1, vcc: -1}
    out: {s0: 0, vcc: 0}

  - name: an inline constant is only in the low half of a packed operand
    source: behaviour that tinygrad's tests check on hardware, with other values
    asm: |
      v_pk_add_f16 v0, v4, 1.0
      v_pk_add_f16 v1, v4, 1.0 op_sel_hi:[1,0]
      v_pk_add_u16 v2, v5, 1.0
      v_pk_add_u16 v3, v5, -1
    in: {v4: 0x44004000, v5: 0x50007}
    out: {v0-3: [0x44004200, 0x45004200, 0x3f850007, 0x40006]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: a literal or scalar register fills a packed operand
    asm: |
      v_pk_add_u16 v0, v5, 0x10002
      v_pk_add_u16 v1, v5, s0 op_sel:[0,1] op_sel_hi:[1,0]
    in: {v5: 0x50007, s0: 0x100020}
    out: {v0: 0x60009, v1: 0x250017}

  - name: dot products repeat an inline constant
    not_on: [gfx1250]
    asm: |
      v_dot2_f16_f16 v1.l, 2.0, v4, 1.0
      v_dot2_bf16_bf16 v2.l, 2.0, v5, 1.0
      v_dot2_f32_bf16 v3, 2.0, v5, 1.0
    in: {v4: 0x44004200, v5: 0x40804040}
    out: {v1-3: [15.0h, 0x4170, 15.0]}
