# Which NaN comes out. In each case, some values are captures, and the rest follow the same rule.
version: 1
source: rocjitsu's captures on gfx1100 and gfx1201
targets: [gfx1100, gfx1151, gfx942]
cases:
  - name: without IEEE mode f32 arithmetic passes the first NaN on unchanged
    asm: |
      v_add_f32 v3, v0, v1
      v_mul_f32 v4, v0, v1
      v_fma_f32 v5, v0, v1, v2
      v_fmac_f32 v2, v0, v1
    in: {exec: 7, mode: 0xf0, v0: [0x7f801abc, 1.0, 1.0], v1: [0xffc00222, 0x7f801abc, 1.0], v2: 0x7f800012}
    out:
      v2: [0x7f801abc, 0x7f801abc]
      v3: [0x7f801abc, 0x7f801abc, 2.0]
      v4: [0x7f801abc, 0x7f801abc, 1.0]
      v5: [0x7f801abc, 0x7f801abc, 0x7f800012]
  - name: without IEEE mode f16 and f64 arithmetic does too
    asm: |
      v_add_f16 v4, v0, v1
      v_mul_f16 v5, v1, v0
      v_pk_fma_f16 v8, v1, v1, v0
      v_add_f64 v[6:7], v[2:3], 1.0
      v_ldexp_f16 v9, v0, v1
      v_ldexp_f64 v[10:11], v[2:3], 1
    in: {mode: 0xf0, v0: 0x7c01, v1: 1.0h, v2-3: 0x7ff0000000000001}
    out: {v4: 0x7c01, v5: 0x7c01, v6-7: 0x7ff0000000000001, v8: 0x7c01, v9: 0x7c01, v10-11: 0x7ff0000000000001}
  - name: without IEEE mode functions of one operand do too
    asm: |
      v_ceil_f32 v1, v0
      v_fract_f32 v2, v0
      v_frexp_mant_f32 v3, v0
      v_rcp_f32 v4, v0
      v_rsq_f32 v5, v0
      v_sqrt_f32 v6, v0
      v_exp_f32 v7, v0
      v_log_f32 v8, v0
      v_sin_f32 v9, v0
      v_cos_f32 v10, v0
      v_div_fixup_f32 v11, 1.0, v0, 1.0
      v_cubema_f32 v12, v0, 0, 0
    in: {mode: 0xf0, v0: 0xff812345}
    out:
      v1-12: [0xff812345, 0xff812345, 0xff812345, 0xff812345, 0xff812345, 0xff812345, 0xff812345,
        0xff812345, 0xff812345, 0xff812345, 0xff812345, 0xff812345]
  - name: without IEEE mode widening and OMOD keep a signaling NaN, but narrowing does not
    asm: |
      v_cvt_f32_f16 v2, v0
      v_cvt_f16_f32 v3, v1
      v_sqrt_f16_e64 v4, v0 mul:2
      v_pack_b32_f16 v5, v0, v0
    in: {mode: 0, v0: 0x7c01, v1: 0x7f802000}
    out: {v2: 0x7f802000, v3: 0x7e01, v4: 0x7c01, v5: 0x7c017c01}
  - name: without IEEE mode a mixed sum keeps a signaling NaN
    asm: v_fma_mix_f32 v1, v0, 1.0, 1.0
    in: {mode: 0, v0: 0x7f800012}
    out: {v1: 0x7f800012}
  - name: RDNA4 makes a NaN quiet with no IEEE mode
    targets: [gfx1201, gfx1250]
    asm: |
      v_add_f32 v1, 1.0, v0
      v_rcp_f32 v2, v0
      v_ceil_f32 v3, v0
    in: {mode: 0xf0, v0: 0x7f801abc}
    out: {v1-3: [0x7fc01abc, 0x7fc01abc, 0x7fc01abc]}
  - name: instructions that only move a float make a NaN quiet
    also_on: [gfx1201, gfx1250]
    asm: |
      v_frexp_mant_f32 v2, v0
      v_pack_b32_f16 v3, v1, -v1
    in: {exec: 7, v0: 0xff80002a, v1: [0x7c21, 0x7c00, 0x7bff]}
    out: {v2: [0xffc0002a, 0xffc0002a, 0xffc0002a], v3: [0xfe217e21, 0xfc007c00, 0xfbff7bff]}
  - name: a subtraction negates a NaN that it subtracts
    also_on: [gfx1201, gfx1250]
    asm: |
      v_sub_f32 v2, 0, v0
      v_subrev_f32 v3, v0, v2
      v_sub_f32 v4, v0, v2
      v_sub_f16 v5, 1.0, v1
      v_subrev_f16 v6, v1, v7
    in: {v0: 0x7fc00000, v1: 0x7c01}
    out: {v2: 0xffc00000, v3: 0xffc00000, v4: 0x7fc00000, v5: 0xfe01, v6: 0xfe01}
  - name: zero times infinity comes before a NaN addend in f16
    also_on: [gfx1201, gfx1250]
    asm: |
      v_fma_f16 v3, v0, v1, v2
      v_pk_fma_f16 v4, v0, v1, v2
      v_fma_mixlo_f16 v5, v0, v1, v2 op_sel_hi:[1,1,1]
    in: {exec: 7, v0: [0, 0x7fc1, 1], v1: [0x7c00, 0xff80, 0x7c00], v2: 0x7e01}
    out: {v3: [0xfe00, 0x7fc1, 0x7e01], v4: [0xfe00, 0x7fc1, 0x7e01], v5: [0xfe00, 0x7fc1, 0x7e01]}
  - name: zero times infinity comes before a NaN addend in any rounding, and for a flushed factor
    also_on: [gfx1201, gfx1250]
    asm: v_fma_f16 v3, v0, v1, v2
    in: {mode: 0x30c, v0: 1, v1: 0x7c00, v2: 0x7e01}
    out: {v3: 0xfe00}
  - name: zero times infinity comes before a NaN addend in v_div_fmas_f32
    also_on: [gfx1201, gfx1250]
    asm: v_div_fmas_f32 v3, v0, v1, v2
    in: {v1: inf, v2: 0x7fc00001}
    out: {v3: 0xffc00000}
  - name: scalar arithmetic gives the same NaNs
    targets: [gfx1151, gfx1201, gfx1250]
    asm: |
      s_sub_f32 s2, 0, s0
      s_fmac_f32 s0, s1, 0
    in: {s0: 0x7fc00000, s1: inf}
    out: {s0: 0xffc00000, s2: 0xffc00000}
  - name: an LDS sum keeps its operand's NaN, and so does a minimum of two signaling ones
    not_on: [gfx942]
    asm: |
      ds_add_f32 v0, v1
      ds_min_f32 v0, v1 offset:4
    in: {exec: 1, v1: 0x7f800001, lds@0: [0x7f800002, 0x7f800002]}
    out: {lds@0: [0x7fc00001, 0x7fc00001]}
