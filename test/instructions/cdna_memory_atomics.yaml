version: 1
source: worked from the rule in the CDNA4 ISA manual
targets: [gfx90a, gfx942, gfx950]
respell:
  gfx942: {' glc': ' sc0'}
  gfx950: {' glc': ' sc0'}
cases:
  - name: flat 32-bit atomics
    asm: |
      flat_atomic_add v4, v[0:1], v4 glc
      flat_atomic_sub v5, v[0:1], v5 offset:4 glc
      flat_atomic_inc v6, v[0:1], v6 offset:8 glc
      flat_atomic_dec v7, v[0:1], v7 offset:12 glc
      flat_atomic_smin v8, v[0:1], v8 offset:16 glc
      flat_atomic_umin v9, v[0:1], v9 offset:20 glc
      flat_atomic_smax v10, v[0:1], v10 offset:24 glc
      flat_atomic_umax v11, v[0:1], v11 offset:28 glc
      flat_atomic_and v12, v[0:1], v12 offset:32 glc
      flat_atomic_or v13, v[0:1], v13 offset:36 glc
      flat_atomic_xor v14, v[0:1], v14 offset:40 glc
      flat_atomic_swap v15, v[0:1], v15 offset:44 glc
      flat_atomic_cmpswap v16, v[0:1], v[16:17] offset:48 glc
    in: {exec: 1, v0-1: 0x200000000, global@0: [-1, 2, 3, 0, 1, -1, -1, 1, 12, 12, 12, 12, 5],
         v4: 3, v5: 3, v6: 3, v7: 3, v8: -1, v9: 1, v10: 1, v11: -1, v12: 10, v13: 10, v14: 10,
         v15: 10, v16: 7, v17: 5}
    out: {global@0: [2, -1, 0, 3, -1, 1, 1, -1, 8, 14, 6, 10, 7], v4: [-1], v5: [2], v6: [3],
          v7: [0], v8: [1], v9: [-1], v10: [-1], v11: [1], v12: [12], v13: [12], v14: [12],
          v15: [12], v16: [5]}
  - name: flat 64-bit atomics
    asm: |
      flat_atomic_add_x2 v[4:5], v[0:1], v[4:5] glc
      flat_atomic_sub_x2 v[6:7], v[0:1], v[6:7] offset:8 glc
      flat_atomic_inc_x2 v[8:9], v[0:1], v[8:9] offset:16 glc
      flat_atomic_dec_x2 v[10:11], v[0:1], v[10:11] offset:24 glc
      flat_atomic_smin_x2 v[12:13], v[0:1], v[12:13] offset:32 glc
      flat_atomic_umin_x2 v[14:15], v[0:1], v[14:15] offset:40 glc
      flat_atomic_smax_x2 v[16:17], v[0:1], v[16:17] offset:48 glc
      flat_atomic_umax_x2 v[18:19], v[0:1], v[18:19] offset:56 glc
      flat_atomic_and_x2 v[20:21], v[0:1], v[20:21] offset:64 glc
      flat_atomic_or_x2 v[22:23], v[0:1], v[22:23] offset:72 glc
      flat_atomic_xor_x2 v[24:25], v[0:1], v[24:25] offset:80 glc
      flat_atomic_swap_x2 v[26:27], v[0:1], v[26:27] offset:88 glc
      flat_atomic_cmpswap_x2 v[28:29], v[0:1], v[28:31] offset:96 glc
    in: {exec: 1, v0-1: 0x200000000, global@0.u64: [0xffffffff, 2, 3, 0, 1, -1, -1, 1, 12, 12, 12,
         12, 5], v4-5: 1, v6-7: 3, v8-9: 3, v10-11: 3, v12-13: -1, v14-15: 1, v16-17: 1, v18-19: -1,
         v20-21: 10, v22-23: 10, v24-25: 10, v26-27: 10, v28-29: 7, v30-31: 5}
    out: {global@0.u64: [0x100000000, -1, 0, 3, -1, 1, 1, -1, 8, 14, 6, 10, 7], v4-5: [0xffffffff],
          v6-7: [2], v8-9: [3], v10-11: [0], v12-13: [1], v14-15: [-1], v16-17: [-1], v18-19: [1],
          v20-21: [12], v22-23: [12], v24-25: [12], v26-27: [12], v28-29: [5]}
  - name: flat f64 atomics
    asm: |
      flat_atomic_add_f64 v[4:5], v[0:1], v[4:5] glc
      flat_atomic_min_f64 v[6:7], v[0:1], v[6:7] offset:8 glc
      flat_atomic_max_f64 v[8:9], v[0:1], v[8:9] offset:16 glc
      flat_atomic_max_f64 v[10:11], v[0:1], v[10:11] offset:24 glc
      flat_atomic_add_f64 v[12:13], v[0:1], v[12:13] offset:32 glc
    in: {exec: 1, v0-1: 0x200000000, global@0.u64: [1.5, 2.0, nan, -0.0, 1], v4-5: 2.0, v6-7: -1.5,
         v8-9: -1.5, v10-11: 0.0, v12-13: 2}
    out: {global@0.u64: [3.5, -1.5, -1.5, 0.0, 3], v4-5: [1.5], v6-7: [2.0], v8-9: [nan],
          v10-11: [-0.0], v12-13: [1]}
  - name: flat f32 and f16 atomics
    targets: [gfx942, gfx950]
    asm: |
      flat_atomic_add_f32 v4, v[0:1], v4 glc
      flat_atomic_pk_add_f16 v5, v[0:1], v5 offset:4 glc
    in: {exec: 1, v0-1: 0x200000000, global@0: [1.5, 0x3c000001], v4: 2.0, v5: 0x40000002}
    out: {global@0: [3.5, 0x42000003], v4: [1.5], v5: [0x3c000001]}
  - name: flat bf16 atomics round a tie to even
    targets: [gfx942, gfx950]
    asm: flat_atomic_pk_add_bf16 v4, v[0:1], v4 glc
    in: {exec: 1, v0-1: 0x200000000, global@0: [0x3f803f81], v4: 0x40003b80}
    out: {global@0: [0x40403f82], v4: [0x3f803f81]}
  - name: global 32-bit atomics
    asm: |
      global_atomic_add v4, v0, v4, s[0:1] glc
      global_atomic_sub v5, v0, v5, s[0:1] offset:4 glc
      global_atomic_inc v6, v0, v6, s[0:1] offset:8 glc
      global_atomic_dec v7, v0, v7, s[0:1] offset:12 glc
      global_atomic_smin v8, v0, v8, s[0:1] offset:16 glc
      global_atomic_umin v9, v0, v9, s[0:1] offset:20 glc
      global_atomic_smax v10, v0, v10, s[0:1] offset:24 glc
      global_atomic_umax v11, v0, v11, s[0:1] offset:28 glc
      global_atomic_and v12, v0, v12, s[0:1] offset:32 glc
      global_atomic_or v13, v0, v13, s[0:1] offset:36 glc
      global_atomic_xor v14, v0, v14, s[0:1] offset:40 glc
      global_atomic_swap v15, v0, v15, s[0:1] offset:44 glc
      global_atomic_cmpswap v16, v0, v[16:17], s[0:1] offset:48 glc
    in: {exec: 1, s0-1: 0x200000000, global@0: [-1, 2, 3, 0, 1, -1, -1, 1, 12, 12, 12, 12, 5],
         v4: 3, v5: 3, v6: 3, v7: 3, v8: -1, v9: 1, v10: 1, v11: -1, v12: 10, v13: 10, v14: 10,
         v15: 10, v16: 7, v17: 5}
    out: {global@0: [2, -1, 0, 3, -1, 1, 1, -1, 8, 14, 6, 10, 7], v4: [-1], v5: [2], v6: [3],
          v7: [0], v8: [1], v9: [-1], v10: [-1], v11: [1], v12: [12], v13: [12], v14: [12],
          v15: [12], v16: [5]}
  - name: global 64-bit atomics
    asm: |
      global_atomic_add_x2 v[4:5], v0, v[4:5], s[0:1] glc
      global_atomic_sub_x2 v[6:7], v0, v[6:7], s[0:1] offset:8 glc
      global_atomic_inc_x2 v[8:9], v0, v[8:9], s[0:1] offset:16 glc
      global_atomic_dec_x2 v[10:11], v0, v[10:11], s[0:1] offset:24 glc
      global_atomic_smin_x2 v[12:13], v0, v[12:13], s[0:1] offset:32 glc
      global_atomic_umin_x2 v[14:15], v0, v[14:15], s[0:1] offset:40 glc
      global_atomic_smax_x2 v[16:17], v0, v[16:17], s[0:1] offset:48 glc
      global_atomic_umax_x2 v[18:19], v0, v[18:19], s[0:1] offset:56 glc
      global_atomic_and_x2 v[20:21], v0, v[20:21], s[0:1] offset:64 glc
      global_atomic_or_x2 v[22:23], v0, v[22:23], s[0:1] offset:72 glc
      global_atomic_xor_x2 v[24:25], v0, v[24:25], s[0:1] offset:80 glc
      global_atomic_swap_x2 v[26:27], v0, v[26:27], s[0:1] offset:88 glc
      global_atomic_cmpswap_x2 v[28:29], v0, v[28:31], s[0:1] offset:96 glc
    in: {exec: 1, s0-1: 0x200000000, global@0.u64: [0xffffffff, 2, 3, 0, 1, -1, -1, 1, 12, 12, 12,
         12, 5], v4-5: 1, v6-7: 3, v8-9: 3, v10-11: 3, v12-13: -1, v14-15: 1, v16-17: 1, v18-19: -1,
         v20-21: 10, v22-23: 10, v24-25: 10, v26-27: 10, v28-29: 7, v30-31: 5}
    out: {global@0.u64: [0x100000000, -1, 0, 3, -1, 1, 1, -1, 8, 14, 6, 10, 7], v4-5: [0xffffffff],
          v6-7: [2], v8-9: [3], v10-11: [0], v12-13: [1], v14-15: [-1], v16-17: [-1], v18-19: [1],
          v20-21: [12], v22-23: [12], v24-25: [12], v26-27: [12], v28-29: [5]}
  - name: global f64 atomics
    asm: |
      global_atomic_add_f64 v[4:5], v0, v[4:5], s[0:1] glc
      global_atomic_min_f64 v[6:7], v0, v[6:7], s[0:1] offset:8 glc
      global_atomic_max_f64 v[8:9], v0, v[8:9], s[0:1] offset:16 glc
      global_atomic_max_f64 v[10:11], v0, v[10:11], s[0:1] offset:24 glc
      global_atomic_add_f64 v[12:13], v0, v[12:13], s[0:1] offset:32 glc
    in: {exec: 1, s0-1: 0x200000000, global@0.u64: [1.5, 2.0, nan, -0.0, 1], v4-5: 2.0, v6-7: -1.5,
         v8-9: -1.5, v10-11: 0.0, v12-13: 2}
    out: {global@0.u64: [3.5, -1.5, -1.5, 0.0, 3], v4-5: [1.5], v6-7: [2.0], v8-9: [nan],
          v10-11: [-0.0], v12-13: [1]}
  - name: global f32 and f16 atomics
    asm: |
      global_atomic_add_f32 v4, v0, v4, s[0:1] glc
      global_atomic_pk_add_f16 v5, v0, v5, s[0:1] offset:4 glc
    in: {exec: 1, s0-1: 0x200000000, global@0: [1.5, 0x3c000001], v4: 2.0, v5: 0x40000002}
    out: {global@0: [3.5, 0x42000003], v4: [1.5], v5: [0x3c000001]}
  - name: global bf16 atomics round a tie to even
    targets: [gfx942, gfx950]
    asm: global_atomic_pk_add_bf16 v4, v0, v4, s[0:1] glc
    in: {exec: 1, s0-1: 0x200000000, global@0: [0x3f803f81], v4: 0x40003b80}
    out: {global@0: [0x40403f82], v4: [0x3f803f81]}
  - name: buffer 32-bit atomics
    asm: |
      buffer_atomic_add v4, off, s[0:3], 0 glc
      buffer_atomic_sub v5, off, s[0:3], 0 offset:4 glc
      buffer_atomic_inc v6, off, s[0:3], 0 offset:8 glc
      buffer_atomic_dec v7, off, s[0:3], 0 offset:12 glc
      buffer_atomic_smin v8, off, s[0:3], 0 offset:16 glc
      buffer_atomic_umin v9, off, s[0:3], 0 offset:20 glc
      buffer_atomic_smax v10, off, s[0:3], 0 offset:24 glc
      buffer_atomic_umax v11, off, s[0:3], 0 offset:28 glc
      buffer_atomic_and v12, off, s[0:3], 0 offset:32 glc
      buffer_atomic_or v13, off, s[0:3], 0 offset:36 glc
      buffer_atomic_xor v14, off, s[0:3], 0 offset:40 glc
      buffer_atomic_swap v15, off, s[0:3], 0 offset:44 glc
      buffer_atomic_cmpswap v[16:17], off, s[0:3], 0 offset:48 glc
    in: {exec: 1, s0-3: [0, 2, 0x1000, 0x20000], global@0: [-1, 2, 3, 0, 1, -1, -1, 1, 12, 12, 12,
         12, 5], v4: 3, v5: 3, v6: 3, v7: 3, v8: -1, v9: 1, v10: 1, v11: -1, v12: 10, v13: 10,
         v14: 10, v15: 10, v16: 7, v17: 5}
    out: {global@0: [2, -1, 0, 3, -1, 1, 1, -1, 8, 14, 6, 10, 7], v4: [-1], v5: [2], v6: [3],
          v7: [0], v8: [1], v9: [-1], v10: [-1], v11: [1], v12: [12], v13: [12], v14: [12],
          v15: [12], v16: [5]}
  - name: buffer 64-bit atomics
    asm: |
      buffer_atomic_add_x2 v[4:5], off, s[0:3], 0 glc
      buffer_atomic_sub_x2 v[6:7], off, s[0:3], 0 offset:8 glc
      buffer_atomic_inc_x2 v[8:9], off, s[0:3], 0 offset:16 glc
      buffer_atomic_dec_x2 v[10:11], off, s[0:3], 0 offset:24 glc
      buffer_atomic_smin_x2 v[12:13], off, s[0:3], 0 offset:32 glc
      buffer_atomic_umin_x2 v[14:15], off, s[0:3], 0 offset:40 glc
      buffer_atomic_smax_x2 v[16:17], off, s[0:3], 0 offset:48 glc
      buffer_atomic_umax_x2 v[18:19], off, s[0:3], 0 offset:56 glc
      buffer_atomic_and_x2 v[20:21], off, s[0:3], 0 offset:64 glc
      buffer_atomic_or_x2 v[22:23], off, s[0:3], 0 offset:72 glc
      buffer_atomic_xor_x2 v[24:25], off, s[0:3], 0 offset:80 glc
      buffer_atomic_swap_x2 v[26:27], off, s[0:3], 0 offset:88 glc
      buffer_atomic_cmpswap_x2 v[28:31], off, s[0:3], 0 offset:96 glc
    in: {exec: 1, s0-3: [0, 2, 0x1000, 0x20000], global@0.u64: [0xffffffff, 2, 3, 0, 1, -1, -1, 1,
         12, 12, 12, 12, 5], v4-5: 1, v6-7: 3, v8-9: 3, v10-11: 3, v12-13: -1, v14-15: 1, v16-17: 1,
         v18-19: -1, v20-21: 10, v22-23: 10, v24-25: 10, v26-27: 10, v28-29: 7, v30-31: 5}
    out: {global@0.u64: [0x100000000, -1, 0, 3, -1, 1, 1, -1, 8, 14, 6, 10, 7], v4-5: [0xffffffff],
          v6-7: [2], v8-9: [3], v10-11: [0], v12-13: [1], v14-15: [-1], v16-17: [-1], v18-19: [1],
          v20-21: [12], v22-23: [12], v24-25: [12], v26-27: [12], v28-29: [5]}
  - name: buffer f64 atomics
    asm: |
      buffer_atomic_add_f64 v[4:5], off, s[0:3], 0 glc
      buffer_atomic_min_f64 v[6:7], off, s[0:3], 0 offset:8 glc
      buffer_atomic_max_f64 v[8:9], off, s[0:3], 0 offset:16 glc
      buffer_atomic_max_f64 v[10:11], off, s[0:3], 0 offset:24 glc
      buffer_atomic_add_f64 v[12:13], off, s[0:3], 0 offset:32 glc
    in: {exec: 1, s0-3: [0, 2, 0x1000, 0x20000], global@0.u64: [1.5, 2.0, nan, -0.0, 1], v4-5: 2.0,
         v6-7: -1.5, v8-9: -1.5, v10-11: 0.0, v12-13: 2}
    out: {global@0.u64: [3.5, -1.5, -1.5, 0.0, 3], v4-5: [1.5], v6-7: [2.0], v8-9: [nan],
          v10-11: [-0.0], v12-13: [1]}
  - name: buffer f32 and f16 atomics
    asm: |
      buffer_atomic_add_f32 v4, off, s[0:3], 0 glc
      buffer_atomic_pk_add_f16 v5, off, s[0:3], 0 offset:4 glc
    in: {exec: 1, s0-3: [0, 2, 0x1000, 0x20000], global@0: [1.5, 0x3c000001], v4: 2.0,
         v5: 0x40000002}
    out: {global@0: [3.5, 0x42000003], v4: [1.5], v5: [0x3c000001]}
  - name: buffer bf16 atomics round a tie to even
    targets: [gfx950]
    asm: buffer_atomic_pk_add_bf16 v4, off, s[0:3], 0 glc
    in: {exec: 1, s0-3: [0, 2, 0x1000, 0x20000], global@0: [0x3f803f81], v4: 0x40003b80}
    out: {global@0: [0x40403f82], v4: [0x3f803f81]}
  - name: only gfx90a flushes the denormals of an f32 sum
    source: LLVM's FeatureMemoryAtomicFAddF32DenormalSupport
    asm: global_atomic_add_f32 v0, v1, s[0:1]
    in: {exec: 1, s0-1: 0x200000000, v1: 2, global@0: 1}
    out: {global@0: 3, gfx90a: {global@0: 0}}
  - name: an atomic with no flag to return writes no register
    asm: global_atomic_add v1, v2, s[0:1]
    in: {s0-1: 0x200000000, v0: 9, v2: lane, global@0: 4}
    out: {global@0: 0x7e4}
  - name: a wider scope does not make an atomic return
    targets: [gfx942, gfx950]
    asm: buffer_atomic_add v1, off, s[0:3], 0 sc1 nt
    in: {s0-3: [0, 2, 0x1000, 0x20000], v1: 2, global@0: 4}
    out: {global@0: 132}
  - name: ds 32-bit atomics that return
    asm: |
      ds_add_rtn_u32 v4, v0, v4
      ds_sub_rtn_u32 v5, v0, v5 offset:4
      ds_inc_rtn_u32 v6, v0, v6 offset:8
      ds_dec_rtn_u32 v7, v0, v7 offset:12
      ds_min_rtn_i32 v8, v0, v8 offset:16
      ds_min_rtn_u32 v9, v0, v9 offset:20
      ds_max_rtn_i32 v10, v0, v10 offset:24
      ds_max_rtn_u32 v11, v0, v11 offset:28
      ds_and_rtn_b32 v12, v0, v12 offset:32
      ds_or_rtn_b32 v13, v0, v13 offset:36
      ds_xor_rtn_b32 v14, v0, v14 offset:40
      ds_wrxchg_rtn_b32 v15, v0, v15 offset:44
      ds_cmpst_rtn_b32 v16, v0, v16, v17 offset:48
      ds_rsub_rtn_u32 v18, v0, v18 offset:52
      ds_mskor_rtn_b32 v20, v0, v20, v21 offset:56
      ds_cmpst_rtn_f32 v22, v0, v22, v23 offset:60
      ds_min_rtn_f32 v24, v0, v24 offset:64
      ds_max_rtn_f32 v25, v0, v25 offset:68
      ds_add_rtn_f32 v26, v0, v26 offset:72
      ds_wrap_rtn_b32 v28, v0, v28, v29 offset:76
    in: {exec: 1, lds@0: [-1, 2, 3, 0, 1, -1, -1, 1, 12, 12, 12, 12, 5, 2, 15, -0.0, 2.0, nan, 1.5,
         2], v4: 3, v5: 3, v6: 3, v7: 3, v8: -1, v9: 1, v10: 1, v11: -1, v12: 10, v13: 10, v14: 10,
         v15: 10, v16: 5, v17: 7, v18: 7, v20: 6, v21: 16, v22: 0.0, v23: 7.0, v24: -1.5, v25: -1.5,
         v26: 2.0, v28: 3, v29: 10}
    out: {lds@0: [2, -1, 0, 3, -1, 1, 1, -1, 8, 14, 6, 10, 7, 5, 25, 7.0, -1.5, -1.5, 3.5, 12],
          v4: [-1], v5: [2], v6: [3], v7: [0], v8: [1], v9: [-1], v10: [-1], v11: [1], v12: [12],
          v13: [12], v14: [12], v15: [12], v16: [5], v18: [2], v20: [15], v22: [-0.0], v24: [2.0],
          v25: [nan], v26: [1.5], v28: [2]}
  - name: ds 64-bit atomics that return
    asm: |
      ds_add_rtn_u64 v[4:5], v0, v[4:5]
      ds_sub_rtn_u64 v[6:7], v0, v[6:7] offset:8
      ds_inc_rtn_u64 v[8:9], v0, v[8:9] offset:16
      ds_dec_rtn_u64 v[10:11], v0, v[10:11] offset:24
      ds_min_rtn_i64 v[12:13], v0, v[12:13] offset:32
      ds_min_rtn_u64 v[14:15], v0, v[14:15] offset:40
      ds_max_rtn_i64 v[16:17], v0, v[16:17] offset:48
      ds_max_rtn_u64 v[18:19], v0, v[18:19] offset:56
      ds_and_rtn_b64 v[20:21], v0, v[20:21] offset:64
      ds_or_rtn_b64 v[22:23], v0, v[22:23] offset:72
      ds_xor_rtn_b64 v[24:25], v0, v[24:25] offset:80
      ds_wrxchg_rtn_b64 v[26:27], v0, v[26:27] offset:88
      ds_cmpst_rtn_b64 v[28:29], v0, v[28:29], v[30:31] offset:96
      ds_rsub_rtn_u64 v[32:33], v0, v[32:33] offset:104
      ds_mskor_rtn_b64 v[36:37], v0, v[36:37], v[38:39] offset:112
      ds_cmpst_rtn_f64 v[40:41], v0, v[40:41], v[42:43] offset:120
      ds_min_rtn_f64 v[44:45], v0, v[44:45] offset:128
      ds_max_rtn_f64 v[46:47], v0, v[46:47] offset:136
      ds_add_rtn_f64 v[48:49], v0, v[48:49] offset:144
    in: {exec: 1, lds@0.u64: [0xffffffff, 2, 3, 0, 1, -1, -1, 1, 12, 12, 12, 12, 5, 2, 15, -0.0,
         2.0, nan, 1.5], v4-5: 1, v6-7: 3, v8-9: 3, v10-11: 3, v12-13: -1, v14-15: 1, v16-17: 1,
         v18-19: -1, v20-21: 10, v22-23: 10, v24-25: 10, v26-27: 10, v28-29: 5, v30-31: 7,
         v32-33: 7, v36-37: 6, v38-39: 16, v40-41: 0.0, v42-43: 7.0, v44-45: -1.5, v46-47: -1.5,
         v48-49: 2.0}
    out: {lds@0.u64: [0x100000000, -1, 0, 3, -1, 1, 1, -1, 8, 14, 6, 10, 7, 5, 25, 7.0, -1.5, -1.5,
          3.5], v4-5: [0xffffffff], v6-7: [2], v8-9: [3], v10-11: [0], v12-13: [1], v14-15: [-1],
          v16-17: [-1], v18-19: [1], v20-21: [12], v22-23: [12], v24-25: [12], v26-27: [12],
          v28-29: [5], v32-33: [2], v36-37: [15], v40-41: [-0.0], v44-45: [2.0], v46-47: [nan],
          v48-49: [1.5]}
  - name: ds packed atomics that return
    targets: [gfx942, gfx950]
    asm: |
      ds_pk_add_rtn_f16 v4, v0, v4
      ds_pk_add_rtn_bf16 v5, v0, v5 offset:4
    in: {exec: 1, lds@0: [0x3c000001, 0x3f803f81], v4: 0x40000002, v5: 0x40003b80}
    out: {lds@0: [0x42000003, 0x40403f82], v4: [0x3c000001], v5: [0x3f803f81]}
  - name: ds 32-bit atomics that return nothing
    asm: |
      ds_add_u32 v0, v4
      ds_sub_u32 v0, v5 offset:4
      ds_inc_u32 v0, v6 offset:8
      ds_dec_u32 v0, v7 offset:12
      ds_min_i32 v0, v8 offset:16
      ds_min_u32 v0, v9 offset:20
      ds_max_i32 v0, v10 offset:24
      ds_max_u32 v0, v11 offset:28
      ds_and_b32 v0, v12 offset:32
      ds_or_b32 v0, v13 offset:36
      ds_xor_b32 v0, v14 offset:40
      ds_cmpst_b32 v0, v16, v17 offset:44
      ds_rsub_u32 v0, v18 offset:48
      ds_mskor_b32 v0, v20, v21 offset:52
      ds_cmpst_f32 v0, v22, v23 offset:56
      ds_min_f32 v0, v24 offset:60
      ds_max_f32 v0, v25 offset:64
      ds_add_f32 v0, v26 offset:68
    in: {exec: 1, lds@0: [-1, 2, 3, 0, 1, -1, -1, 1, 12, 12, 12, 5, 2, 15, -0.0, 2.0, nan, 1.5],
         v4: 3, v5: 3, v6: 3, v7: 3, v8: -1, v9: 1, v10: 1, v11: -1, v12: 10, v13: 10, v14: 10,
         v16: 5, v17: 7, v18: 7, v20: 6, v21: 16, v22: 0.0, v23: 7.0, v24: -1.5, v25: -1.5,
         v26: 2.0}
    out: {lds@0: [2, -1, 0, 3, -1, 1, 1, -1, 8, 14, 6, 7, 5, 25, 7.0, -1.5, -1.5, 3.5]}
  - name: ds 64-bit atomics that return nothing
    asm: |
      ds_add_u64 v0, v[4:5]
      ds_sub_u64 v0, v[6:7] offset:8
      ds_inc_u64 v0, v[8:9] offset:16
      ds_dec_u64 v0, v[10:11] offset:24
      ds_min_i64 v0, v[12:13] offset:32
      ds_min_u64 v0, v[14:15] offset:40
      ds_max_i64 v0, v[16:17] offset:48
      ds_max_u64 v0, v[18:19] offset:56
      ds_and_b64 v0, v[20:21] offset:64
      ds_or_b64 v0, v[22:23] offset:72
      ds_xor_b64 v0, v[24:25] offset:80
      ds_cmpst_b64 v0, v[28:29], v[30:31] offset:88
      ds_rsub_u64 v0, v[32:33] offset:96
      ds_mskor_b64 v0, v[36:37], v[38:39] offset:104
      ds_cmpst_f64 v0, v[40:41], v[42:43] offset:112
      ds_min_f64 v0, v[44:45] offset:120
      ds_max_f64 v0, v[46:47] offset:128
      ds_add_f64 v0, v[48:49] offset:136
    in: {exec: 1, lds@0.u64: [0xffffffff, 2, 3, 0, 1, -1, -1, 1, 12, 12, 12, 5, 2, 15, -0.0, 2.0,
         nan, 1.5], v4-5: 1, v6-7: 3, v8-9: 3, v10-11: 3, v12-13: -1, v14-15: 1, v16-17: 1,
         v18-19: -1, v20-21: 10, v22-23: 10, v24-25: 10, v28-29: 5, v30-31: 7, v32-33: 7, v36-37: 6,
         v38-39: 16, v40-41: 0.0, v42-43: 7.0, v44-45: -1.5, v46-47: -1.5, v48-49: 2.0}
    out: {lds@0.u64: [0x100000000, -1, 0, 3, -1, 1, 1, -1, 8, 14, 6, 7, 5, 25, 7.0, -1.5, -1.5,
          3.5]}
  - name: ds packed atomics that return nothing
    targets: [gfx942, gfx950]
    asm: |
      ds_pk_add_f16 v0, v4
      ds_pk_add_bf16 v0, v5 offset:4
    in: {exec: 1, lds@0: [0x3c000001, 0x3f803f81], v4: 0x40000002, v5: 0x40003b80}
    out: {lds@0: [0x42000003, 0x40403f82]}
  - name: LDS flushes denormals as MODE says, except in f64 sums
    targets: [gfx942, gfx950]
    asm: |
      ds_pk_add_f16 v0, v2
      ds_pk_add_bf16 v0, v2 offset:4
      ds_add_f64 v0, v[2:3] offset:8
    in: {mode: 768, exec: 1, v2: 1, lds@0: [1, 1, 1]}
    out: {lds@0: [0, 0, 2]}
