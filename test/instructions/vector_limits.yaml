version: 1
source: worked out from the ISA's rule
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
cases:
  - name: a float to an integer saturates
    asm: |
      v_cvt_i32_f32 v0, v4
      v_cvt_u32_f32 v1, v4
    in:
      exec: 0x1ff
      v4: [2.9, -2.9, 2147483520.0, 2147483648.0, -2147483904.0, 4294967040.0, 4294967296.0, -inf,
           nan]
    out:
      v0: [2, -2, 0x7fffff80, 0x7fffffff, 0x80000000, 0x7fffffff, 0x7fffffff, 0x80000000, 0]
      v1: [2, 0, 0x7fffff80, 0x80000000, 0, 0xffffff00, -1, 0, 0]
    also_on: [gfx90a, gfx942, gfx950]

  - name: an f64 to an integer saturates
    asm: |
      v_cvt_i32_f64 v0, v[4:5]
      v_cvt_u32_f64 v1, v[4:5]
    in: {exec: 63, v4-5: [2147483646.9, 2147483648.0, -2147483649.0, 4294967294.5, 1e30, nan]}
    out:
      v0: [0x7ffffffe, 0x7fffffff, 0x80000000, 0x7fffffff, 0x7fffffff, 0]
      v1: [0x7ffffffe, 0x80000000, 0, 0xfffffffe, -1, 0]
    also_on: [gfx90a, gfx942, gfx950]

  - name: an f16 to an integer saturates
    asm: |
      v_cvt_i16_f16 v0.l, v4.l
      v_cvt_u16_f16 v1.l, v4.l
    in: {exec: 15, v4: [0x7800, 0xfbff, 0x7c00, 0x7e00]}
    out: {v0: [0x7fff, 0x8000, 0x7fff, 0], v1: [0x8000, 0, 0xffff, 0]}

  - name: v_cvt_floor and v_cvt_nearest saturate a NaN
    source: the CLRX manual's account of GCN
    asm: |
      v_cvt_floor_i32_f32 v0, v4
      v_cvt_nearest_i32_f32 v1, v4
    in: {exec: 3, v4: [0x7fc00000, 0xffc00000]}
    out: {v0: [0x7fffffff, 0x80000000], v1: [0x7fffffff, 0x80000000]}

  - name: v_cvt_f16_f32 at the ends of the range
    asm: v_cvt_f16_f32 v0.l, v4
    in: {exec: 63, v4: [65519.0, 65520.0, 0x33000000, 0x33000001, 0x33c00000, 0x387fe000]}
    out: {v0: [0x7bff, 0x7c00, 0, 1, 2, 0x400]}

  - name: v_fma_f16 rounds once
    asm: v_fma_f16 v0.l, v4.l, v5.l, v6.l
    in:
      exec: 7
      v4: [0x3e00, 0x3e00, 0x5e00]
      v5: [0x3c01, 0x3c03, 0x5001]
      v6: [0x8001, 0x1, 0x8001]
    out: {v0: [0x3e01, 0x3e05, 0x7201]}

  - name: v_ldexp_f32 spans the whole range and rounds once
    asm: v_ldexp_f32 v0, v4, v5
    in:
      exec: 0xff
      v4: [1, 0x7f7fffff, 0x7f000000, 1.0, 1.0, 0.0, inf, 0x3fbfffff]
      v5: [276, -277, -277, 0x7fffffff, 0x80000000, 999, -999, -149]
    out: {v0: [0x7f000000, 1, 0, inf, 0, 0, inf, 1]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_fract_f32 stays below one
    asm: v_fract_f32 v0, v4
    in: {exec: 3, v4: [-1e-20, -0.25]}
    out: {v0: [0x3f7fffff, 0.75]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_frexp of denormals, zero and infinity
    asm: |
      v_frexp_mant_f32 v0, v4
      v_frexp_exp_i32_f32 v1, v4
    in: {exec: 15, v4: [1, 0x80600000, -0.0, inf]}
    out: {v0: [0.5, -0.75, -0.0, inf], v1: [-148, -126, 0, 0]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: transcendentals of special values
    asm: |
      v_rcp_f32 v0, v8
      v_rsq_f32 v1, v8
      v_sqrt_f32 v2, v8
      v_log_f32 v3, v8
      v_exp_f32 v4, v8
    in: {exec: 0x7f, v8: [0.0, -0.0, inf, -inf, 1.0, -1.0, 4.0]}
    out:
      v0: [inf, -inf, 0.0, -0.0, 1.0, -1.0, 0.25]
      v1: [inf, -inf, 0.0, 0xffc00000, 1.0, 0xffc00000, 0.5]
      v2: [0.0, -0.0, inf, 0xffc00000, 1.0, 0xffc00000, 2.0]
      v3: [-inf, -inf, inf, 0xffc00000, 0.0, 0xffc00000, 2.0]
      v4: [1.0, 1.0, inf, 0.0, 2.0, 0.5, 16.0]
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_sin_f32 and v_cos_f32 of whole quarter turns
    asm: |
      v_sin_f32 v0, v4
      v_cos_f32 v1, v4
    in: {exec: 63, v4: [-0.0, 0.25, 0.75, 1000.0, 0xff7fffff, inf]}
    out: {v0: [-0.0, 1.0, -1.0, 0.0, 0.0, 0xffc00000], v1: [1.0, 0.0, 0.0, 1.0, 1.0, 0xffc00000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: 64-bit shifts take the count modulo 64
    asm: |
      v_lshlrev_b64 v[0:1], v8, v[6:7]
      v_lshrrev_b64 v[2:3], v8, v[6:7]
      v_ashrrev_i64 v[4:5], v8, v[6:7]
    in: {exec: 63, v6-7: 0x8123456789abcdef, v8: [0, 31, 32, 33, 63, 65]}
    out:
      v0-1: [0x8123456789abcdef, 0xc4d5e6f780000000, 0x89abcdef00000000, 0x13579bde00000000,
             0x8000000000000000, 0x2468acf13579bde]
      v2-3: [0x8123456789abcdef, 0x102468acf, 0x81234567, 0x4091a2b3, 1, 0x4091a2b3c4d5e6f7]
      v4-5: [0x8123456789abcdef, 0xffffffff02468acf, 0xffffffff81234567, 0xffffffffc091a2b3,
             0xffffffffffffffff, 0xc091a2b3c4d5e6f7]
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_div_scale_f32 flags a wide gap between exponents
    source: behaviour that tinygrad's tests check on hardware, completed by the ISA rule
    asm: |
      v_div_scale_f32 v0, s0, v4, v5, v4
      v_div_scale_f32 v1, s1, v5, v5, v4
    in: {exec: 31, v4: [3.0, 0x7e000000, 0x1000000, 1.0, 0.0], v5: [2.0, 2.0, 2.0, 0x7f000000, 2.0]}
    out:
      v0: [3.0, 0x7e000000, 0x21000000, 1.0, 0xffc00000]
      v1: [2.0, 0x60000000, 2.0, 0x5f000000, 0xffc00000]
      s0: 30
      s1: 30

  - name: v_div_fmas scales up or down by the size of its addend
    source: behaviour that tinygrad's tests check on hardware, with other values
    asm: |
      v_div_fmas_f32 v0, 1.0, 1.0, v4
      v_div_fmas_f64 v[2:3], 1.0, 1.0, v[6:7]
    in: {exec: 7, vcc: 6, v4: [3.0, 3.0, 1.0], v6-7: [3.0, 3.0, 1.0]}
    out: {v0: [4.0, 0x60800000, 0x20000000], v2-3: [4.0, 0x4810000000000000, 0x3800000000000000]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_div_fixup_f32 takes a NaN quotient as an overflow
    source: behaviour that tinygrad's tests check on hardware, with other values
    asm: v_div_fixup_f32 v0, v4, v5, 2.0
    in: {exec: 3, v4: nan, v5: [3.0, -3.0]}
    out: {v0: [inf, -inf]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: v_div_fixup_f16
    asm: v_div_fixup_f16 v0.l, v4.l, v5.l, v6.l
    in:
      exec: 63
      v4: 3.0h
      v5: [-2.0h, 0, 0x8000, 0x7c00, 0x7c00, 1.0h]
      v6: [6.0h, 0, 1.0h, 0x7c00, -1.0h, 0x7c01]
    out: {v0: [-3.0h, 0xfe00, 0xfc00, 0xfe00, 0x8000, 0x7e01]}

  - name: a special case in one lane leaves the others as they were
    asm: |
      v_min_f32 v0, v4, v5
      v_med3_f32 v1, v4, v5, 0
      v_ldexp_f32 v2, v4, v6
      s_mov_b32 exec_lo, 3
      v_min_f32 v8, v4, v5
      v_med3_f32 v9, v4, v5, 0
      v_ldexp_f32 v10, v4, v6
    in: {exec: 7, v4: [-1.0, 1.0, 2.0], v5: [-2.0, 3.0, nan], v6: [127, -126, 128]}
    out:
      exec: 3
      v0: [-2.0, 1.0, 2.0]
      v1: [-1.0, 1.0, 0.0]
      v2: [0xff000000, 0x800000, inf]
      v8: [-2.0, 1.0]
      v9: [-1.0, 1.0]
      v10: [0xff000000, 0x800000]
    also_on: [gfx90a, gfx942, gfx950]

  - name: the division helpers pass ordinary numbers through
    asm: |
      v_div_scale_f32 v0, vcc_lo, v4, v5, v4
      v_div_fmas_f32 v1, v4, v5, 1.0
      v_div_fixup_f32 v2, 0.5, v5, v4
    in: {vcc: -1, v4: 3.0, v5: -6.0}
    out: {vcc: 0, v0-2: [3.0, -17.0, -0.5]}

  - name: v_cvt_nearest_i32_f32 does not round its sum
    asm: v_cvt_nearest_i32_f32 v0, v4
    in: {exec: 15, v4: [0x3effffff, 8388609.0, 2.5, -2.5]}
    out: {v0: [0, 8388609, 3, -2]}

  - name: v_cvt_pk_u8_f32 rounds to nearest even
    source: the CLRX manual's account of GCN
    asm: v_cvt_pk_u8_f32 v0, v4, 0, 0
    in: {exec: 15, v4: [1.75, 2.5, 3.5, 300.0]}
    out: {v0: [2, 2, 4, 255]}
    also_on: [gfx90a, gfx942, gfx950]

  - name: frexp_f16 of the least and greatest normal numbers
    asm: |
      v_frexp_mant_f16 v0.l, v4.l
      v_frexp_exp_i16_f16 v2.l, v4.l
    in: {exec: 7, v4: [0x400, 0xfbff, 0x4200]}
    out:
      v0: [0x3800, 0xbbff, 0x3a00]
      v2: [0xfff3, 0x10, 0x2]

  - name: frexp_f16 of a denormal beside a normal number
    asm: |
      v_frexp_mant_f16 v0.l, v4.l
      v_frexp_exp_i16_f16 v2.l, v4.l
    in: {exec: 3, v4: [0x300, 0x4200]}
    out:
      v0: [0x3a00, 0x3a00]
      v2: [0xfff2, 0x2]

  - name: frexp_f16 of an infinity beside a normal number
    asm: |
      v_frexp_mant_f16 v0.l, v4.l
      v_frexp_exp_i16_f16 v2.l, v4.l
    in: {exec: 3, v4: [0x7c00, 0x4200]}
    out:
      v0: [0x7c00, 0x3a00]
      v2: [0x0, 0x2]

  - name: frexp_f32 of the least and greatest normal numbers
    asm: |
      v_frexp_mant_f32 v0, v4
      v_frexp_exp_i32_f32 v2, v4
    in: {exec: 7, v4: [0x800000, 0xff7fffff, 0x40400000]}
    out:
      v0: [0x3f000000, 0xbf7fffff, 0x3f400000]
      v2: [-125, 128, 2]

  - name: frexp_f32 of a denormal beside a normal number
    asm: |
      v_frexp_mant_f32 v0, v4
      v_frexp_exp_i32_f32 v2, v4
    in: {exec: 3, v4: [0x600000, 0x40400000]}
    out:
      v0: [0x3f400000, 0x3f400000]
      v2: [-126, 2]

  - name: frexp_f32 of an infinity beside a normal number
    asm: |
      v_frexp_mant_f32 v0, v4
      v_frexp_exp_i32_f32 v2, v4
    in: {exec: 3, v4: [0x7f800000, 0x40400000]}
    out:
      v0: [0x7f800000, 0x3f400000]
      v2: [0, 2]

  - name: frexp_f64 of the least and greatest normal numbers
    asm: |
      v_frexp_mant_f64 v[0:1], v[4:5]
      v_frexp_exp_i32_f64 v2, v[4:5]
    in: {exec: 7, v4: [0x0, 0xffffffff, 0x0], v5: [0x100000, 0xffefffff, 0x40080000]}
    out:
      v0: [0x0, 0xffffffff, 0x0]
      v1: [0x3fe00000, 0xbfefffff, 0x3fe80000]
      v2: [-1021, 1024, 2]

  - name: frexp_f64 of a denormal beside a normal number
    asm: |
      v_frexp_mant_f64 v[0:1], v[4:5]
      v_frexp_exp_i32_f64 v2, v[4:5]
    in: {exec: 3, v4: [0x0, 0x0], v5: [0xc0000, 0x40080000]}
    out:
      v0: [0x0, 0x0]
      v1: [0x3fe80000, 0x3fe80000]
      v2: [-1022, 2]

  - name: frexp_f64 of an infinity beside a normal number
    asm: |
      v_frexp_mant_f64 v[0:1], v[4:5]
      v_frexp_exp_i32_f64 v2, v[4:5]
    in: {exec: 3, v4: [0x0, 0x0], v5: [0x7ff00000, 0x40080000]}
    out:
      v0: [0x0, 0x0]
      v1: [0x7ff00000, 0x3fe80000]
      v2: [0, 2]
