version: 1
source: worked out from AMD's pcode and the ISA's rule
targets: [gfx90a, gfx942, gfx950]
cases:
  - name: v_mad_u64_u32 carries out of bit 63
    asm: |
      v_mad_u64_u32 v[0:1], vcc, v2, v2, v[4:5]
      v_mad_i64_i32 v[6:7], s[0:1], v2, 3, 0
    in: {v2: -1, v5: 2}
    out: {v0: 1, v1: 0, vcc: -1, v6-7: -3, s0-1: -1}

  - name: carries chain through VCC and through pairs
    asm: |
      v_add_co_u32 v0, vcc, v8, v9
      v_addc_co_u32 v1, vcc, v8, v10, vcc
      v_sub_co_u32 v2, s[0:1], v9, v8
      v_subb_co_u32 v3, s[2:3], v9, v9, s[0:1]
      v_subrev_co_u32 v4, s[4:5], v9, v8
      v_subbrev_co_u32 v5, s[6:7], v9, v8, s[2:3]
    in: {v8: -1, v9: 2}
    out: {v0-5: [1, 0, 3, -1, -3, -4], vcc: -1, s0-1: -1, s2-3: -1}

  - name: v_subrev_u16 wraps or saturates
    asm: |
      v_subrev_u16 v0, v2, v3
      v_subrev_u16 v1, v2, v3 clamp
      v_clrexcp
    in: {v1: 7, v2: 5, v3: 3}
    out: {v0: 0xfffe, v1: 0}

  - name: v_cvt_pkaccum_u8_f32 replaces one byte
    asm: v_cvt_pkaccum_u8_f32 v0, v1, 2
    in: {v0: 0x11223344, v1: 200.0}
    out: {v0: 0x11c83344}

  - name: f32 mad rounds its product
    targets: [gfx90a]
    asm: |
      v_mad_f32 v0, v8, v8, v9
      v_mac_f32 v1, v8, v8
      v_madak_f32 v2, v8, v8, 0xbf800000
      v_madmk_f32 v3, v8, 0x3f800800, v9
      v_mad_legacy_f32 v4, 0, v10, v9
    in: {v1: -1.0, v8: 0x3f800800, v9: -1.0, v10: inf}
    out: {v0-4: [0x3a000000, 0x3a000000, 0x3a000000, 0x3a000000, -1.0]}

  - name: f32 mad flushes denormals whatever MODE says
    targets: [gfx90a]
    asm: |
      v_mad_f32 v0, v8, 4.0, 0
      v_mad_f32 v1, v9, 0.5, v9
    in: {v0: 1, v8: 0x400000, v9: 0x800000}
    out: {v0: 0, v1: 0x800000}

  - name: f16 mad rounds its product
    asm: |
      v_mad_f16 v0, v8, v8, v9
      v_mac_f16 v1, v8, v8
      v_madak_f16 v2, v8, v8, 0xbc00
      v_madmk_f16 v3, v8, 0x3c10, v9
    in: {v1: 0xbc00, v8: 0x3c10, v9: 0xbc00}
    out: {v0-3: [0x2800, 0x2800, 0x2800, 0x2800]}

  - name: dot products of 16-bit integers
    asm: |
      v_dot2_i32_i16 v0, v8, v9, 1
      v_dot2_u32_u16 v1, v8, v9, 1
      v_dot2c_i32_i16 v2, v8, v9
      v_dot2_i32_i16 v3, v10, v10, 0 clamp
      v_dot2_u32_u16 v4, v8, v8, -1 clamp
    in: {v2: 0xa, v8: 0xffff0002, v9: 0x30004, v10: 0x80008000}
    out: {v0-4: [6, 0x30006, 0xf, 0x7fffffff, -1]}

  - name: dot products of signed bytes and nibbles
    asm: |
      v_dot4_i32_i8 v0, v8, v9, 1
      v_dot4c_i32_i8 v1, v8, v9
      v_dot8_i32_i4 v2, v8, v9, 1
      v_dot8c_i32_i4 v3, v8, v9
    in: {v1: 0xa, v3: 0xa, v8: 0xff028001, v9: 0x3040105}
    out: {v0-3: [-117, -108, 0xb, 0x14]}

  - name: 64-bit moves and shifted sums
    targets: [gfx942, gfx950]
    asm: |
      v_mov_b64 v[0:1], s[0:1]
      v_mov_b64 v[2:3], 0x80000001
      v_mov_b64 v[4:5], 1.0
      v_lshl_add_u64 v[6:7], v[0:1], 4, -1
      v_mov_b64_dpp v[8:9], v[0:1] row_newbcast:0
    in: {s0-1: 0x1f0000001}
    out: {v0-1: 0x1f0000001, v2-3: 0x80000001, v4-5: 1.0, v6-7: 0x1f0000000f, v8-9: 0x1f0000001}

  - name: v_nop changes nothing
    asm: v_nop
    in: {v0: 5}
    out: {v0: 5}

  - name: fused forms with a constant
    targets: [gfx942, gfx950]
    asm: |
      v_fmaak_f32 v0, v8, v9, 0x41200000
      v_fmamk_f32 v1, v8, 0x41200000, v9
    in: {v8: 2.0, v9: 3.0}
    out: {v0: 16.0, v1: 23.0}

  - name: dot products of f16
    asm: |
      v_dot2_f32_f16 v0, v8, v9, 1.0
      v_dot2c_f32_f16 v1, v8, v9
    in: {v1: 2.0, v8: 0x40004200, v9: 0x44003c00}
    out: {v0: 12.0, v1: 13.0}

  - name: the f64 division helpers
    asm: |
      v_div_scale_f64 v[0:1], s[0:1], v[8:9], v[8:9], v[10:11]
      v_div_fixup_f64 v[2:3], 2.0, v[8:9], v[10:11]
    in: {s0-1: -1, v8-9: -3.0, v10-11: 6.0}
    out: {s0-1: 0, v0-1: -3.0, v2-3: -2.0}

  - name: v_bitop3_b32 spells out its table
    targets: [gfx950]
    asm: |
      v_bitop3_b32 v0, v8, v9, v10 bitop3:0x0
      v_bitop3_b32 v1, v8, v9, v10 bitop3:0x1
      v_bitop3_b32 v2, v8, v9, v10 bitop3:0x96
      v_bitop3_b32 v3, v8, v9, v10 bitop3:0xca
      v_bitop3_b32 v4, v8, v9, v10 bitop3:0xe8
      v_bitop3_b32 v5, v8, v9, v10 bitop3:0x1e
      v_bitop3_b32 v6, v8, v9, v10 bitop3:0x80
      v_bitop3_b32 v7, v8, v9, v10 bitop3:0xfe
    in: {v0: 1, v8: 0xf0f0f0f0, v9: 0xcccccccc, v10: 0xaaaaaaaa}
    out:
      v0-7: [0, 0x1010101, 0x96969696, 0xcacacaca, 0xe8e8e8e8, 0x1e1e1e1e, 0x80808080, 0xfefefefe]

  - name: v_bitop3_b16 picks halves
    targets: [gfx950]
    asm: v_bitop3_b16 v0, v8, v9, v10 bitop3:0x6d op_sel:[1,0,0,1]
    in: {v0: 0x1234, v8: 0xf0f00000, v9: 0xcccc, v10: 0xaaaa}
    out: {v0: 0x6d6d1234}

  - name: v_ashr_pk saturates two bytes into one half
    targets: [gfx950]
    asm: |
      v_ashr_pk_i8_i32 v0, v8, v9, 4
      v_ashr_pk_u8_i32 v1, v8, v9, 4
    in: {v0-1: 0x1111000022220000, v8: -32, v9: 0x900}
    out: {v0: 0x22227ffe, v1: 0x11119000}

  - name: v_prng_b32 steps its register
    targets: [gfx950]
    asm: v_prng_b32 v0, v1
    in: {v1: [3, 0x80000001]}
    out: {v0: [6, 0xc7]}

  - name: v_permlane16_swap_b32
    targets: [gfx950]
    asm: v_permlane16_swap_b32 v0, v1
    in: {v0: lane, v1: lane + 100}
    out:
      v0: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 100, 101, 102, 103, 104, 105, 106,
        107, 108, 109, 110, 111, 112, 113, 114, 115, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43,
        44, 45, 46, 47, 132, 133, 134, 135, 136, 137, 138, 139, 140, 141, 142, 143, 144, 145, 146,
        147]
      v1: [16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 116, 117, 118, 119, 120,
        121, 122, 123, 124, 125, 126, 127, 128, 129, 130, 131, 48, 49, 50, 51, 52, 53, 54, 55, 56,
        57, 58, 59, 60, 61, 62, 63, 148, 149, 150, 151, 152, 153, 154, 155, 156, 157, 158, 159, 160,
        161, 162, 163]

  - name: v_permlane32_swap_b32
    targets: [gfx950]
    asm: v_permlane32_swap_b32 v0, v1
    in: {v0: lane, v1: lane + 100}
    out:
      v0: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24,
        25, 26, 27, 28, 29, 30, 31, 100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 111, 112,
        113, 114, 115, 116, 117, 118, 119, 120, 121, 122, 123, 124, 125, 126, 127, 128, 129, 130,
        131]
      v1: [32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53,
        54, 55, 56, 57, 58, 59, 60, 61, 62, 63, 132, 133, 134, 135, 136, 137, 138, 139, 140, 141,
        142, 143, 144, 145, 146, 147, 148, 149, 150, 151, 152, 153, 154, 155, 156, 157, 158, 159,
        160, 161, 162, 163]

  - name: minimum3 and maximum3 pass NaN on and order zeros
    targets: [gfx950]
    asm: |
      v_minimum3_f32 v0, v8, v9, v10
      v_maximum3_f32 v1, v8, v9, v10
    in: {exec: 7, v8: [1.0, 0.0, 1.0], v9: [-2.0, -0.0, 0x7f800001], v10: [3.0, 0.0, 2.0]}
    out: {v0: [-2.0, -0.0, 0x7fc00001], v1: [3.0, 0.0, 0x7fc00001]}

  - name: packed minimum3 and maximum3
    targets: [gfx950]
    asm: |
      v_pk_minimum3_f16 v0, v8, v9, v10
      v_pk_maximum3_f16 v1, v8, v9, v10
    in: {v8: 0x3c003c00, v9: 0x7e00c000, v10: 0x40004200}
    out: {v0: 0x7e00c000, v1: 0x7e004200}

  - name: conversions to pairs round to nearest even whatever MODE says
    targets: [gfx950]
    asm: |
      v_cvt_pk_bf16_f32 v0, v8, v9
      v_cvt_pk_f16_f32 v1, v10, v11
      v_cvt_f32_bf16 v2, v0
      v_cvt_f32_bf16_sdwa v3, v0 src0_sel:WORD_1
    in: {mode: 0x3ff, v8: 0x3f808000, v9: 0x3f818000, v10: 0x3f801000, v11: 0x3f803000}
    out: {v0-3: [0x3f823f80, 0x3c023c00, 0x3f800000, 0x3f820000]}

  - name: dot products of bf16
    targets: [gfx950]
    asm: |
      v_dot2_f32_bf16 v0, v8, v9, 1.0
      v_dot2c_f32_bf16 v1, v8, v9
    in: {v1: 2.0, v8: 0x40004040, v9: 0x40803f80}
    out: {v0: 12.0, v1: 13.0}

  - name: the legacy exponential and logarithm
    asm: |
      v_exp_legacy_f32 v1, v0
      v_log_legacy_f32 v2, v0
    in: {exec: 3, v0: [8.0, 1.0]}
    out: {v1: [256.0, 2.0], v2: [3.0, 0.0]}

  - name: f16 rounds at random into one half
    source: the rule of the fp8 forms, which rocjitsu applies to these too
    targets: [gfx950]
    asm: 'v_cvt_sr_f16_f32 v2, v0, v1 op_sel:[0,0,1]'
    in: {exec: 0xff, v2: 7,
         v0: [0x3f800800, 0x3f800800, 0xbfffffff, 0x33000000, 0x33000000, 65520.0, -inf, nan],
         v1: [0xbfffffff, 0xc0000000, 0x80000, 0x7fffffff, 0x80000000, 0x80000000, -1, -1]}
    out: {v2: [0x3c000007, 0x3c010007, 0xc0000007, 7, 0x10007, 0x7c000007, 0xfc000007, 0x7e000007]}

  - name: bf16 rounds at random into one half
    source: the rule of the fp8 forms, which rocjitsu applies to these too
    targets: [gfx950]
    asm: v_cvt_sr_bf16_f32 v2, v0, v1
    in: {exec: 31, v2: 0x70000, v0: [0x3f804000, 0x3f804000, 0xbfffffff, inf, nan],
         v1: [0xbfffffff, 0xc0000000, 0x10000, -1, -1]}
    out: {v2: [0x73f80, 0x73f81, 0x7c000, 0x77f80, 0x77fc0]}
