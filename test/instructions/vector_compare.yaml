version: 1
source: the ISA's rule, worked in exact arithmetic or by NumPy
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
respell:
  gfx1201 gfx1250:
    # RDNA4 has no compares with a constant result.
    'v_cmp_f_\w+ (s\d+).*': 's_mov_b32 $1, 0'
    'v_cmp_t_\w+ (s\d+).*': 's_mov_b32 $1, exec_lo'
    'v_cmpx_f_.*': 's_mov_b32 exec_lo, 0'
    'v_cmpx_t_.*': ''
cases:
  - name: every v_cmp of i16
    asm: |
      v_cmp_lt_i16 s0, v4.l, v6.l
      v_cmp_eq_i16 s1, v4.l, v6.l
      v_cmp_le_i16 s2, v4.l, v6.l
      v_cmp_gt_i16 s3, v4.l, v6.l
      v_cmp_ge_i16 s4, v4.l, v6.l
      v_cmp_ne_i16 s5, v4.l, v6.l
    in: {exec: 0x1f, v4: [1, 0x8000, 5, 0x7fff, 0x8001], v6: [2, 1, 5, 0xffff, 0x8000]}
    out: {s0-5: [3, 4, 7, 0x18, 0x1c, 0x1b]}

  - name: every v_cmpx of i16
    asm: |
      v_cmpx_lt_i16 v4.l, v6.l
      s_mov_b32 s0, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_eq_i16 v4.l, v6.l
      s_mov_b32 s1, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_le_i16 v4.l, v6.l
      s_mov_b32 s2, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_gt_i16 v4.l, v6.l
      s_mov_b32 s3, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_ge_i16 v4.l, v6.l
      s_mov_b32 s4, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_ne_i16 v4.l, v6.l
      s_mov_b32 s5, exec_lo
      s_mov_b32 exec_lo, 31
    in: {exec: 0x1f, v4: [1, 0x8000, 5, 0x7fff, 0x8001], v6: [2, 1, 5, 0xffff, 0x8000]}
    out: {s0-5: [3, 4, 7, 0x18, 0x1c, 0x1b]}

  - name: every v_cmp of u16
    asm: |
      v_cmp_lt_u16 s0, v4.l, v6.l
      v_cmp_eq_u16 s1, v4.l, v6.l
      v_cmp_le_u16 s2, v4.l, v6.l
      v_cmp_gt_u16 s3, v4.l, v6.l
      v_cmp_ge_u16 s4, v4.l, v6.l
      v_cmp_ne_u16 s5, v4.l, v6.l
    in: {exec: 0x1f, v4: [1, 0x8000, 5, 0x7fff, 0x8001], v6: [2, 1, 5, 0xffff, 0x8000]}
    out: {s0-5: [9, 4, 0xd, 0x12, 0x16, 0x1b]}

  - name: every v_cmpx of u16
    asm: |
      v_cmpx_lt_u16 v4.l, v6.l
      s_mov_b32 s0, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_eq_u16 v4.l, v6.l
      s_mov_b32 s1, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_le_u16 v4.l, v6.l
      s_mov_b32 s2, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_gt_u16 v4.l, v6.l
      s_mov_b32 s3, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_ge_u16 v4.l, v6.l
      s_mov_b32 s4, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_ne_u16 v4.l, v6.l
      s_mov_b32 s5, exec_lo
      s_mov_b32 exec_lo, 31
    in: {exec: 0x1f, v4: [1, 0x8000, 5, 0x7fff, 0x8001], v6: [2, 1, 5, 0xffff, 0x8000]}
    out: {s0-5: [9, 4, 0xd, 0x12, 0x16, 0x1b]}

  - name: every v_cmp of i32
    asm: |
      v_cmp_lt_i32 s0, v4, v6
      v_cmp_eq_i32 s1, v4, v6
      v_cmp_le_i32 s2, v4, v6
      v_cmp_gt_i32 s3, v4, v6
      v_cmp_ge_i32 s4, v4, v6
      v_cmp_ne_i32 s5, v4, v6
      v_cmp_f_i32 s6, v4, v6
      v_cmp_t_i32 s7, v4, v6
    in:
      exec: 0x1f
      v4: [1, 0x80000000, 5, 0x7fffffff, 0x80000001]
      v6: [2, 1, 5, 0xffffffff, 0x80000000]
    out: {s0-7: [3, 4, 7, 0x18, 0x1c, 0x1b, 0, 0x1f]}

  - name: every v_cmpx of i32
    asm: |
      v_cmpx_lt_i32 v4, v6
      s_mov_b32 s0, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_eq_i32 v4, v6
      s_mov_b32 s1, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_le_i32 v4, v6
      s_mov_b32 s2, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_gt_i32 v4, v6
      s_mov_b32 s3, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_ge_i32 v4, v6
      s_mov_b32 s4, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_ne_i32 v4, v6
      s_mov_b32 s5, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_f_i32 v4, v6
      s_mov_b32 s6, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_t_i32 v4, v6
      s_mov_b32 s7, exec_lo
      s_mov_b32 exec_lo, 31
    in:
      exec: 0x1f
      v4: [1, 0x80000000, 5, 0x7fffffff, 0x80000001]
      v6: [2, 1, 5, 0xffffffff, 0x80000000]
    out: {s0-7: [3, 4, 7, 0x18, 0x1c, 0x1b, 0, 0x1f]}

  - name: every v_cmp of u32
    asm: |
      v_cmp_lt_u32 s0, v4, v6
      v_cmp_eq_u32 s1, v4, v6
      v_cmp_le_u32 s2, v4, v6
      v_cmp_gt_u32 s3, v4, v6
      v_cmp_ge_u32 s4, v4, v6
      v_cmp_ne_u32 s5, v4, v6
      v_cmp_f_u32 s6, v4, v6
      v_cmp_t_u32 s7, v4, v6
    in:
      exec: 0x1f
      v4: [1, 0x80000000, 5, 0x7fffffff, 0x80000001]
      v6: [2, 1, 5, 0xffffffff, 0x80000000]
    out: {s0-7: [9, 4, 0xd, 0x12, 0x16, 0x1b, 0, 0x1f]}

  - name: every v_cmpx of u32
    asm: |
      v_cmpx_lt_u32 v4, v6
      s_mov_b32 s0, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_eq_u32 v4, v6
      s_mov_b32 s1, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_le_u32 v4, v6
      s_mov_b32 s2, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_gt_u32 v4, v6
      s_mov_b32 s3, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_ge_u32 v4, v6
      s_mov_b32 s4, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_ne_u32 v4, v6
      s_mov_b32 s5, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_f_u32 v4, v6
      s_mov_b32 s6, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_t_u32 v4, v6
      s_mov_b32 s7, exec_lo
      s_mov_b32 exec_lo, 31
    in:
      exec: 0x1f
      v4: [1, 0x80000000, 5, 0x7fffffff, 0x80000001]
      v6: [2, 1, 5, 0xffffffff, 0x80000000]
    out: {s0-7: [9, 4, 0xd, 0x12, 0x16, 0x1b, 0, 0x1f]}

  - name: every v_cmp of i64
    asm: |
      v_cmp_lt_i64 s0, v[4:5], v[6:7]
      v_cmp_eq_i64 s1, v[4:5], v[6:7]
      v_cmp_le_i64 s2, v[4:5], v[6:7]
      v_cmp_gt_i64 s3, v[4:5], v[6:7]
      v_cmp_ge_i64 s4, v[4:5], v[6:7]
      v_cmp_ne_i64 s5, v[4:5], v[6:7]
      v_cmp_f_i64 s6, v[4:5], v[6:7]
      v_cmp_t_i64 s7, v[4:5], v[6:7]
    in:
      exec: 0x1f
      v4-5: [1, 0x8000000000000000, 5, 0x7fffffffffffffff, 0x8000000000000001]
      v6-7: [2, 1, 5, 0xffffffffffffffff, 0x8000000000000000]
    out: {s0-7: [3, 4, 7, 0x18, 0x1c, 0x1b, 0, 0x1f]}

  - name: every v_cmpx of i64
    asm: |
      v_cmpx_lt_i64 v[4:5], v[6:7]
      s_mov_b32 s0, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_eq_i64 v[4:5], v[6:7]
      s_mov_b32 s1, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_le_i64 v[4:5], v[6:7]
      s_mov_b32 s2, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_gt_i64 v[4:5], v[6:7]
      s_mov_b32 s3, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_ge_i64 v[4:5], v[6:7]
      s_mov_b32 s4, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_ne_i64 v[4:5], v[6:7]
      s_mov_b32 s5, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_f_i64 v[4:5], v[6:7]
      s_mov_b32 s6, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_t_i64 v[4:5], v[6:7]
      s_mov_b32 s7, exec_lo
      s_mov_b32 exec_lo, 31
    in:
      exec: 0x1f
      v4-5: [1, 0x8000000000000000, 5, 0x7fffffffffffffff, 0x8000000000000001]
      v6-7: [2, 1, 5, 0xffffffffffffffff, 0x8000000000000000]
    out: {s0-7: [3, 4, 7, 0x18, 0x1c, 0x1b, 0, 0x1f]}

  - name: every v_cmp of u64
    asm: |
      v_cmp_lt_u64 s0, v[4:5], v[6:7]
      v_cmp_eq_u64 s1, v[4:5], v[6:7]
      v_cmp_le_u64 s2, v[4:5], v[6:7]
      v_cmp_gt_u64 s3, v[4:5], v[6:7]
      v_cmp_ge_u64 s4, v[4:5], v[6:7]
      v_cmp_ne_u64 s5, v[4:5], v[6:7]
      v_cmp_f_u64 s6, v[4:5], v[6:7]
      v_cmp_t_u64 s7, v[4:5], v[6:7]
    in:
      exec: 0x1f
      v4-5: [1, 0x8000000000000000, 5, 0x7fffffffffffffff, 0x8000000000000001]
      v6-7: [2, 1, 5, 0xffffffffffffffff, 0x8000000000000000]
    out: {s0-7: [9, 4, 0xd, 0x12, 0x16, 0x1b, 0, 0x1f]}

  - name: every v_cmpx of u64
    asm: |
      v_cmpx_lt_u64 v[4:5], v[6:7]
      s_mov_b32 s0, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_eq_u64 v[4:5], v[6:7]
      s_mov_b32 s1, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_le_u64 v[4:5], v[6:7]
      s_mov_b32 s2, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_gt_u64 v[4:5], v[6:7]
      s_mov_b32 s3, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_ge_u64 v[4:5], v[6:7]
      s_mov_b32 s4, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_ne_u64 v[4:5], v[6:7]
      s_mov_b32 s5, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_f_u64 v[4:5], v[6:7]
      s_mov_b32 s6, exec_lo
      s_mov_b32 exec_lo, 31
      v_cmpx_t_u64 v[4:5], v[6:7]
      s_mov_b32 s7, exec_lo
      s_mov_b32 exec_lo, 31
    in:
      exec: 0x1f
      v4-5: [1, 0x8000000000000000, 5, 0x7fffffffffffffff, 0x8000000000000001]
      v6-7: [2, 1, 5, 0xffffffffffffffff, 0x8000000000000000]
    out: {s0-7: [9, 4, 0xd, 0x12, 0x16, 0x1b, 0, 0x1f]}

  - name: every v_cmp of f16
    asm: |
      v_cmp_lt_f16 s0, v4.l, v6.l
      v_cmp_eq_f16 s1, v4.l, v6.l
      v_cmp_le_f16 s2, v4.l, v6.l
      v_cmp_gt_f16 s3, v4.l, v6.l
      v_cmp_ge_f16 s4, v4.l, v6.l
      v_cmp_lg_f16 s5, v4.l, v6.l
      v_cmp_nlt_f16 s6, v4.l, v6.l
      v_cmp_neq_f16 s7, v4.l, v6.l
      v_cmp_nle_f16 s8, v4.l, v6.l
      v_cmp_ngt_f16 s9, v4.l, v6.l
      v_cmp_nge_f16 s10, v4.l, v6.l
      v_cmp_nlg_f16 s11, v4.l, v6.l
      v_cmp_o_f16 s12, v4.l, v6.l
      v_cmp_u_f16 s13, v4.l, v6.l
      v_cmp_f_f16 s14, v4.l, v6.l
      v_cmp_t_f16 s15, v4.l, v6.l
    in:
      exec: 0x3f
      v4: [0xc000, 0x3c00, 0x7c00, 0, 0x7c01, 0]
      v6: [0xbc00, 0x3c00, 0x4200, 0x8000, 0x3c00, 0x7e00]
    out: {s0-15: [1, 0xa, 0xb, 4, 0xe, 5, 0x3e, 0x35, 0x34, 0x3b, 0x31, 0x3a, 0xf, 0x30, 0, 0x3f]}

  - name: every v_cmpx of f16
    asm: |
      v_cmpx_lt_f16 v4.l, v6.l
      s_mov_b32 s0, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_eq_f16 v4.l, v6.l
      s_mov_b32 s1, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_le_f16 v4.l, v6.l
      s_mov_b32 s2, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_gt_f16 v4.l, v6.l
      s_mov_b32 s3, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_ge_f16 v4.l, v6.l
      s_mov_b32 s4, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_lg_f16 v4.l, v6.l
      s_mov_b32 s5, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_nlt_f16 v4.l, v6.l
      s_mov_b32 s6, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_neq_f16 v4.l, v6.l
      s_mov_b32 s7, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_nle_f16 v4.l, v6.l
      s_mov_b32 s8, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_ngt_f16 v4.l, v6.l
      s_mov_b32 s9, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_nge_f16 v4.l, v6.l
      s_mov_b32 s10, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_nlg_f16 v4.l, v6.l
      s_mov_b32 s11, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_o_f16 v4.l, v6.l
      s_mov_b32 s12, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_u_f16 v4.l, v6.l
      s_mov_b32 s13, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_f_f16 v4.l, v6.l
      s_mov_b32 s14, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_t_f16 v4.l, v6.l
      s_mov_b32 s15, exec_lo
      s_mov_b32 exec_lo, 63
    in:
      exec: 0x3f
      v4: [0xc000, 0x3c00, 0x7c00, 0, 0x7c01, 0]
      v6: [0xbc00, 0x3c00, 0x4200, 0x8000, 0x3c00, 0x7e00]
    out: {s0-15: [1, 0xa, 0xb, 4, 0xe, 5, 0x3e, 0x35, 0x34, 0x3b, 0x31, 0x3a, 0xf, 0x30, 0, 0x3f]}

  - name: each class of f16
    asm: |
      v_cmp_class_f16 vcc_lo, v4.l, v6.l
      v_cmpx_class_f16 v4.l, v7.l
    in:
      exec: 0x3ff
      v4: [0x7c01, 0x7e00, 0xfc00, 0x8400, 0x8001, 0x8000, 0, 0x3ff, 0x7bff, 0x7c00]
      v6: [1, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x100, 0x200]
      v7: 0x1a5
    out: {vcc: 0x3ff, exec: 0x1a5}

  - name: every v_cmp of f32
    asm: |
      v_cmp_lt_f32 s0, v4, v6
      v_cmp_eq_f32 s1, v4, v6
      v_cmp_le_f32 s2, v4, v6
      v_cmp_gt_f32 s3, v4, v6
      v_cmp_ge_f32 s4, v4, v6
      v_cmp_lg_f32 s5, v4, v6
      v_cmp_nlt_f32 s6, v4, v6
      v_cmp_neq_f32 s7, v4, v6
      v_cmp_nle_f32 s8, v4, v6
      v_cmp_ngt_f32 s9, v4, v6
      v_cmp_nge_f32 s10, v4, v6
      v_cmp_nlg_f32 s11, v4, v6
      v_cmp_o_f32 s12, v4, v6
      v_cmp_u_f32 s13, v4, v6
      v_cmp_f_f32 s14, v4, v6
      v_cmp_t_f32 s15, v4, v6
    in:
      exec: 0x3f
      v4: [0xc0000000, 0x3f800000, 0x7f800000, 0, 0x7f800001, 0]
      v6: [0xbf800000, 0x3f800000, 0x40400000, 0x80000000, 0x3f800000, 0x7fc00000]
    out: {s0-15: [1, 0xa, 0xb, 4, 0xe, 5, 0x3e, 0x35, 0x34, 0x3b, 0x31, 0x3a, 0xf, 0x30, 0, 0x3f]}

  - name: every v_cmpx of f32
    asm: |
      v_cmpx_lt_f32 v4, v6
      s_mov_b32 s0, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_eq_f32 v4, v6
      s_mov_b32 s1, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_le_f32 v4, v6
      s_mov_b32 s2, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_gt_f32 v4, v6
      s_mov_b32 s3, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_ge_f32 v4, v6
      s_mov_b32 s4, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_lg_f32 v4, v6
      s_mov_b32 s5, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_nlt_f32 v4, v6
      s_mov_b32 s6, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_neq_f32 v4, v6
      s_mov_b32 s7, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_nle_f32 v4, v6
      s_mov_b32 s8, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_ngt_f32 v4, v6
      s_mov_b32 s9, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_nge_f32 v4, v6
      s_mov_b32 s10, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_nlg_f32 v4, v6
      s_mov_b32 s11, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_o_f32 v4, v6
      s_mov_b32 s12, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_u_f32 v4, v6
      s_mov_b32 s13, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_f_f32 v4, v6
      s_mov_b32 s14, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_t_f32 v4, v6
      s_mov_b32 s15, exec_lo
      s_mov_b32 exec_lo, 63
    in:
      exec: 0x3f
      v4: [0xc0000000, 0x3f800000, 0x7f800000, 0, 0x7f800001, 0]
      v6: [0xbf800000, 0x3f800000, 0x40400000, 0x80000000, 0x3f800000, 0x7fc00000]
    out: {s0-15: [1, 0xa, 0xb, 4, 0xe, 5, 0x3e, 0x35, 0x34, 0x3b, 0x31, 0x3a, 0xf, 0x30, 0, 0x3f]}

  - name: each class of f32
    asm: |
      v_cmp_class_f32 vcc_lo, v4, v6
      v_cmpx_class_f32 v4, v7
    in:
      exec: 0x3ff
      v4: [0x7f800001, 0x7fc00000, 0xff800000, 0x80800000, 0x80000001, 0x80000000, 0, 0x7fffff,
           0x7f7fffff, 0x7f800000]
      v6: [1, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x100, 0x200]
      v7: 0x1a5
    out: {vcc: 0x3ff, exec: 0x1a5}

  - name: every v_cmp of f64
    asm: |
      v_cmp_lt_f64 s0, v[4:5], v[6:7]
      v_cmp_eq_f64 s1, v[4:5], v[6:7]
      v_cmp_le_f64 s2, v[4:5], v[6:7]
      v_cmp_gt_f64 s3, v[4:5], v[6:7]
      v_cmp_ge_f64 s4, v[4:5], v[6:7]
      v_cmp_lg_f64 s5, v[4:5], v[6:7]
      v_cmp_nlt_f64 s6, v[4:5], v[6:7]
      v_cmp_neq_f64 s7, v[4:5], v[6:7]
      v_cmp_nle_f64 s8, v[4:5], v[6:7]
      v_cmp_ngt_f64 s9, v[4:5], v[6:7]
      v_cmp_nge_f64 s10, v[4:5], v[6:7]
      v_cmp_nlg_f64 s11, v[4:5], v[6:7]
      v_cmp_o_f64 s12, v[4:5], v[6:7]
      v_cmp_u_f64 s13, v[4:5], v[6:7]
      v_cmp_f_f64 s14, v[4:5], v[6:7]
      v_cmp_t_f64 s15, v[4:5], v[6:7]
    in:
      exec: 0x3f
      v4-5: [0xc000000000000000, 0x3ff0000000000000, 0x7ff0000000000000, 0, 0x7ff0000000000001, 0]
      v6-7: [0xbff0000000000000, 0x3ff0000000000000, 0x4008000000000000, 0x8000000000000000,
             0x3ff0000000000000, 0x7ff8000000000000]
    out: {s0-15: [1, 0xa, 0xb, 4, 0xe, 5, 0x3e, 0x35, 0x34, 0x3b, 0x31, 0x3a, 0xf, 0x30, 0, 0x3f]}

  - name: every v_cmpx of f64
    asm: |
      v_cmpx_lt_f64 v[4:5], v[6:7]
      s_mov_b32 s0, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_eq_f64 v[4:5], v[6:7]
      s_mov_b32 s1, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_le_f64 v[4:5], v[6:7]
      s_mov_b32 s2, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_gt_f64 v[4:5], v[6:7]
      s_mov_b32 s3, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_ge_f64 v[4:5], v[6:7]
      s_mov_b32 s4, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_lg_f64 v[4:5], v[6:7]
      s_mov_b32 s5, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_nlt_f64 v[4:5], v[6:7]
      s_mov_b32 s6, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_neq_f64 v[4:5], v[6:7]
      s_mov_b32 s7, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_nle_f64 v[4:5], v[6:7]
      s_mov_b32 s8, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_ngt_f64 v[4:5], v[6:7]
      s_mov_b32 s9, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_nge_f64 v[4:5], v[6:7]
      s_mov_b32 s10, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_nlg_f64 v[4:5], v[6:7]
      s_mov_b32 s11, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_o_f64 v[4:5], v[6:7]
      s_mov_b32 s12, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_u_f64 v[4:5], v[6:7]
      s_mov_b32 s13, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_f_f64 v[4:5], v[6:7]
      s_mov_b32 s14, exec_lo
      s_mov_b32 exec_lo, 63
      v_cmpx_t_f64 v[4:5], v[6:7]
      s_mov_b32 s15, exec_lo
      s_mov_b32 exec_lo, 63
    in:
      exec: 0x3f
      v4-5: [0xc000000000000000, 0x3ff0000000000000, 0x7ff0000000000000, 0, 0x7ff0000000000001, 0]
      v6-7: [0xbff0000000000000, 0x3ff0000000000000, 0x4008000000000000, 0x8000000000000000,
             0x3ff0000000000000, 0x7ff8000000000000]
    out: {s0-15: [1, 0xa, 0xb, 4, 0xe, 5, 0x3e, 0x35, 0x34, 0x3b, 0x31, 0x3a, 0xf, 0x30, 0, 0x3f]}

  - name: each class of f64
    asm: |
      v_cmp_class_f64 vcc_lo, v[4:5], v6
      v_cmpx_class_f64 v[4:5], v7
    in:
      exec: 0x3ff
      v4-5: [0x7ff0000000000001, 0x7ff8000000000000, 0xfff0000000000000, 0x8010000000000000,
             0x8000000000000001, 0x8000000000000000, 0, 0xfffffffffffff, 0x7fefffffffffffff,
             0x7ff0000000000000]
      v6: [1, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x100, 0x200]
      v7: 0x1a5
    out: {vcc: 0x3ff, exec: 0x1a5}
