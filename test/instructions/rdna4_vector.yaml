version: 1
source: worked from AMD's pcode and ISA manual for RDNA4
targets: [gfx1201, gfx1250]
cases:
  - name: the num forms prefer a number to any NaN, whatever MODE says
    asm: |
      v_min_num_f32 v0, v10, v11
      v_max_num_f32 v1, v10, v11
      v_dual_min_num_f32 v2, v10, v11 :: v_dual_max_num_f32 v3, v11, v10
      v_min3_num_f32 v4, v10, v11, 4.0
      v_med3_num_f32 v5, v10, v11, 4.0
      v_maxmin_num_f32 v6, v10, v11, 4.0
    in: {exec: 15, v10: [0x7f800001, 1.0, 0x7f800001, 0.0], v11: [1.0, 0xff800002, nan, -0.0]}
    out:
      v0: [1.0, 1.0, 0x7fc00001, -0.0]
      v1: [1.0, 1.0, 0x7fc00001, 0.0]
      v2: [1.0, 1.0, 0x7fc00001, -0.0]
      v3: [1.0, 1.0, nan, 0.0]
      v4: [1.0, 1.0, 4.0, -0.0]
      v5: [1.0, 1.0, 4.0, 0.0]
      v6: [1.0, 1.0, 4.0, 0.0]
  - name: the num forms of f16 and f64
    asm: |
      v_min_num_f16 v0.l, 0x7c01, v10.h
      v_pk_max_num_f16 v1, v10, v11
      v_max_num_f64 v[2:3], 2.0, v[12:13]
    in: {v10: 0x40007c01, v11: 0xfc013c00, v12-13: 0x7ff0000000000001}
    out: {v0: 2.0h, v1: 0x40003c00, v2-3: 2.0}
  - name: f32 minimum and maximum pass on the first NaN
    source: rocjitsu's captures on gfx1201
    asm: |
      v_minimum_f32 v0, v10, v11
      v_maximum_f32 v1, v10, v11
    in:
      exec: 63
      v10: [-1.0, 0.0, 1.0, nan, nan, 0x7f800001]
      v11: [2.0, -0.0, nan, 0xff800002, 0xffc00003, 0xff800002]
    out:
      v0: [-1.0, -0.0, nan, nan, nan, 0x7fc00001]
      v1: [2.0, 0.0, nan, nan, nan, 0x7fc00001]
  - name: f16 and f64 minimum and maximum
    asm: |
      v_minimum_f16 v0.l, v10.l, v11.l
      v_maximum_f16 v0.h, v10.l, v11.l
      v_pk_minimum_f16 v1, v10, v11
      v_pk_maximum_f16 v2, v10, v11
      v_minimum_f64 v[4:5], v[12:13], 2.0
      v_maximum_f64 v[6:7], v[12:13], 2.0
    in: {exec: 3, v10: [0x0000bc00, 0x3c007c01], v11: [0x80004000, 0x40003c00],
         v12-13: [-1.0, 0x7ff0000000000001]}
    out:
      v0: [0x4000bc00, 0x7e017e01]
      v1: [0x8000bc00, 0x3c007e01]
      v2: [0x00004000, 0x40007e01]
      v4-5: [-1.0, 0x7ff8000000000001]
      v6-7: [2.0, 0x7ff8000000000001]
  - name: minimum and maximum of three f32
    asm: |
      v_minimum3_f32 v0, v10, v11, v12
      v_maximum3_f32 v1, v10, v11, v12
      v_minimummaximum_f32 v2, v10, v11, v12
      v_maximumminimum_f32 v3, v10, v11, v12
    in: {exec: 15, v10: [1.0, 2.0, 3.0, 1.0], v11: [2.0, 3.0, 1.0, nan], v12: [3.0, 1.0, 2.0, 2.0]}
    out:
      v0: [1.0, 1.0, 1.0, nan]
      v1: [3.0, 3.0, 3.0, nan]
      v2: [3.0, 2.0, 2.0, nan]
      v3: [2.0, 1.0, 2.0, nan]
  - name: minimum and maximum of three f16
    asm: |
      v_minimum3_f16 v0.l, v10.l, v11.l, v12.l
      v_maximum3_f16 v1.l, v10.l, v11.l, v12.l
      v_minimummaximum_f16 v2.l, v10.l, v11.l, v12.l
      v_maximumminimum_f16 v3.l, v10.l, v11.l, v12.l
    in: {exec: 7, v10: [1.0h, 2.0h, 1.0h], v11: [2.0h, 3.0h, 2.0h], v12: [3.0h, 1.0h, 0x7e00]}
    out:
      v0: [1.0h, 1.0h, 0x7e00]
      v1: [3.0h, 3.0h, 0x7e00]
      v2: [3.0h, 2.0h, 0x7e00]
      v3: [2.0h, 1.0h, 0x7e00]
  - name: omod and clamp do not depend on MODE
    asm: |
      v_mul_f32 v0, v4, 1.0 mul:2
      v_mul_f32 v1, v4, 1.0 clamp
    in: {exec: 15, mode: 0x2f0, v0: 9, v1: 9, v4: [3.0, -0.0, 0x200000, nan]}
    out: {v0: [6.0, 0, 0, nan], v1: [1.0, 0, 0x200000, 0]}
  - name: 64-bit instructions have short forms
    asm: |
      v_add_f64_e32 v[0:1], 0x40080000, v[200:201]
      v_mul_f64_e32 v[2:3], s[0:1], v[200:201]
      v_min_num_f64_e32 v[4:5], 0.5, v[200:201]
      v_lshlrev_b64_e32 v[6:7], 1, v[200:201]
    in: {s0-1: -4.0, v200-201: 1.5}
    out: {v0-1: 4.5, v2-3: -6.0, v4-5: 0.5, v6-7: 0x7ff0000000000000}
  - name: each lane picks its own source
    wave: 64
    asm: |
      v_permlane16_var_b32 v2, v0, v1
      v_permlanex16_var_b32 v0, v0, v1
    in: {v0: lane + 100, v1: lane ^ 0x35}
    out: {v2: lane ^ 5 + 100, v0: lane ^ 21 + 100}
  - name: v_permlane16_var_b32 of an inactive lane
    asm: |
      v_permlane16_var_b32 v2, v0, v1
      v_permlane16_var_b32 v3, v0, v1 op_sel:[1,0]
      v_permlane16_var_b32 v4, v0, v1 op_sel:[0,1]
    in: {exec: 1, v0: lane + 100, v1: 5, v2-4: [9, 9, 9]}
    out: {v3: [105], v4: [0]}
  - name: pseudo-scalar f32 functions run with no lane active
    asm: |
      v_s_rcp_f32 s0, s10
      v_s_sqrt_f32 s1, s10
      v_s_rsq_f32 s2, s10
      v_s_exp_f32 s3, s10
      v_s_log_f32 s4, s10
      v_s_rcp_f32 s5, -|s10| mul:2
      v_s_exp_f32 s6, 0x40400000 clamp
      v_s_rcp_f32 s7, 1
    in: {exec: 0, s10: 4.0}
    out: {s0-7: [0.25, 2.0, 0.5, 16.0, 2.0, -0.5, 1.0, inf]}
  - name: pseudo-scalar f16 functions clear the high half
    asm: |
      v_s_rcp_f16 s0, s10
      v_s_sqrt_f16 s1, s10
      v_s_rsq_f16 s2, s10
      v_s_exp_f16 s3, s10
      v_s_log_f16 s4, 4.0
    in: {s0-4: [-1, -1, -1, -1, -1], s10: 0x12344400}
    out: {s0-4: [0.25h, 2.0h, 0.5h, 16.0h, 2.0h]}
  - name: byte_sel picks an 8-bit float
    asm: |
      v_cvt_f32_fp8_e32 v0, v200
      v_cvt_f32_fp8 v1, v200 byte_sel:1
      v_cvt_f32_fp8 v2, v200 byte_sel:2
      v_cvt_f32_fp8 v3, v200 byte_sel:3
      v_cvt_f32_bf8_e32 v4, s0
      v_cvt_f32_bf8 v5, s0 byte_sel:1
      v_cvt_f32_bf8 v6, s0 byte_sel:2
      v_cvt_f32_bf8 v7, s0 byte_sel:3
    in: {v200: 0x7f01fe38, s0: 0x7d80fc7b}
    out: {v0-7: [1.0, -448.0, 0.001953125, 0xffc00000, 57344.0, -inf, -0.0, 0xffc00000]}
  - name: a half holds two 8-bit floats
    asm: |
      v_cvt_pk_f32_fp8_e32 v[0:1], v10.l
      v_cvt_pk_f32_fp8_e32 v[2:3], v10.h
      v_cvt_pk_f32_bf8_e64 v[4:5], v10.l
      v_cvt_pk_f32_bf8_e64 v[10:11], v10.h
    in: {v10: 0x403cb844}
    out: {v0-5: [3.0, -1.0, 1.5, 2.0, 4.0, -0.5], v10: 1.0, v11: 2.0}
  - name: narrowing to 8 bits rounds to nearest even in any MODE and keeps the other half
    source: what rdna4-study measured
    asm: |
      v_cvt_pk_fp8_f32 v0.l, v10, -v10
      v_cvt_pk_bf8_f32 v1.h, v11, -v11
    in: {exec: 31, mode: 0xf, v0: 0x11112222, v1: 0x11112222,
         v10: [1.1875, 464.0, 465.0, inf, nan], v11: [1.375, 61439.0, 61440.0, inf, nan]}
    out:
      v0: [0x1111ba3a, 0x1111fe7e, 0x1111ff7f, 0x1111ff7f, 0x1111ffff]
      v1: [0xbe3e2222, 0xfb7b2222, 0xfc7c2222, 0xfc7c2222, 0xfefe2222]
  - name: FP16_OVFL saturates finite values only
    source: what rdna4-study measured
    asm: |
      v_cvt_pk_fp8_f32 v0.l, v10, v11
      v_cvt_pk_bf8_f32 v0.h, v10, v11
    in: {mode: 0x8000f0, v10: 1e9, v11: inf}
    not_on: [gfx1250]
    out: {v0: 0x7c7b7f7e}
  - name: random bits go below the last place, also of a denormal, and the sum is truncated
    source: what rdna4-study measured
    asm: |
      v_cvt_sr_fp8_f32 v0, v10, v12 byte_sel:1
      v_cvt_sr_bf8_f32 v1, v11, v12 byte_sel:2
    in:
      exec: 15
      v0: 0x11111111
      v1: 0x11111111
      v10: [1.90625, 1.90625, 0.00244140625, 0.00244140625]
      v11: [1.8125, 1.8125, 0x37a00000, 0x37a00000]
      v12: [0xbfffffff, 0xc0000000, 0xbfffffff, 0xc0000000]
    out:
      v0: [0x11113f11, 0x11114011, 0x11110111, 0x11110211]
      v1: [0x113f1111, 0x11401111, 0x11011111, 0x11021111]
  - name: dot products of 8-bit floats
    not_on: [gfx1250]
    asm: |
      v_dot4_f32_fp8_fp8 v0, v10, v11, 0.5
      v_dot4_f32_fp8_bf8 v1, v10, v11, 0.5
      v_dot4_f32_bf8_fp8 v2, v10, v11, v12 neg_lo:[0,0,1]
      v_dot4_f32_bf8_bf8 v3, v10, v11, v12 neg_hi:[0,0,1]
    in: {v10: 0x48444038, v11: 0xc0384448, v12: -0.5}
    out: {v0-3: [5.5, 10.0, -3.5, -1.5]}
