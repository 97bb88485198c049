version: 1
source: worked from AMD's pcode for RDNA4, which has the same scalar floats as RDNA3.5
targets: [gfx1151, gfx1201, gfx1250]
cases:
  - name: f32 arithmetic leaves SCC alone
    asm: |
      s_add_f32 s0, s10, s11
      s_sub_f32 s1, s10, s11
      s_mul_f32 s2, s10, s11
      s_min_f32 s3, s10, s11
      s_max_f32 s4, s10, s11
      s_fmac_f32 s5, s10, s11
      s_fmaak_f32 s6, s10, s11, 0x41200000
      s_fmamk_f32 s7, s10, 0x41200000, s11
    in: {s5: 100.0, s10: 1.5, s11: -4.0, scc: 1}
    out: {s0-7: [-2.5, 5.5, -6.0, -4.0, 1.5, 94.0, 4.0, 11.0]}
  - name: f16 arithmetic ignores the high half and clears it
    asm: |
      s_add_f16 s0, s10, s11
      s_sub_f16 s1, s10, s11
      s_mul_f16 s2, s10, s11
      s_min_f16 s3, s10, s11
      s_max_f16 s4, s10, s11
      s_fmac_f16 s5, s10, s11
    in: {s0-5: [-1, -1, -1, -1, -1, 0xffff5640], s10: 0x12343e00, s11: 0x5678c400}
    out: {s0-5: [-2.5h, 5.5h, -6.0h, -4.0h, 1.5h, 94.0h]}
  - name: constants have the instruction's type
    asm: |
      s_add_f32 s0, 0.5, 0x40400000
      s_add_f16 s1, 0.5, 0x4200
      s_mul_f16 s2, 0.15915494, 1.0
      s_cvt_f32_f16 s3, -4.0
      s_add_f32 s4, 1, 2
    out: {s0-4: [3.5, 3.5h, 0x3118, -4.0, 3]}
  - name: multiply-adds round once
    asm: |
      s_fmac_f32 s0, s10, s10
      s_fmac_f16 s1, s11, s11
    in: {s0: 0xbf800002, s1: 0xbc02, s10: 0x3f800001, s11: 0x3c01}
    out: {s0: 0x28800000, s1: 0x10}
  - name: arithmetic rounds as MODE says
    asm: |
      s_round_mode 0x9
      s_add_f32 s0, 1.0, 1
      s_add_f16 s1, -1.0, 0x8001
      s_cvt_f32_i32 s2, 0x1000001
      s_cvt_f16_f32 s3, 0xbf800001
      s_cvt_pk_rtz_f16_f32 s4, s10, s11
    in: {s10: 0xbf801fff, s11: 1e6}
    out: {mode: 0x3f9, s0-4: [0x3f800001, 0xbc01, 0x4b800001, 0xbc01, 0x7bffbc00]}
  - name: denormals are flushed as MODE says
    asm: |
      s_mul_f32 s0, s10, 0.5
      s_add_f16 s1, 1, 1
      s_ceil_f32 s2, 1
      s_cmp_eq_f32 1, 0
    in: {mode: 0x3c0, s2: 9, s10: 0x80800000}
    out: {s0-2: [-0.0, 2, 0], scc: 1}
  - name: min and max order zeros and skip a quiet NaN
    asm: |
      s_min_f32 s0, 0, s10
      s_max_f32 s1, s10, 0
      s_min_f32 s2, s11, 2.0
      s_max_f16 s3, 2.0, 0x7e00
    in: {s1: 9, s10: -0.0, s11: nan}
    out: {s0-3: [-0.0, 0, 2.0, 2.0h]}
  - name: a signaling NaN beats a number only in RDNA3.5's IEEE mode
    asm: |
      s_min_f32 s0, 0x7f800001, 2.0
      s_max_f16 s1, 2.0, 0x7c01
    out: {s0-1: [2.0, 2.0h], gfx1151: {s0-1: [0x7fc00001, 0x7e01]}}
  - name: rounding f32 to whole numbers
    asm: |
      s_floor_f32 s0, s10
      s_floor_f32 s1, s11
      s_ceil_f32 s2, s10
      s_ceil_f32 s3, s11
      s_trunc_f32 s4, s10
      s_trunc_f32 s5, s11
      s_rndne_f32 s6, s10
      s_rndne_f32 s7, s11
    in: {s10: 2.5, s11: -0.75}
    out: {s0-7: [2.0, -1.0, 3.0, -0.0, 2.0, -0.0, 2.0, -1.0]}
  - name: rounding f16 to whole numbers
    asm: |
      s_floor_f16 s0, s10
      s_floor_f16 s1, s11
      s_ceil_f16 s2, s10
      s_ceil_f16 s3, s11
      s_trunc_f16 s4, s10
      s_trunc_f16 s5, s11
      s_rndne_f16 s6, s10
      s_rndne_f16 s7, s11
    in: {s10: 2.5h, s11: -0.75h}
    out: {s0-7: [2.0h, -1.0h, 3.0h, -0.0h, 2.0h, -0.0h, 2.0h, -1.0h]}
  - name: conversions
    asm: |
      s_cvt_f32_i32 s0, -3
      s_cvt_f32_u32 s1, -1
      s_cvt_i32_f32 s2, s10
      s_cvt_u32_f32 s3, 0x40300000
      s_cvt_f16_f32 s4, s10
      s_cvt_f32_f16 s5, s11
      s_cvt_hi_f32_f16 s6, s11
    in: {s4: -1, s10: -2.75, s11: 0xc4003e00}
    out: {s0-6: [-3.0, 4294967296.0, -2, 2, -2.75h, 1.5, -4.0]}
  - name: conversions to integers saturate
    asm: |
      s_cvt_i32_f32 s0, s10
      s_cvt_u32_f32 s1, s10
      s_cvt_i32_f32 s2, s11
      s_cvt_u32_f32 s3, s11
      s_cvt_i32_f32 s4, s12
    in: {s3-4: [9, 9], s10-12: [1e10, -inf, nan]}
    out: {s0-4: [0x7fffffff, -1, 0x80000000, 0, 0]}
  - name: each f32 compare of less, equal, greater, NaN and both zeros
    asm: |
      .macro each compare, bits
        .irp operands, "s20, s21", "s21, s21", "s21, s20", "s21, s22", "0, s23"
          s_cmp_\compare\()_f32 \operands
          s_addc_u32 \bits, \bits, \bits
        .endr
      .endm
      each lt, s0
      each eq, s1
      each le, s2
      each gt, s3
      each lg, s4
      each ge, s5
      each o, s6
      each u, s7
      each nge, s8
      each nlg, s9
      each ngt, s10
      each nle, s11
      each neq, s12
      each nlt, s13
    in: {s20-23: [-1.0, 2.0, nan, -0.0]}
    out:
      s0-6: [0b10000, 0b01001, 0b11001, 0b00100, 0b10100, 0b01101, 0b11101]
      s7-13: [0b00010, 0b10010, 0b01011, 0b11011, 0b00110, 0b10110, 0b01111]
  - name: each f16 compare of less, equal, greater, NaN and both zeros
    asm: |
      .macro each compare, bits
        .irp operands, "s20, s21", "s21, s21", "s21, s20", "s21, s22", "0, s23"
          s_cmp_\compare\()_f16 \operands
          s_addc_u32 \bits, \bits, \bits
        .endr
      .endm
      each lt, s0
      each eq, s1
      each le, s2
      each gt, s3
      each lg, s4
      each ge, s5
      each o, s6
      each u, s7
      each nge, s8
      each nlg, s9
      each ngt, s10
      each nle, s11
      each neq, s12
      each nlt, s13
    in: {s20-23: [-1.0h, 2.0h, 0x7e00, -0.0h]}
    out:
      s0-6: [0b10000, 0b01001, 0b11001, 0b00100, 0b10100, 0b01101, 0b11101]
      s7-13: [0b00010, 0b10010, 0b01011, 0b11011, 0b00110, 0b10110, 0b01111]
