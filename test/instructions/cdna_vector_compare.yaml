version: 1
source: the ISA's rule, worked by NumPy
targets: [gfx90a, gfx942, gfx950]
cases:
  - name: every v_cmp of i16
    asm: |
      v_cmp_f_i16 s[0:1], v4, v6
      v_cmp_lt_i16 s[2:3], v4, v6
      v_cmp_eq_i16 s[4:5], v4, v6
      v_cmp_le_i16 s[6:7], v4, v6
      v_cmp_gt_i16 s[8:9], v4, v6
      v_cmp_ne_i16 s[10:11], v4, v6
      v_cmp_ge_i16 s[12:13], v4, v6
      v_cmp_t_i16 s[14:15], v4, v6
    in: {exec: 0xf, v4: [1, 5, 7, 0x8000], v6: [2, 5, 3, 1]}
    out: {s0-15: [0, 0, 9, 0, 2, 0, 0xb, 0, 4, 0, 0xd, 0, 6, 0, 0xf, 0]}

  - name: every v_cmpx of i16 writes its mask and EXEC
    asm: |
      .set n, 0
      .irp relation, f, lt, eq, le, gt, ne, ge, t
      v_cmpx_\relation\()_i16 s[n:n+1], v4, v6
      s_add_u32 s40, s40, exec_lo
      s_mov_b64 exec, 15
      .set n, n + 2
      .endr
    in: {exec: 0xf, v4: [1, 5, 7, 0x8000], v6: [2, 5, 3, 1]}
    out: {s0-15: [0, 0, 9, 0, 2, 0, 0xb, 0, 4, 0, 0xd, 0, 6, 0, 0xf, 0], s40: 0x3c}

  - name: every v_cmp of u16
    asm: |
      v_cmp_f_u16 s[0:1], v4, v6
      v_cmp_lt_u16 s[2:3], v4, v6
      v_cmp_eq_u16 s[4:5], v4, v6
      v_cmp_le_u16 s[6:7], v4, v6
      v_cmp_gt_u16 s[8:9], v4, v6
      v_cmp_ne_u16 s[10:11], v4, v6
      v_cmp_ge_u16 s[12:13], v4, v6
      v_cmp_t_u16 s[14:15], v4, v6
    in: {exec: 0xf, v4: [1, 5, 7, 0x8000], v6: [2, 5, 3, 1]}
    out: {s0-15: [0, 0, 1, 0, 2, 0, 3, 0, 0xc, 0, 0xd, 0, 0xe, 0, 0xf, 0]}

  - name: every v_cmpx of u16 writes its mask and EXEC
    asm: |
      .set n, 0
      .irp relation, f, lt, eq, le, gt, ne, ge, t
      v_cmpx_\relation\()_u16 s[n:n+1], v4, v6
      s_add_u32 s40, s40, exec_lo
      s_mov_b64 exec, 15
      .set n, n + 2
      .endr
    in: {exec: 0xf, v4: [1, 5, 7, 0x8000], v6: [2, 5, 3, 1]}
    out: {s0-15: [0, 0, 1, 0, 2, 0, 3, 0, 0xc, 0, 0xd, 0, 0xe, 0, 0xf, 0], s40: 0x3c}

  - name: every v_cmp of i32
    asm: |
      v_cmp_f_i32 s[0:1], v4, v6
      v_cmp_lt_i32 s[2:3], v4, v6
      v_cmp_eq_i32 s[4:5], v4, v6
      v_cmp_le_i32 s[6:7], v4, v6
      v_cmp_gt_i32 s[8:9], v4, v6
      v_cmp_ne_i32 s[10:11], v4, v6
      v_cmp_ge_i32 s[12:13], v4, v6
      v_cmp_t_i32 s[14:15], v4, v6
    in: {exec: 0xf, v4: [1, 5, 7, 0x80000000], v6: [2, 5, 3, 1]}
    out: {s0-15: [0, 0, 9, 0, 2, 0, 0xb, 0, 4, 0, 0xd, 0, 6, 0, 0xf, 0]}

  - name: every v_cmpx of i32 writes its mask and EXEC
    asm: |
      .set n, 0
      .irp relation, f, lt, eq, le, gt, ne, ge, t
      v_cmpx_\relation\()_i32 s[n:n+1], v4, v6
      s_add_u32 s40, s40, exec_lo
      s_mov_b64 exec, 15
      .set n, n + 2
      .endr
    in: {exec: 0xf, v4: [1, 5, 7, 0x80000000], v6: [2, 5, 3, 1]}
    out: {s0-15: [0, 0, 9, 0, 2, 0, 0xb, 0, 4, 0, 0xd, 0, 6, 0, 0xf, 0], s40: 0x3c}

  - name: every v_cmp of u32
    asm: |
      v_cmp_f_u32 s[0:1], v4, v6
      v_cmp_lt_u32 s[2:3], v4, v6
      v_cmp_eq_u32 s[4:5], v4, v6
      v_cmp_le_u32 s[6:7], v4, v6
      v_cmp_gt_u32 s[8:9], v4, v6
      v_cmp_ne_u32 s[10:11], v4, v6
      v_cmp_ge_u32 s[12:13], v4, v6
      v_cmp_t_u32 s[14:15], v4, v6
    in: {exec: 0xf, v4: [1, 5, 7, 0x80000000], v6: [2, 5, 3, 1]}
    out: {s0-15: [0, 0, 1, 0, 2, 0, 3, 0, 0xc, 0, 0xd, 0, 0xe, 0, 0xf, 0]}

  - name: every v_cmpx of u32 writes its mask and EXEC
    asm: |
      .set n, 0
      .irp relation, f, lt, eq, le, gt, ne, ge, t
      v_cmpx_\relation\()_u32 s[n:n+1], v4, v6
      s_add_u32 s40, s40, exec_lo
      s_mov_b64 exec, 15
      .set n, n + 2
      .endr
    in: {exec: 0xf, v4: [1, 5, 7, 0x80000000], v6: [2, 5, 3, 1]}
    out: {s0-15: [0, 0, 1, 0, 2, 0, 3, 0, 0xc, 0, 0xd, 0, 0xe, 0, 0xf, 0], s40: 0x3c}

  - name: every v_cmp of i64
    asm: |
      v_cmp_f_i64 s[0:1], v[4:5], v[6:7]
      v_cmp_lt_i64 s[2:3], v[4:5], v[6:7]
      v_cmp_eq_i64 s[4:5], v[4:5], v[6:7]
      v_cmp_le_i64 s[6:7], v[4:5], v[6:7]
      v_cmp_gt_i64 s[8:9], v[4:5], v[6:7]
      v_cmp_ne_i64 s[10:11], v[4:5], v[6:7]
      v_cmp_ge_i64 s[12:13], v[4:5], v[6:7]
      v_cmp_t_i64 s[14:15], v[4:5], v[6:7]
    in: {exec: 0xf, v4-5: [1, 5, 7, 0x8000000000000000], v6-7: [2, 5, 3, 1]}
    out: {s0-15: [0, 0, 9, 0, 2, 0, 0xb, 0, 4, 0, 0xd, 0, 6, 0, 0xf, 0]}

  - name: every v_cmpx of i64 writes its mask and EXEC
    asm: |
      .set n, 0
      .irp relation, f, lt, eq, le, gt, ne, ge, t
      v_cmpx_\relation\()_i64 s[n:n+1], v[4:5], v[6:7]
      s_add_u32 s40, s40, exec_lo
      s_mov_b64 exec, 15
      .set n, n + 2
      .endr
    in: {exec: 0xf, v4-5: [1, 5, 7, 0x8000000000000000], v6-7: [2, 5, 3, 1]}
    out: {s0-15: [0, 0, 9, 0, 2, 0, 0xb, 0, 4, 0, 0xd, 0, 6, 0, 0xf, 0], s40: 0x3c}

  - name: every v_cmp of u64
    asm: |
      v_cmp_f_u64 s[0:1], v[4:5], v[6:7]
      v_cmp_lt_u64 s[2:3], v[4:5], v[6:7]
      v_cmp_eq_u64 s[4:5], v[4:5], v[6:7]
      v_cmp_le_u64 s[6:7], v[4:5], v[6:7]
      v_cmp_gt_u64 s[8:9], v[4:5], v[6:7]
      v_cmp_ne_u64 s[10:11], v[4:5], v[6:7]
      v_cmp_ge_u64 s[12:13], v[4:5], v[6:7]
      v_cmp_t_u64 s[14:15], v[4:5], v[6:7]
    in: {exec: 0xf, v4-5: [1, 5, 7, 0x8000000000000000], v6-7: [2, 5, 3, 1]}
    out: {s0-15: [0, 0, 1, 0, 2, 0, 3, 0, 0xc, 0, 0xd, 0, 0xe, 0, 0xf, 0]}

  - name: every v_cmpx of u64 writes its mask and EXEC
    asm: |
      .set n, 0
      .irp relation, f, lt, eq, le, gt, ne, ge, t
      v_cmpx_\relation\()_u64 s[n:n+1], v[4:5], v[6:7]
      s_add_u32 s40, s40, exec_lo
      s_mov_b64 exec, 15
      .set n, n + 2
      .endr
    in: {exec: 0xf, v4-5: [1, 5, 7, 0x8000000000000000], v6-7: [2, 5, 3, 1]}
    out: {s0-15: [0, 0, 1, 0, 2, 0, 3, 0, 0xc, 0, 0xd, 0, 0xe, 0, 0xf, 0], s40: 0x3c}

  - name: every v_cmp of f16
    asm: |
      v_cmp_f_f16 s[0:1], v4, v6
      v_cmp_lt_f16 s[2:3], v4, v6
      v_cmp_eq_f16 s[4:5], v4, v6
      v_cmp_le_f16 s[6:7], v4, v6
      v_cmp_gt_f16 s[8:9], v4, v6
      v_cmp_lg_f16 s[10:11], v4, v6
      v_cmp_ge_f16 s[12:13], v4, v6
      v_cmp_o_f16 s[14:15], v4, v6
      v_cmp_u_f16 s[16:17], v4, v6
      v_cmp_nge_f16 s[18:19], v4, v6
      v_cmp_nlg_f16 s[20:21], v4, v6
      v_cmp_ngt_f16 s[22:23], v4, v6
      v_cmp_nle_f16 s[24:25], v4, v6
      v_cmp_neq_f16 s[26:27], v4, v6
      v_cmp_nlt_f16 s[28:29], v4, v6
      v_cmp_tru_f16 s[30:31], v4, v6
    in: {exec: 0xf, v4: [0xc000, 0, 0x4200, 0x7e00], v6: [0x3c00, 0x8000, 0xc400, 0x3c00]}
    out:
      s0-31: [0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0, 8, 0, 9, 0, 0xa, 0, 0xb, 0, 0xc, 0,
        0xd, 0, 0xe, 0, 0xf, 0]

  - name: every v_cmpx of f16 writes its mask and EXEC
    asm: |
      .set n, 0
      .irp relation, f, lt, eq, le, gt, lg, ge, o, u, nge, nlg, ngt, nle, neq, nlt, tru
      v_cmpx_\relation\()_f16 s[n:n+1], v4, v6
      s_add_u32 s40, s40, exec_lo
      s_mov_b64 exec, 15
      .set n, n + 2
      .endr
    in: {exec: 0xf, v4: [0xc000, 0, 0x4200, 0x7e00], v6: [0x3c00, 0x8000, 0xc400, 0x3c00]}
    out:
      s0-31: [0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0, 8, 0, 9, 0, 0xa, 0, 0xb, 0, 0xc, 0,
        0xd, 0, 0xe, 0, 0xf, 0]
      s40: 0x78

  - name: v_cmp_class and v_cmpx_class of f16
    asm: |
      v_cmp_class_f16 s[0:1], v4, v8
      v_cmpx_class_f16 vcc, v4, v9
    in: {exec: 0xf, v4: [0xc000, 0, 0x4200, 0x7e00], v8: 0xa, v9: 0x140}
    out: {s0: 9, vcc: 6, exec: 6}

  - name: every v_cmp of f32
    asm: |
      v_cmp_f_f32 s[0:1], v4, v6
      v_cmp_lt_f32 s[2:3], v4, v6
      v_cmp_eq_f32 s[4:5], v4, v6
      v_cmp_le_f32 s[6:7], v4, v6
      v_cmp_gt_f32 s[8:9], v4, v6
      v_cmp_lg_f32 s[10:11], v4, v6
      v_cmp_ge_f32 s[12:13], v4, v6
      v_cmp_o_f32 s[14:15], v4, v6
      v_cmp_u_f32 s[16:17], v4, v6
      v_cmp_nge_f32 s[18:19], v4, v6
      v_cmp_nlg_f32 s[20:21], v4, v6
      v_cmp_ngt_f32 s[22:23], v4, v6
      v_cmp_nle_f32 s[24:25], v4, v6
      v_cmp_neq_f32 s[26:27], v4, v6
      v_cmp_nlt_f32 s[28:29], v4, v6
      v_cmp_tru_f32 s[30:31], v4, v6
    in:
      exec: 0xf
      v4: [0xc0000000, 0, 0x40400000, 0x7fc00000]
      v6: [0x3f800000, 0x80000000, 0xc0800000, 0x3f800000]
    out:
      s0-31: [0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0, 8, 0, 9, 0, 0xa, 0, 0xb, 0, 0xc, 0,
        0xd, 0, 0xe, 0, 0xf, 0]

  - name: every v_cmpx of f32 writes its mask and EXEC
    asm: |
      .set n, 0
      .irp relation, f, lt, eq, le, gt, lg, ge, o, u, nge, nlg, ngt, nle, neq, nlt, tru
      v_cmpx_\relation\()_f32 s[n:n+1], v4, v6
      s_add_u32 s40, s40, exec_lo
      s_mov_b64 exec, 15
      .set n, n + 2
      .endr
    in:
      exec: 0xf
      v4: [0xc0000000, 0, 0x40400000, 0x7fc00000]
      v6: [0x3f800000, 0x80000000, 0xc0800000, 0x3f800000]
    out:
      s0-31: [0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0, 8, 0, 9, 0, 0xa, 0, 0xb, 0, 0xc, 0,
        0xd, 0, 0xe, 0, 0xf, 0]
      s40: 0x78

  - name: v_cmp_class and v_cmpx_class of f32
    asm: |
      v_cmp_class_f32 s[0:1], v4, v8
      v_cmpx_class_f32 vcc, v4, v9
    in: {exec: 0xf, v4: [0xc0000000, 0, 0x40400000, 0x7fc00000], v8: 0xa, v9: 0x140}
    out: {s0: 9, vcc: 6, exec: 6}

  - name: every v_cmp of f64
    asm: |
      v_cmp_f_f64 s[0:1], v[4:5], v[6:7]
      v_cmp_lt_f64 s[2:3], v[4:5], v[6:7]
      v_cmp_eq_f64 s[4:5], v[4:5], v[6:7]
      v_cmp_le_f64 s[6:7], v[4:5], v[6:7]
      v_cmp_gt_f64 s[8:9], v[4:5], v[6:7]
      v_cmp_lg_f64 s[10:11], v[4:5], v[6:7]
      v_cmp_ge_f64 s[12:13], v[4:5], v[6:7]
      v_cmp_o_f64 s[14:15], v[4:5], v[6:7]
      v_cmp_u_f64 s[16:17], v[4:5], v[6:7]
      v_cmp_nge_f64 s[18:19], v[4:5], v[6:7]
      v_cmp_nlg_f64 s[20:21], v[4:5], v[6:7]
      v_cmp_ngt_f64 s[22:23], v[4:5], v[6:7]
      v_cmp_nle_f64 s[24:25], v[4:5], v[6:7]
      v_cmp_neq_f64 s[26:27], v[4:5], v[6:7]
      v_cmp_nlt_f64 s[28:29], v[4:5], v[6:7]
      v_cmp_tru_f64 s[30:31], v[4:5], v[6:7]
    in:
      exec: 0xf
      v4-5: [0xc000000000000000, 0, 0x4008000000000000, 0x7ff8000000000000]
      v6-7: [0x3ff0000000000000, 0x8000000000000000, 0xc010000000000000, 0x3ff0000000000000]
    out:
      s0-31: [0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0, 8, 0, 9, 0, 0xa, 0, 0xb, 0, 0xc, 0,
        0xd, 0, 0xe, 0, 0xf, 0]

  - name: every v_cmpx of f64 writes its mask and EXEC
    asm: |
      .set n, 0
      .irp relation, f, lt, eq, le, gt, lg, ge, o, u, nge, nlg, ngt, nle, neq, nlt, tru
      v_cmpx_\relation\()_f64 s[n:n+1], v[4:5], v[6:7]
      s_add_u32 s40, s40, exec_lo
      s_mov_b64 exec, 15
      .set n, n + 2
      .endr
    in:
      exec: 0xf
      v4-5: [0xc000000000000000, 0, 0x4008000000000000, 0x7ff8000000000000]
      v6-7: [0x3ff0000000000000, 0x8000000000000000, 0xc010000000000000, 0x3ff0000000000000]
    out:
      s0-31: [0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0, 8, 0, 9, 0, 0xa, 0, 0xb, 0, 0xc, 0,
        0xd, 0, 0xe, 0, 0xf, 0]
      s40: 0x78

  - name: v_cmp_class and v_cmpx_class of f64
    asm: |
      v_cmp_class_f64 s[0:1], v[4:5], v8
      v_cmpx_class_f64 vcc, v[4:5], v9
    in:
      exec: 0xf
      v4-5: [0xc000000000000000, 0, 0x4008000000000000, 0x7ff8000000000000]
      v8: 0xa
      v9: 0x140
    out: {s0: 9, vcc: 6, exec: 6}

  - name: a comparison takes abs and neg
    asm: v_cmp_gt_f32_e64 s[0:1], abs(v0), -v1
    in: {v0: -3.0, v1: 3.0}
    out: {s0-1: -1}

  - name: SDWA compares parts, into VCC or any pair
    asm: |
      v_cmp_eq_u32_sdwa s[2:3], v0, v1 src0_sel:BYTE_1 src1_sel:WORD_1
      v_cmpx_lt_i32_sdwa vcc, sext(v0), v1 src0_sel:BYTE_0 src1_sel:BYTE_0
    in: {exec: 3, v0: [0x501, 0x6ff], v1: 0x50000}
    out: {s2: 1, vcc: 2, exec: 2}
