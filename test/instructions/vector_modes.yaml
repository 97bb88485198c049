version: 1
source: worked out from the ISA's rule
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
cases:
  - name: f16 arithmetic rounds up
    asm: |
      v_add_f16 v0.l, v6.l, v8.l
      v_mul_f16 v2.l, v6.l, v8.l
      v_fma_f16 v4.l, v6.l, v8.l, v8.l
    in:
      exec: 63
      mode: 0x3f4
      v6: [0x42ab, 0xbdb7, 0x7bff, 0xfbff, 1, 0x3c00]
      v8: [0x2dd1, 0x2cec, 0x4200, 0xc200, 0xb400, 0xbc00]
    out:
      v0: [0x42da, 0xbd68, 0x7c00, 0xfbff, 0xb3ff, 0]
      v2: [0x34da, 0xaf08, 0x7c00, 0x7c00, 0x8000, 0xbc00]
      v4: [0x364e, 0xa838, 0x7c00, 0x7c00, 0xb400, 0xc000]

  - name: f32 arithmetic rounds up
    asm: |
      v_add_f32 v0, v6, v8
      v_mul_f32 v2, v6, v8
      v_fma_f32 v4, v6, v8, v8
    in:
      exec: 63
      mode: 0x3f1
      v6: [0x40555555, 0xbfb6db6e, 0x7f7fffff, 0xff7fffff, 1, 0x3f800000]
      v8: [0x3dba2e8c, 0x3d9d89d9, 0x40400000, 0xc0400000, 0xbe800000, 0xbf800000]
    out:
      v0: [0x405b26ca, 0xbfad02d0, 0x7f800000, 0xff7fffff, 0xbe7fffff, 0]
      v2: [0x3e9b26ca, 0xbde10e11, 0x7f800000, 0x7f800000, 0x80000000, 0xbf800000]
      v4: [0x3ec9b26d, 0xbd070871, 0x7f800000, 0x7f800000, 0xbe800000, 0xc0000000]
    also_on: [gfx90a, gfx942, gfx950]

  - name: f64 arithmetic rounds up
    asm: |
      v_add_f64 v[0:1], v[6:7], v[8:9]
      v_mul_f64 v[2:3], v[6:7], v[8:9]
      v_fma_f64 v[4:5], v[6:7], v[8:9], v[8:9]
    in:
      exec: 63
      mode: 0x3f4
      v6-7: [0x400aaaaaaaaaaaab, 0xbff6db6db6db6db7, 0x7fefffffffffffff, 0xffefffffffffffff, 1,
             0x3ff0000000000000]
      v8-9: [0x3fb745d1745d1746, 0x3fb3b13b13b13b14, 0x4008000000000000, 0xc008000000000000,
             0xbfd0000000000000, 0xbff0000000000000]
    out:
      v0-1: [0x400b64d9364d9366, 0xbff5a05a05a05a05, 0x7ff0000000000000, 0xffefffffffffffff,
             0xbfcfffffffffffff, 0]
      v2-3: [0x3fd364d9364d9366, 0xbfbc21c21c21c21c, 0x7ff0000000000000, 0x7ff0000000000000,
             0x8000000000000000, 0xbff0000000000000]
      v4-5: [0x3fd9364d9364d937, 0xbfa0e10e10e10e11, 0x7ff0000000000000, 0x7ff0000000000000,
             0xbfd0000000000000, 0xc000000000000000]
    also_on: [gfx90a, gfx942, gfx950]

  - name: conversions round up
    asm: |
      v_cvt_f32_i32 v0, v6
      v_cvt_f32_u32 v1, v6
      v_cvt_f32_f64 v2, v[8:9]
      v_cvt_f16_f32 v3.l, v7
      v_ldexp_f32 v4, v7, -140
    in:
      exec: 7
      mode: 0x3f5
      v6: [0x7fffffc1, 0xfeffffff, 0x1000003]
      v7: [0x3eaaaaab, 0xb089705f, 0x49742400]
      v8-9: [0x3fd5555555555555, 0xbfd5555555555555, 0x4c63e9e4e4c2f344]
    out:
      v0: [0x4f000000, 0xcb800000, 0x4b800002]
      v1: [0x4f000000, 0x4f7f0000, 0x4b800002]
      v2: [0x3eaaaaab, 0xbeaaaaaa, 0x7f800000]
      v3: [0x3556, 0x8000, 0x7c00]
      v4: [171, 0x80000000, 0x3742400]

  - name: f16 arithmetic rounds down
    asm: |
      v_add_f16 v0.l, v6.l, v8.l
      v_mul_f16 v2.l, v6.l, v8.l
      v_fma_f16 v4.l, v6.l, v8.l, v8.l
    in:
      exec: 63
      mode: 0x3f8
      v6: [0x42ab, 0xbdb7, 0x7bff, 0xfbff, 1, 0x3c00]
      v8: [0x2dd1, 0x2cec, 0x4200, 0xc200, 0xb400, 0xbc00]
    out:
      v0: [0x42d9, 0xbd69, 0x7bff, 0xfc00, 0xb400, 0x8000]
      v2: [0x34d9, 0xaf09, 0x7bff, 0x7bff, 0x8001, 0xbc00]
      v4: [0x364d, 0xa839, 0x7bff, 0x7bff, 0xb401, 0xc000]

  - name: f32 arithmetic rounds down
    asm: |
      v_add_f32 v0, v6, v8
      v_mul_f32 v2, v6, v8
      v_fma_f32 v4, v6, v8, v8
    in:
      exec: 63
      mode: 0x3f2
      v6: [0x40555555, 0xbfb6db6e, 0x7f7fffff, 0xff7fffff, 1, 0x3f800000]
      v8: [0x3dba2e8c, 0x3d9d89d9, 0x40400000, 0xc0400000, 0xbe800000, 0xbf800000]
    out:
      v0: [0x405b26c9, 0xbfad02d1, 0x7f7fffff, 0xff800000, 0xbe800000, 0x80000000]
      v2: [0x3e9b26c9, 0xbde10e12, 0x7f7fffff, 0x7f7fffff, 0x80000001, 0xbf800000]
      v4: [0x3ec9b26c, 0xbd070872, 0x7f7fffff, 0x7f7fffff, 0xbe800001, 0xc0000000]
    also_on: [gfx90a, gfx942, gfx950]

  - name: f64 arithmetic rounds down
    asm: |
      v_add_f64 v[0:1], v[6:7], v[8:9]
      v_mul_f64 v[2:3], v[6:7], v[8:9]
      v_fma_f64 v[4:5], v[6:7], v[8:9], v[8:9]
    in:
      exec: 63
      mode: 0x3f8
      v6-7: [0x400aaaaaaaaaaaab, 0xbff6db6db6db6db7, 0x7fefffffffffffff, 0xffefffffffffffff, 1,
             0x3ff0000000000000]
      v8-9: [0x3fb745d1745d1746, 0x3fb3b13b13b13b14, 0x4008000000000000, 0xc008000000000000,
             0xbfd0000000000000, 0xbff0000000000000]
    out:
      v0-1: [0x400b64d9364d9365, 0xbff5a05a05a05a06, 0x7fefffffffffffff, 0xfff0000000000000,
             0xbfd0000000000000, 0x8000000000000000]
      v2-3: [0x3fd364d9364d9365, 0xbfbc21c21c21c21d, 0x7fefffffffffffff, 0x7fefffffffffffff,
             0x8000000000000001, 0xbff0000000000000]
      v4-5: [0x3fd9364d9364d936, 0xbfa0e10e10e10e12, 0x7fefffffffffffff, 0x7fefffffffffffff,
             0xbfd0000000000001, 0xc000000000000000]
    also_on: [gfx90a, gfx942, gfx950]

  - name: conversions round down
    asm: |
      v_cvt_f32_i32 v0, v6
      v_cvt_f32_u32 v1, v6
      v_cvt_f32_f64 v2, v[8:9]
      v_cvt_f16_f32 v3.l, v7
      v_ldexp_f32 v4, v7, -140
    in:
      exec: 7
      mode: 0x3fa
      v6: [0x7fffffc1, 0xfeffffff, 0x1000003]
      v7: [0x3eaaaaab, 0xb089705f, 0x49742400]
      v8-9: [0x3fd5555555555555, 0xbfd5555555555555, 0x4c63e9e4e4c2f344]
    out:
      v0: [0x4effffff, 0xcb800001, 0x4b800001]
      v1: [0x4effffff, 0x4f7effff, 0x4b800001]
      v2: [0x3eaaaaaa, 0xbeaaaaab, 0x7f7fffff]
      v3: [0x3555, 0x8001, 0x7bff]
      v4: [170, 0x80000001, 0x3742400]

  - name: f16 arithmetic rounds toward zero
    asm: |
      v_add_f16 v0.l, v6.l, v8.l
      v_mul_f16 v2.l, v6.l, v8.l
      v_fma_f16 v4.l, v6.l, v8.l, v8.l
    in:
      exec: 63
      mode: 0x3fc
      v6: [0x42ab, 0xbdb7, 0x7bff, 0xfbff, 1, 0x3c00]
      v8: [0x2dd1, 0x2cec, 0x4200, 0xc200, 0xb400, 0xbc00]
    out:
      v0: [0x42d9, 0xbd68, 0x7bff, 0xfbff, 0xb3ff, 0]
      v2: [0x34d9, 0xaf08, 0x7bff, 0x7bff, 0x8000, 0xbc00]
      v4: [0x364d, 0xa838, 0x7bff, 0x7bff, 0xb400, 0xc000]

  - name: f32 arithmetic rounds toward zero
    asm: |
      v_add_f32 v0, v6, v8
      v_mul_f32 v2, v6, v8
      v_fma_f32 v4, v6, v8, v8
    in:
      exec: 63
      mode: 0x3f3
      v6: [0x40555555, 0xbfb6db6e, 0x7f7fffff, 0xff7fffff, 1, 0x3f800000]
      v8: [0x3dba2e8c, 0x3d9d89d9, 0x40400000, 0xc0400000, 0xbe800000, 0xbf800000]
    out:
      v0: [0x405b26c9, 0xbfad02d0, 0x7f7fffff, 0xff7fffff, 0xbe7fffff, 0]
      v2: [0x3e9b26c9, 0xbde10e11, 0x7f7fffff, 0x7f7fffff, 0x80000000, 0xbf800000]
      v4: [0x3ec9b26c, 0xbd070871, 0x7f7fffff, 0x7f7fffff, 0xbe800000, 0xc0000000]
    also_on: [gfx90a, gfx942, gfx950]

  - name: f64 arithmetic rounds toward zero
    asm: |
      v_add_f64 v[0:1], v[6:7], v[8:9]
      v_mul_f64 v[2:3], v[6:7], v[8:9]
      v_fma_f64 v[4:5], v[6:7], v[8:9], v[8:9]
    in:
      exec: 63
      mode: 0x3fc
      v6-7: [0x400aaaaaaaaaaaab, 0xbff6db6db6db6db7, 0x7fefffffffffffff, 0xffefffffffffffff, 1,
             0x3ff0000000000000]
      v8-9: [0x3fb745d1745d1746, 0x3fb3b13b13b13b14, 0x4008000000000000, 0xc008000000000000,
             0xbfd0000000000000, 0xbff0000000000000]
    out:
      v0-1: [0x400b64d9364d9365, 0xbff5a05a05a05a05, 0x7fefffffffffffff, 0xffefffffffffffff,
             0xbfcfffffffffffff, 0]
      v2-3: [0x3fd364d9364d9365, 0xbfbc21c21c21c21c, 0x7fefffffffffffff, 0x7fefffffffffffff,
             0x8000000000000000, 0xbff0000000000000]
      v4-5: [0x3fd9364d9364d936, 0xbfa0e10e10e10e11, 0x7fefffffffffffff, 0x7fefffffffffffff,
             0xbfd0000000000000, 0xc000000000000000]
    also_on: [gfx90a, gfx942, gfx950]

  - name: conversions round toward zero
    asm: |
      v_cvt_f32_i32 v0, v6
      v_cvt_f32_u32 v1, v6
      v_cvt_f32_f64 v2, v[8:9]
      v_cvt_f16_f32 v3.l, v7
      v_ldexp_f32 v4, v7, -140
    in:
      exec: 7
      mode: 0x3ff
      v6: [0x7fffffc1, 0xfeffffff, 0x1000003]
      v7: [0x3eaaaaab, 0xb089705f, 0x49742400]
      v8-9: [0x3fd5555555555555, 0xbfd5555555555555, 0x4c63e9e4e4c2f344]
    out:
      v0: [0x4effffff, 0xcb800000, 0x4b800001]
      v1: [0x4effffff, 0x4f7effff, 0x4b800001]
      v2: [0x3eaaaaaa, 0xbeaaaaaa, 0x7f7fffff]
      v3: [0x3555, 0x8000, 0x7bff]
      v4: [170, 0x80000000, 0x3742400]

  - name: each width has its own rounding mode
    asm: |
      v_add_f32 v0, 1.0, v4
      v_add_f64 v[2:3], 1.0, v[6:7]
      v_add_f16 v1.l, -1.0, v5.l
    in: {mode: 0x3f9, v4: 1e-20, v5: 0x8001, v6-7: -1e-30}
    out: {v0: 0x3f800001, v1: 0xbc01, v2-3: 0x3fefffffffffffff}

  - name: s_round_mode takes effect at once
    asm: |
      v_add_f32 v0, 1.0, v4
      s_round_mode 1
      v_add_f32 v1, 1.0, v4
      s_round_mode 0
      v_add_f32 v2, 1.0, v4
    in: {v4: 1e-20}
    out: {v0-2: [1.0, 0x3f800001, 1.0]}

  - name: v_rndne and v_cvt_pk_rtz ignore the rounding mode
    asm: |
      v_rndne_f32 v0, v4
      v_cvt_pk_rtz_f16_f32 v1, v5, v6
    in: {mode: 0x3f5, v4-6: [2.5, 0x3f801fff, 1e10]}
    out: {v0: 2.0, v1: 0x7bff3c00}

  - name: f32 denormals are flushed
    asm: v_mul_f32 v0, v4, v6
    in: {exec: 3, mode: 0x3c0, v4: [0x80400000, 0x80800000], v6: [2.0, 0.5]}
    out: {v0: [0x80000000, 0x80000000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: f16 and f64 denormals are flushed
    asm: |
      v_mul_f16 v0.l, v4.l, v6.l
      v_mul_f64 v[2:3], v[8:9], v[10:11]
    in:
      exec: 3
      mode: 0x330
      v4: [0x8200, 0x8400]
      v6: [2.0h, 0.5h]
      v8-9: [0x8000000000000, 0x10000000000000]
      v10-11: [2.0, 0.5]
    out: {v0: [0x8000, 0x8000], v2-3: [0, 0]}

  - name: f32 denormals are kept on input only
    asm: v_mul_f32 v0, v4, v6
    in: {exec: 3, mode: 0x390, v4: [0x80400000, 0x80800000], v6: [2.0, 0.5]}
    out: {v0: [0x80800000, 0x80000000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: f16 and f64 denormals are kept on input only
    asm: |
      v_mul_f16 v0.l, v4.l, v6.l
      v_mul_f64 v[2:3], v[8:9], v[10:11]
    in:
      exec: 3
      mode: 0x360
      v4: [0x8200, 0x8400]
      v6: [2.0h, 0.5h]
      v8-9: [0x8000000000000, 0x10000000000000]
      v10-11: [2.0, 0.5]
    out: {v0: [0x8400, 0x8000], v2-3: [0x10000000000000, 0]}

  - name: f32 denormals are kept on output only
    asm: v_mul_f32 v0, v4, v6
    in: {exec: 3, mode: 0x360, v4: [0x80400000, 0x80800000], v6: [2.0, 0.5]}
    out: {v0: [0x80000000, 0x80400000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: f16 and f64 denormals are kept on output only
    asm: |
      v_mul_f16 v0.l, v4.l, v6.l
      v_mul_f64 v[2:3], v[8:9], v[10:11]
    in:
      exec: 3
      mode: 0x390
      v4: [0x8200, 0x8400]
      v6: [2.0h, 0.5h]
      v8-9: [0x8000000000000, 0x10000000000000]
      v10-11: [2.0, 0.5]
    out: {v0: [0x8000, 0x8200], v2-3: [0, 0x8000000000000]}

  - name: f32 denormals are kept
    asm: v_mul_f32 v0, v4, v6
    in: {exec: 3, mode: 0x330, v4: [0x80400000, 0x80800000], v6: [2.0, 0.5]}
    out: {v0: [0x80800000, 0x80400000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: f16 and f64 denormals are kept
    asm: |
      v_mul_f16 v0.l, v4.l, v6.l
      v_mul_f64 v[2:3], v[8:9], v[10:11]
    in:
      exec: 3
      mode: 0x3c0
      v4: [0x8200, 0x8400]
      v6: [2.0h, 0.5h]
      v8-9: [0x8000000000000, 0x10000000000000]
      v10-11: [2.0, 0.5]
    out: {v0: [0x8400, 0x8200], v2-3: [0x10000000000000, 0x8000000000000]}

  - name: s_denorm_mode takes effect at once
    asm: |
      v_add_f32 v0, v4, v4
      s_denorm_mode 12
      v_add_f32 v1, v4, v4
      s_denorm_mode 15
      v_add_f32 v2, v4, v4
    in: {v4: 1}
    out: {v0-2: [2, 0, 2]}

  - name: a flushed denormal equals zero but keeps its class
    asm: |
      v_cmp_eq_f32 s0, 0, v1
      v_cmp_class_f32 s1, v1, 0x80
      v_mov_b32 v0, v1
      v_max_f32 v2, v1, v1
    in: {mode: 0x3c0, v1: 1, v2: 9}
    out: {s0: -1, s1: -1, v0: 1, v2: 0}

  - name: the reciprocal flushes just past 2^126
    asm: |
      v_rcp_f32 v0, v4
      v_rcp_f32 v1, v5
      v_rcp_f32 v2, v6
      v_rcp_f32 v3, v7
    in: {v0-7: [9, 9, 9, 9, 0x7e800000, 0x7ec00000, 0xfec00000, 0x800000]}
    out: {v0-3: [0x800000, 0, 0x80000000, 0x7e800000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: the transcendental unit always flushes f32
    asm: |
      v_rcp_f32 v0, v6
      v_rcp_f32 v1, v7
      v_sqrt_f32 v2, v6
      v_rsq_f32 v3, v6
      v_log_f32 v4, v6
      v_exp_f32 v5, v8
    in: {v0-8: [9, 9, 9, 9, 9, 9, 0x7fffff, 0x7f000000, -130.0]}
    out: {v0-5: [inf, 0, 0, inf, -inf, 0]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: min and max pass on a signaling NaN in IEEE mode
    not_on: [gfx1201, gfx1250]
    asm: |
      v_min_f32 v0, v4, v5
      v_max_f32 v1, v4, v5
    in:
      exec: 63
      v4: [0x7f800001, 1.0, nan, 1.0, -0.0, 0.0]
      v5: [1.0, 0xff800002, 1.0, nan, 0.0, -0.0]
    out:
      v0: [0x7fc00001, 0xffc00002, 1.0, 1.0, -0.0, -0.0]
      v1: [0x7fc00001, 0xffc00002, 1.0, 1.0, 0.0, 0.0]
    also_on: [gfx90a, gfx942, gfx950]

  - name: min and max drop any NaN outside IEEE mode
    asm: |
      v_min_f32 v0, v4, v5
      v_max_f32 v1, v4, v5
    in:
      exec: 63
      mode: 0x1f0
      v4: [0x7f800001, 1.0, nan, 1.0, -0.0, 0.0]
      v5: [1.0, 0xff800002, 1.0, nan, 0.0, -0.0]
    out: {v0: [1.0, 1.0, 1.0, 1.0, -0.0, -0.0], v1: [1.0, 1.0, 1.0, 1.0, 0.0, 0.0]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: of two quiet NaNs min and max give the first
    asm: |
      v_min_f32 v0, v4, v5
      v_max_f32 v1, v4, v5
    in: {v4: 0x7fc00001, v5: 0x7fc00002}
    out: {v0: 0x7fc00001, v1: 0x7fc00001}

  - name: of two quiet NaNs min and max give the second
    source: AMD's pcode
    targets: [gfx90a, gfx942, gfx950]
    asm: |
      v_min_f32 v0, v4, v5
      v_max_f32 v1, v4, v5
    in: {v4: 0x7fc00001, v5: 0x7fc00002}
    out: {v0: 0x7fc00002, v1: 0x7fc00002}

  - name: FP16_OVFL limits an overflow but keeps a true infinity
    asm: |
      v_mul_f16 v0.l, v4.l, 4.0
      v_cvt_f16_f32 v1.l, v5
    in: {exec: 7, mode: 0x8003f0, v4: [0x7800, 0xf800, 0x7c00], v5: [1e9, -1e9, inf]}
    out: {v0: [0x7bff, 0xfbff, 0x7c00], v1: [0x7bff, 0xfbff, 0x7c00]}

  - name: 16-bit dot products round to nearest, and bf16 flushes on RDNA3
    not_on: [gfx1250]
    asm: |
      v_dot2_f16_f16 v0.l, v4, v4, 1.0
      v_dot2_bf16_bf16 v1.l, v5, v6, 0
    in: {mode: 0x3f5, v1: 9, v4: 0x1c00, v5: 0x40, v6: 0x4480}
    out: {v0: 1.0h, v1: 0, gfx1201: {v1: 0x500}}
