version: 1
source: worked from the rules in the manual and in LLVM's AMDGPU back end
targets: [gfx1250]
cases:
  - name: 64-bit arithmetic
    asm: |
      v_add_nc_u64 v[0:1], v[20:21], v[22:23]
      v_sub_nc_u64 v[2:3], v[20:21], v[22:23]
      v_mul_u64 v[4:5], v[20:21], v[22:23]
      v_min_i64 v[6:7], v[20:21], v[22:23]
      v_min_u64 v[8:9], v[20:21], v[22:23]
      v_max_i64 v[10:11], v[20:21], v[22:23]
      v_max_u64 v[12:13], v[20:21], v[22:23]
      v_lshl_add_u64 v[14:15], v[20:21], 2, v[22:23]
    in: {v20-21: 0x100000001, v22-23: -3}
    out: {v0-1: 0xfffffffe, v2-3: 0x100000004, v4-5: -0x300000003, v6-7: -3, v8-9: 0x100000001,
          v10-11: 0x100000001, v12-13: -3, v14-15: 0x400000001}
  - name: products with no carry
    asm: |
      v_mad_nc_u64_u32 v[0:1], v8, v9, v[10:11]
      v_mad_nc_i64_i32 v[2:3], v8, v9, v[10:11]
      v_mad_u32 v4, v8, v9, v10
    in: {v8: -2, v9: 3, v10-11: 1}
    out: {v0-1: 0x2fffffffb, v2-3: -5, v4: -5}
  - name: the sum saturates before a minimum or maximum
    asm: |
      v_add_min_i32 v0, v8, v9, 5
      v_add_max_i32 v1, v8, v9, 5
      v_add_min_u32 v2, v8, v9, 5
      v_add_max_u32 v3, v8, v9, 5
    in: {exec: 7, v8: [1, 0x7fffffff, -1], v9: [2, 1, -2]}
    out: {v0: [3, 5, -3], v1: [5, 0x7fffffff, 5], v2: [3, 5, 5], v3: [5, 0x80000000, -1]}
  - name: the same in halves
    asm: |
      v_pk_add_min_i16 v0, v8, v9, v10
      v_pk_add_max_i16 v1, v8, v9, v10
      v_pk_add_min_u16 v2, v8, v9, v10
      v_pk_add_max_u16 v3, v8, v9, v10
    in: {v8-10: [0xffff7fff, 0xfffe0001, 0x00050005]}
    out: {v0-3: [0xfffd0005, 0x00057fff, 0x00050005, 0xffff8000]}
  - name: the least and greatest of three halves
    asm: |
      v_pk_min3_i16 v0, v8, v9, v10
      v_pk_max3_i16 v1, v8, v9, v10
      v_pk_min3_u16 v2, v8, v9, v10
      v_pk_max3_u16 v3, v8, v9, v10
      v_pk_min3_num_f16 v4, v8, v9, v10
      v_pk_max3_num_f16 v5, v8, v9, v10
      v_pk_minimum3_f16 v6, v8, v9, v10
      v_pk_maximum3_f16 v7, v8, v9, v10
    in: {v8-10: [0x7e00c000, 0x40003c00, 0x3c00bc00]}
    out: {v0-7: [0x3c00bc00, 0x7e003c00, 0x3c003c00, 0x7e00c000, 0x3c00c000, 0x40003c00, 0x7e00c000,
                 0x7e003c00]}
  - name: saturating packs
    asm: |
      v_sat_pk4_i4_i8 v0.l, v8
      v_sat_pk4_u4_u8 v0.h, v8
      v_ashr_pk_i8_i32 v1, v9, v10, 2
      v_ashr_pk_u8_i32 v2, v9, v10, 2
    in: {v8-10: [0x0380fe09, 800, -8]}
    out: {v0-2: [0x3ff938e7, 0xfe7f, 0xc8]}
  - name: truth tables and the random step
    asm: |
      v_bitop3_b32 v0, v8, v9, v10 bitop3:0x6a
      v_bitop3_b16 v1.h, v8.l, v9.l, v10.l bitop3:0xe8
      v_prng_b32 v2, v11
    in: {v8-11: [0xf0, 0xcc, 0xaa, 0x80000001]}
    out: {v0-2: [0x6a, 0xe80000, 199]}
  - name: shuffles within groups of lanes
    asm: |
      v_permlane_bcast_b32 v0, v8, 3, 8
      v_permlane_xor_b32 v1, v8, 5, 8
      v_permlane_idx_gen_b32 v2, v9, 16
      v_permlanex16_var_b32 v3, v8, v9
    in: {v8: lane + 100, v9: lane ^ 0x35}
    out: {v0: lane & 24 + 103, v1: lane ^ 5 + 100, v2: lane ^ 5 * 4, v3: lane ^ 21 + 100}
  - name: a shift past the group's end keeps the lane's own value, and reads inactive lanes
    asm: |
      v_permlane_up_b32 v0, v8, 1, 4
      v_permlane_down_b32 v1, v8, 2, 4
    in: {exec: 63, v8: lane}
    out: {v0: [0, 0, 1, 2, 4, 4], v1: [2, 3, 2, 3, 6, 7]}
  - name: a group that is no power of two is unsupported
    asm: v_permlane_bcast_b32 v0, v8, 0, 6
    fault: unsupported
  - name: v_permlane16_swap_b32
    asm: v_permlane16_swap_b32 v0, v1
    in: {v0: lane, v1: lane + 32}
    out: {v0: lane / 16 * 16 + lane, v1: lane / 16 + 1 * 16 + lane}
  - name: bf16 arithmetic rounds ties to even
    asm: |
      v_pk_mul_bf16 v0, v8, v9
      v_pk_add_bf16 v1, v8, v9
      v_pk_min_num_bf16 v2, v8, v10
      v_pk_max_num_bf16 v3, v8, v10
    in: {v8-10: [0x00013fc0, 0x00013f81, 0x7fc0c000]}
    out: {v0-3: [0x00003fc2, 0x00024020, 0x0001c000, 0x00013fc0]}
  - name: a bf16 sum of a product rounds once
    asm: v_pk_fma_bf16 v0, v8, v9, v10
    in: {v8-10: [0x3fc03fc0, 0x3f813f81, 0x00008080]}
    out: {v0: 0x3fc23fc1}
  - name: mixed products of bf16
    asm: |
      v_fma_mix_f32_bf16 v0, v8, v8, v9 op_sel:[1,0,0] op_sel_hi:[1,1,0]
      v_fma_mixlo_bf16 v1, v8, v9, v9 op_sel_hi:[1,0,0]
      v_fma_mixhi_bf16 v1, v9, v9, v9
    in: {v8: 0x40404000, v9: 0.5}
    out: {v0: 6.5, v1: 0x3f403fc0}
  - name: conversions of bf16 and to pairs
    asm: |
      v_cvt_f32_bf16 v0, v8.h
      v_cvt_pk_bf16_f32 v1, v9, v10
      v_cvt_pk_f16_f32 v2, v9, v10
    in: {v8-10: [0x40404000, 0x3f818000, -2.0]}
    out: {v0-2: [3.0, 0xc0003f82, 0xc0003c0c]}
  - name: a table of 4-bit entries starts in the second source
    asm: v_perm_pk16_b4_u4 v[0:1], v9, v8, v[12:13]
    in: {v8: 0x5bde7c60, v9: 0x932f18a4, v12: 0x9a450dc6, v13: 0xe32fb187}
    out: {v0: 0xa8ed02fb, v1: 0x37c91645}
  - name: a table of 6-bit entries starts in the second source
    asm: v_perm_pk16_b6_u4 v[0:2], v10, v[8:9], v[12:13]
    in: {v8: 0xc8621d67, v9: 0x111650f7, v10: 0xa49192bb, v12: 0xe7cba403, v13: 0x265f891d}
    out: {v0: 0xaec489d8, v1: 0x4d462544, v2: 0x84f7e958}
  - name: a table of 8-bit entries starts in the second source
    asm: v_perm_pk16_b8_u4 v[0:3], v[10:11], v[8:9], v[12:13]
    in: {v8: 0x2709eb5e, v9: 0x7c857a81, v10: 0xcd0faefd, v11: 0x798a9847, v12: 0xd5830cf6, v13:
         0xbae42917}
    out: {v0: 0x5e477985, v1: 0x987afd27, v2: 0x9aeeb7c, v3: 0xcd0f8a81}
  - name: CLAMP rectifies signed minima and maxima
    asm: |
      v_add_min_i32 v0, v8, 1, 5 clamp
      v_add_max_u32 v1, v8, 1, 5 clamp
      v_pk_add_max_i16 v2, v9, v9, v9 clamp
      v_pk_min3_i16 v3, v9, v9, v9 clamp
      v_pk_min3_u16 v4, v9, v9, v9 clamp
    in: {v0: 9, v8: -3, v9: 0xfffe0003}
    out: {v0-4: [0, -2, 6, 3, 0xfffe0003]}
  - name: v_lshl_add_u64 takes a count above 4 for 0
    asm: v_lshl_add_u64 v[0:1], 1, v8, 0
    in: {exec: 15, v8: [4, 5, 7, 9]}
    out: {v0: [16, 1, 1, 2]}
  - name: shuffles that pass the size of their group
    asm: |
      v_permlane_bcast_b32 v0, v8, 5, 4
      v_permlane_xor_b32 v1, v8, 5, 4
      v_permlane_xor_b32 v2, v8, 33, 32
      v_permlane_up_b32 v3, v8, 4, 4
      v_permlane_down_b32 v4, v8, -1, 4
    in: {exec: 63, v8: lane}
    out: {v0: [1, 1, 1, 1, 5, 5], v1: [0, 1, 2, 3, 1, 0], v2: [0, 1, 2, 3, 4, 5],
          v3: [0, 1, 2, 3, 4, 5], v4: [0, 1, 2, 3, 4, 5]}
  - name: v_permlane16_swap_b32 reads inactive lanes
    asm: v_permlane16_swap_b32 v0, v1
    in: {exec: 3, v0: lane, v1: 99}
    out: {v1: [16, 17]}
  - name: a mixed bf16 result rounds once, to nearest even
    source: rocm-systems pull request 10913
    asm: v_fma_mixlo_bf16 v0, v8, 1.0, v9
    in: {mode: 0x3f0, exec: 31, v8: [0x3f80c000, 0xbf80c000, 0x3f808000, 1.0, 1.0],
         v9: [0, 0, 1e-30, 1e-30, -1.0]}
    out: {v0: [0x3f81, 0xbf81, 0x3f81, 0x3f80, 0]}
  - name: a mixed bf16 result rounds once, up
    source: rocm-systems pull request 10913
    asm: v_fma_mixlo_bf16 v0, v8, 1.0, v9
    in: {mode: 0x3f4, exec: 31, v8: [0x3f80c000, 0xbf80c000, 0x3f808000, 1.0, 1.0],
         v9: [0, 0, 1e-30, 1e-30, -1.0]}
    out: {v0: [0x3f81, 0xbf80, 0x3f81, 0x3f81, 0]}
  - name: a mixed bf16 result rounds once, down
    source: rocm-systems pull request 10913
    asm: v_fma_mixlo_bf16 v0, v8, 1.0, v9
    in: {mode: 0x3f8, exec: 31, v8: [0x3f80c000, 0xbf80c000, 0x3f808000, 1.0, 1.0],
         v9: [0, 0, 1e-30, 1e-30, -1.0]}
    out: {v0: [0x3f80, 0xbf81, 0x3f80, 0x3f80, 0x8000]}
  - name: a mixed bf16 result rounds once, toward zero
    source: rocm-systems pull request 10913
    asm: v_fma_mixlo_bf16 v0, v8, 1.0, v9
    in: {mode: 0x3fc, exec: 31, v8: [0x3f80c000, 0xbf80c000, 0x3f808000, 1.0, 1.0],
         v9: [0, 0, 1e-30, 1e-30, -1.0]}
    out: {v0: [0x3f80, 0xbf80, 0x3f80, 0x3f80, 0]}
