version: 1
source: worked out from the ISA's rule
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
respell:
  gfx1201 gfx1250:
    # RDNA4 has this only as half of a pair.
    'v_dot2acc_f32_f16 (v\d+)(.*)': 'v_dual_dot2acc_f32_f16 $1$2 :: v_dual_mov_b32 v99, v99'
cases:
  - name: neg and abs on each source
    asm: |
      v_fma_f32 v0, -v4, |v5|, -|v6|
      v_fma_f32 v1, |v4|, -v5, v6
      v_add_f32 v2, -s0, neg(2.0)
    in: {v4-6: [2.0, -3.0, -10.0], s0: 5.0}
    out: {v0-2: [-16.0, -4.0, -7.0]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: neg and abs of f16 and f64
    asm: |
      v_add_f16 v0.l, -v4.h, |v4.l|
      v_add_f64 v[2:3], -|v[6:7]|, -s[0:1]
    in: {v4: 0x4800c000, v6-7: -3.0, s0-1: 0.5}
    out: {v0: -6.0h, v2-3: -3.5}

  - name: v_cndmask_b32 changes only sign bits
    asm: v_cndmask_b32 v0, -v1, |v2|, s0
    in: {exec: 3, s0: 2, v1: 0x7f800001, v2: 0x80000001, mode: 0x300}
    out: {v0: [0xff800001, 1]}

  - name: compares and conversions take modifiers
    asm: |
      v_cmp_lt_f32 s0, |v1|, 2.0
      v_cmp_class_f32 s1, -v1, 0x100
      v_cvt_i32_f32 v0, -v1
      v_ldexp_f32 v2, -v1, -1
    in: {exec: 7, v1: [-3.0, -1.0, 1.0]}
    out: {s0: 6, s1: 3, v0: [3, 1, -1], v2: [1.5, 0.5, -0.5]}

  - name: clamp
    asm: |
      v_mul_f32 v0, v1, 1.0 clamp
      v_mul_f16 v2.l, v3.l, 1.0 clamp
      v_mul_f64 v[4:5], v[6:7], 1.0 clamp
    in:
      exec: 31
      v1: [-2.0, 0.5, 1.5, inf, nan]
      v3: [-2.0h, 0.5h, 1.5h, 0x7c00, 0x7e00]
      v6-7: [-2.0, 0.5, 1.5, inf, nan]
    out:
      v0: [0.0, 0.5, 1.0, 1.0, 0.0]
      v2: [0, 0.5h, 1.0h, 1.0h, 0]
      v4-5: [0.0, 0.5, 1.0, 1.0, 0.0]

  - name: clamp keeps a NaN without DX10_CLAMP
    not_on: [gfx1201, gfx1250]
    asm: v_mul_f32 v0, v1, 1.0 clamp
    in: {exec: 3, mode: 0x2f0, v1: [nan, 2.0]}
    out: {v0: [nan, 1.0]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: omod scales before clamp
    asm: |
      v_add_f32 v0, v4, v4 mul:2
      v_add_f32 v1, v4, v4 mul:4
      v_add_f32 v2, v4, v4 div:2
      v_add_f32 v3, v4, v4 clamp mul:4
    in: {exec: 7, mode: 0x100, v4: [0.25, -0.0, 0x800000]}
    out:
      v0: [1.0, 0, 0x1800000]
      v1: [2.0, 0, 0x2000000]
      v2: [0.25, 0, 0x800000]
      v3: [1.0, 0, 0x2000000]
    also_on: [gfx90a, gfx942, gfx950]

  - name: omod of f16, f64 and a conversion
    asm: |
      v_add_f16 v0.l, 1.0, 2.0 mul:2
      v_add_f64 v[2:3], 1.0, 2.0 div:2
      v_cvt_f32_i32 v1, 3 mul:4
    in: {mode: 0x100}
    out: {v0: 6.0h, v2-3: 1.5, v1: 12.0}

  - name: omod is ignored in IEEE mode
    not_on: [gfx1201, gfx1250]
    asm: v_add_f32 v0, 1.0, 2.0 mul:2
    in: {mode: 0x3c0}
    out: {v0: 3.0}
    also_on: [gfx90a, gfx942, gfx950]

  - name: omod is ignored when denormals are kept
    not_on: [gfx1201, gfx1250]
    asm: v_add_f32 v0, 1.0, 2.0 mul:2
    in: {mode: 0x1f0}
    out: {v0: 3.0}
    also_on: [gfx90a, gfx942, gfx950]

  - name: op_sel and op_sel_hi pick packed halves
    asm: |
      v_pk_add_f16 v0, v4, v5 op_sel:[1,0] op_sel_hi:[0,1]
      v_pk_add_f16 v1, v4, v5 op_sel:[0,1] op_sel_hi:[1,0]
      v_pk_fma_f16 v2, v4, v4, v5 op_sel:[0,0,1] op_sel_hi:[1,1,0]
    in: {v4: 0x40003c00, v5: 0x50004800}
    out: {v0-2: [0x50204900, 0x49005020, 0x4a005020]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: neg_lo, neg_hi and clamp of packed halves
    asm: |
      v_pk_add_f16 v0, v4, v5 neg_lo:[1,0] neg_hi:[0,1]
      v_pk_add_f16 v1, v4, v5 neg_hi:[0,1] clamp
    in: {v4: 0x40003c00, v5: 0x50004800}
    out: {v0: 0xcf804700, v1: 0x3c00}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_fma_mix_f32
    asm: |
      v_fma_mix_f32 v0, v6, v6, v6
      v_fma_mix_f32 v1, v4, v5, v6 op_sel:[1,0,0] op_sel_hi:[1,1,0]
      v_fma_mix_f32 v2, |v6|, -v4, v5 op_sel:[0,0,1] op_sel_hi:[0,1,1]
      v_fma_mix_f32 v3, v6, 2.0, 1.0 op_sel_hi:[0,1,0]
    in: {v4: 0x40003c00, v5: 0x50004800, v6: -3.0}
    out: {v0-3: [6.0, 13.0, 29.0, -5.0]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_fma_mixlo_f16 and v_fma_mixhi_f16 keep the other half
    asm: |
      v_fma_mixlo_f16 v0, v6, v6, v4 op_sel_hi:[0,0,1]
      v_fma_mixhi_f16 v1, v6, v6, v4 op_sel_hi:[0,0,1]
      v_fma_mixhi_f16 v2, v6, v6, v6 clamp
    in: {v0: -1, v1: -1, v4: 0x40003c00, v6: -3.0}
    out: {v0-2: [0xffff4900, 0x4900ffff, 0x3c000000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: float dot products
    not_on: [gfx1250]
    asm: |
      v_dot2_f32_f16 v0, v4, v5, v8
      v_dot2_f32_f16 v1, v4, v5, v8 neg_lo:[1,0,1]
      v_dot2_f32_bf16 v2, v6, v7, v8
      v_dot2acc_f32_f16 v8, v4, v5
    in: {v4: 0x40003c00, v5: 0x50004800, v6: 0x40003f80, v7: 0x42004100, v8: 0.5}
    # On RDNA3, the product that opposes C counts 2^-18 more.
    out: {v0-2: [72.5, 55.5, 72.5], v8: 72.5, gfx1100: {v1: 0x425e0001}, gfx1151: {v1: 0x425e0001}}

  - name: 16-bit dot products
    not_on: [gfx1250]
    asm: |
      v_dot2_f16_f16 v0.h, v4, v5, v4.h
      v_dot2_bf16_bf16 v1.l, v6, v7, v6.h
    in: {v4: 0x40003c00, v5: 0x50004800, v6: 0x40003f80, v7: 0x42004100}
    out: {v0: 0x54a00000, v1: 0x4294}
