version: 1
source: worked from the rule in the RDNA3 ISA manual
targets: [gfx1100, gfx1151, gfx1201, gfx1250]
respell:
  gfx1201 gfx1250:
    ' glc': ' th:TH_ATOMIC_RETURN'
    '(buffer_.* s\[\d+:\d+\]), 0\b': '$1, null'
cases:
  - name: flat 32-bit atomics
    not_on: [gfx1250]
    asm: |
      flat_atomic_add_u32 v2, v[0:1], v2 offset:0 glc
      flat_atomic_sub_u32 v3, v[0:1], v3 offset:4 glc
      flat_atomic_inc_u32 v4, v[0:1], v4 offset:8 glc
      flat_atomic_inc_u32 v5, v[0:1], v5 offset:12 glc
      flat_atomic_dec_u32 v6, v[0:1], v6 offset:16 glc
      flat_atomic_dec_u32 v7, v[0:1], v7 offset:20 glc
      flat_atomic_dec_u32 v8, v[0:1], v8 offset:24 glc
      flat_atomic_min_i32 v9, v[0:1], v9 offset:28 glc
      flat_atomic_min_u32 v10, v[0:1], v10 offset:32 glc
      flat_atomic_max_i32 v11, v[0:1], v11 offset:36 glc
      flat_atomic_max_u32 v12, v[0:1], v12 offset:40 glc
      flat_atomic_and_b32 v13, v[0:1], v13 offset:44 glc
      flat_atomic_or_b32 v14, v[0:1], v14 offset:48 glc
      flat_atomic_xor_b32 v15, v[0:1], v15 offset:52 glc
      flat_atomic_swap_b32 v16, v[0:1], v16 offset:56 glc
      flat_atomic_cmpswap_b32 v17, v[0:1], v[17:18] offset:60 glc
      flat_atomic_cmpswap_b32 v19, v[0:1], v[19:20] offset:64 glc
    in: {exec: 1, v0-1: 0x200000000, global@0: [-1, 2, 3, 2, 0, 4, 3, 1, 1, 1, 1, 12, 12, 12, 12, 5,
         5], v2: [3], v3: [3], v4: [3], v5: [3], v6: [3], v7: [3], v8: [3], v9: [-1], v10: [-1],
         v11: [-1], v12: [-1], v13: [10], v14: [10], v15: [10], v16: [10], v17: [7], v18: [5],
         v19: [7], v20: [6]}
    out: {global@0: [2, -1, 0, 3, 3, 3, 2, -1, 1, 1, -1, 8, 14, 6, 10, 7, 5], v2: [-1], v3: [2],
          v4: [3], v5: [2], v6: [0], v7: [4], v8: [3], v9: [1], v10: [1], v11: [1], v12: [1],
          v13: [12], v14: [12], v15: [12], v16: [12], v17: [5], v19: [5]}
  - name: flat 64-bit atomics
    asm: |
      flat_atomic_add_u64 v[2:3], v[0:1], v[2:3] offset:0 glc
      flat_atomic_sub_u64 v[4:5], v[0:1], v[4:5] offset:8 glc
      flat_atomic_inc_u64 v[6:7], v[0:1], v[6:7] offset:16 glc
      flat_atomic_inc_u64 v[8:9], v[0:1], v[8:9] offset:24 glc
      flat_atomic_dec_u64 v[10:11], v[0:1], v[10:11] offset:32 glc
      flat_atomic_dec_u64 v[12:13], v[0:1], v[12:13] offset:40 glc
      flat_atomic_dec_u64 v[14:15], v[0:1], v[14:15] offset:48 glc
      flat_atomic_min_i64 v[16:17], v[0:1], v[16:17] offset:56 glc
      flat_atomic_min_u64 v[18:19], v[0:1], v[18:19] offset:64 glc
      flat_atomic_max_i64 v[20:21], v[0:1], v[20:21] offset:72 glc
      flat_atomic_max_u64 v[22:23], v[0:1], v[22:23] offset:80 glc
      flat_atomic_and_b64 v[24:25], v[0:1], v[24:25] offset:88 glc
      flat_atomic_or_b64 v[26:27], v[0:1], v[26:27] offset:96 glc
      flat_atomic_xor_b64 v[28:29], v[0:1], v[28:29] offset:104 glc
      flat_atomic_swap_b64 v[30:31], v[0:1], v[30:31] offset:112 glc
      flat_atomic_add_u64 v[32:33], v[0:1], v[32:33] offset:120 glc
      flat_atomic_cmpswap_b64 v[34:35], v[0:1], v[34:37] offset:128 glc
      flat_atomic_cmpswap_b64 v[38:39], v[0:1], v[38:41] offset:136 glc
    in: {exec: 1, v0-1: 0x200000000, global@0.u64: [-1, 2, 3, 2, 0, 4, 3, 1, 1, 1, 1, 12, 12, 12,
         12, 0xffffffff, 5, 5], v2-3: [3], v4-5: [3], v6-7: [3], v8-9: [3], v10-11: [3],
         v12-13: [3], v14-15: [3], v16-17: [-1], v18-19: [-1], v20-21: [-1], v22-23: [-1],
         v24-25: [10], v26-27: [10], v28-29: [10], v30-31: [10], v32-33: [1], v34-35: [7],
         v36-37: [5], v38-39: [7], v40-41: [6]}
    out: {global@0.u64: [2, -1, 0, 3, 3, 3, 2, -1, 1, 1, -1, 8, 14, 6, 10, 0x100000000, 7, 5],
          v2-3: [-1], v4-5: [2], v6-7: [3], v8-9: [2], v10-11: [0], v12-13: [4], v14-15: [3],
          v16-17: [1], v18-19: [1], v20-21: [1], v22-23: [1], v24-25: [12], v26-27: [12],
          v28-29: [12], v30-31: [12], v32-33: [0xffffffff], v34-35: [5], v38-39: [5]}
  - name: flat float atomics
    not_on: [gfx1201, gfx1250]
    asm: |
      flat_atomic_min_f32 v2, v[0:1], v2 offset:0 glc
      flat_atomic_max_f32 v3, v[0:1], v3 offset:4 glc
      flat_atomic_min_f32 v4, v[0:1], v4 offset:8 glc
      flat_atomic_max_f32 v5, v[0:1], v5 offset:12 glc
      flat_atomic_cmpswap_f32 v6, v[0:1], v[6:7] offset:16 glc
      flat_atomic_cmpswap_f32 v8, v[0:1], v[8:9] offset:20 glc
      flat_atomic_add_f32 v10, v[0:1], v10 offset:24 glc
    in: {exec: 1, v0-1: 0x200000000, global@0: [2.0, nan, 2.0, -0.0, -0.0, nan, 1.5], v2: [-1.5],
         v3: [-1.5], v4: [nan], v5: [0.0], v6: [7.0], v7: [0.0], v8: [7.0], v9: [nan], v10: [2.0]}
    out: {global@0: [-1.5, -1.5, 2.0, 0.0, 7.0, nan, 3.5], v2: [2.0], v3: [nan], v4: [2.0],
          v5: [-0.0], v6: [-0.0], v8: [nan], v10: [1.5]}
  - name: global 32-bit atomics
    not_on: [gfx1250]
    asm: |
      global_atomic_add_u32 v2, v0, v2, s[0:1] offset:0 glc
      global_atomic_sub_u32 v3, v0, v3, s[0:1] offset:4 glc
      global_atomic_inc_u32 v4, v0, v4, s[0:1] offset:8 glc
      global_atomic_inc_u32 v5, v0, v5, s[0:1] offset:12 glc
      global_atomic_dec_u32 v6, v0, v6, s[0:1] offset:16 glc
      global_atomic_dec_u32 v7, v0, v7, s[0:1] offset:20 glc
      global_atomic_dec_u32 v8, v0, v8, s[0:1] offset:24 glc
      global_atomic_min_i32 v9, v0, v9, s[0:1] offset:28 glc
      global_atomic_min_u32 v10, v0, v10, s[0:1] offset:32 glc
      global_atomic_max_i32 v11, v0, v11, s[0:1] offset:36 glc
      global_atomic_max_u32 v12, v0, v12, s[0:1] offset:40 glc
      global_atomic_and_b32 v13, v0, v13, s[0:1] offset:44 glc
      global_atomic_or_b32 v14, v0, v14, s[0:1] offset:48 glc
      global_atomic_xor_b32 v15, v0, v15, s[0:1] offset:52 glc
      global_atomic_swap_b32 v16, v0, v16, s[0:1] offset:56 glc
      global_atomic_cmpswap_b32 v17, v0, v[17:18], s[0:1] offset:60 glc
      global_atomic_cmpswap_b32 v19, v0, v[19:20], s[0:1] offset:64 glc
      global_atomic_csub_u32 v21, v0, v21, s[0:1] offset:68 glc
      global_atomic_csub_u32 v22, v0, v22, s[0:1] offset:72 glc
    in: {exec: 1, s0-1: 0x200000000, global@0: [-1, 2, 3, 2, 0, 4, 3, 1, 1, 1, 1, 12, 12, 12, 12, 5,
         5, 3, 5], v2: [3], v3: [3], v4: [3], v5: [3], v6: [3], v7: [3], v8: [3], v9: [-1],
         v10: [-1], v11: [-1], v12: [-1], v13: [10], v14: [10], v15: [10], v16: [10], v17: [7],
         v18: [5], v19: [7], v20: [6], v21: [5], v22: [3]}
    out: {global@0: [2, -1, 0, 3, 3, 3, 2, -1, 1, 1, -1, 8, 14, 6, 10, 7, 5, 0, 2], v2: [-1],
          v3: [2], v4: [3], v5: [2], v6: [0], v7: [4], v8: [3], v9: [1], v10: [1], v11: [1],
          v12: [1], v13: [12], v14: [12], v15: [12], v16: [12], v17: [5], v19: [5], v21: [3],
          v22: [5]}
  - name: global 64-bit atomics
    asm: |
      global_atomic_add_u64 v[2:3], v0, v[2:3], s[0:1] offset:0 glc
      global_atomic_sub_u64 v[4:5], v0, v[4:5], s[0:1] offset:8 glc
      global_atomic_inc_u64 v[6:7], v0, v[6:7], s[0:1] offset:16 glc
      global_atomic_inc_u64 v[8:9], v0, v[8:9], s[0:1] offset:24 glc
      global_atomic_dec_u64 v[10:11], v0, v[10:11], s[0:1] offset:32 glc
      global_atomic_dec_u64 v[12:13], v0, v[12:13], s[0:1] offset:40 glc
      global_atomic_dec_u64 v[14:15], v0, v[14:15], s[0:1] offset:48 glc
      global_atomic_min_i64 v[16:17], v0, v[16:17], s[0:1] offset:56 glc
      global_atomic_min_u64 v[18:19], v0, v[18:19], s[0:1] offset:64 glc
      global_atomic_max_i64 v[20:21], v0, v[20:21], s[0:1] offset:72 glc
      global_atomic_max_u64 v[22:23], v0, v[22:23], s[0:1] offset:80 glc
      global_atomic_and_b64 v[24:25], v0, v[24:25], s[0:1] offset:88 glc
      global_atomic_or_b64 v[26:27], v0, v[26:27], s[0:1] offset:96 glc
      global_atomic_xor_b64 v[28:29], v0, v[28:29], s[0:1] offset:104 glc
      global_atomic_swap_b64 v[30:31], v0, v[30:31], s[0:1] offset:112 glc
      global_atomic_add_u64 v[32:33], v0, v[32:33], s[0:1] offset:120 glc
      global_atomic_cmpswap_b64 v[34:35], v0, v[34:37], s[0:1] offset:128 glc
      global_atomic_cmpswap_b64 v[38:39], v0, v[38:41], s[0:1] offset:136 glc
    in: {exec: 1, s0-1: 0x200000000, global@0.u64: [-1, 2, 3, 2, 0, 4, 3, 1, 1, 1, 1, 12, 12, 12,
         12, 0xffffffff, 5, 5], v2-3: [3], v4-5: [3], v6-7: [3], v8-9: [3], v10-11: [3],
         v12-13: [3], v14-15: [3], v16-17: [-1], v18-19: [-1], v20-21: [-1], v22-23: [-1],
         v24-25: [10], v26-27: [10], v28-29: [10], v30-31: [10], v32-33: [1], v34-35: [7],
         v36-37: [5], v38-39: [7], v40-41: [6]}
    out: {global@0.u64: [2, -1, 0, 3, 3, 3, 2, -1, 1, 1, -1, 8, 14, 6, 10, 0x100000000, 7, 5],
          v2-3: [-1], v4-5: [2], v6-7: [3], v8-9: [2], v10-11: [0], v12-13: [4], v14-15: [3],
          v16-17: [1], v18-19: [1], v20-21: [1], v22-23: [1], v24-25: [12], v26-27: [12],
          v28-29: [12], v30-31: [12], v32-33: [0xffffffff], v34-35: [5], v38-39: [5]}
  - name: global float atomics
    not_on: [gfx1201, gfx1250]
    asm: |
      global_atomic_min_f32 v2, v0, v2, s[0:1] offset:0 glc
      global_atomic_max_f32 v3, v0, v3, s[0:1] offset:4 glc
      global_atomic_min_f32 v4, v0, v4, s[0:1] offset:8 glc
      global_atomic_max_f32 v5, v0, v5, s[0:1] offset:12 glc
      global_atomic_cmpswap_f32 v6, v0, v[6:7], s[0:1] offset:16 glc
      global_atomic_cmpswap_f32 v8, v0, v[8:9], s[0:1] offset:20 glc
      global_atomic_add_f32 v10, v0, v10, s[0:1] offset:24 glc
    in: {exec: 1, s0-1: 0x200000000, global@0: [2.0, nan, 2.0, -0.0, -0.0, nan, 1.5], v2: [-1.5],
         v3: [-1.5], v4: [nan], v5: [0.0], v6: [7.0], v7: [0.0], v8: [7.0], v9: [nan], v10: [2.0]}
    out: {global@0: [-1.5, -1.5, 2.0, 0.0, 7.0, nan, 3.5], v2: [2.0], v3: [nan], v4: [2.0],
          v5: [-0.0], v6: [-0.0], v8: [nan], v10: [1.5]}
  - name: buffer 32-bit atomics
    not_on: [gfx1250]
    asm: |
      buffer_atomic_add_u32 v2, off, s[0:3], 0 offset:0 glc
      buffer_atomic_sub_u32 v3, off, s[0:3], 0 offset:4 glc
      buffer_atomic_inc_u32 v4, off, s[0:3], 0 offset:8 glc
      buffer_atomic_inc_u32 v5, off, s[0:3], 0 offset:12 glc
      buffer_atomic_dec_u32 v6, off, s[0:3], 0 offset:16 glc
      buffer_atomic_dec_u32 v7, off, s[0:3], 0 offset:20 glc
      buffer_atomic_dec_u32 v8, off, s[0:3], 0 offset:24 glc
      buffer_atomic_min_i32 v9, off, s[0:3], 0 offset:28 glc
      buffer_atomic_min_u32 v10, off, s[0:3], 0 offset:32 glc
      buffer_atomic_max_i32 v11, off, s[0:3], 0 offset:36 glc
      buffer_atomic_max_u32 v12, off, s[0:3], 0 offset:40 glc
      buffer_atomic_and_b32 v13, off, s[0:3], 0 offset:44 glc
      buffer_atomic_or_b32 v14, off, s[0:3], 0 offset:48 glc
      buffer_atomic_xor_b32 v15, off, s[0:3], 0 offset:52 glc
      buffer_atomic_swap_b32 v16, off, s[0:3], 0 offset:56 glc
      buffer_atomic_cmpswap_b32 v[17:18], off, s[0:3], 0 offset:60 glc
      buffer_atomic_cmpswap_b32 v[19:20], off, s[0:3], 0 offset:64 glc
      buffer_atomic_csub_u32 v21, off, s[0:3], 0 offset:68 glc
      buffer_atomic_csub_u32 v22, off, s[0:3], 0 offset:72 glc
    in: {exec: 1, s0-3: [0, 2, 4096, 0x31016fac], global@0: [-1, 2, 3, 2, 0, 4, 3, 1, 1, 1, 1, 12,
         12, 12, 12, 5, 5, 3, 5], v2: [3], v3: [3], v4: [3], v5: [3], v6: [3], v7: [3], v8: [3],
         v9: [-1], v10: [-1], v11: [-1], v12: [-1], v13: [10], v14: [10], v15: [10], v16: [10],
         v17: [7], v18: [5], v19: [7], v20: [6], v21: [5], v22: [3]}
    out: {global@0: [2, -1, 0, 3, 3, 3, 2, -1, 1, 1, -1, 8, 14, 6, 10, 7, 5, 0, 2], v2: [-1],
          v3: [2], v4: [3], v5: [2], v6: [0], v7: [4], v8: [3], v9: [1], v10: [1], v11: [1],
          v12: [1], v13: [12], v14: [12], v15: [12], v16: [12], v17: [5], v19: [5], v21: [3],
          v22: [5]}
  - name: buffer 64-bit atomics
    not_on: [gfx1250]
    asm: |
      buffer_atomic_add_u64 v[2:3], off, s[0:3], 0 offset:0 glc
      buffer_atomic_sub_u64 v[4:5], off, s[0:3], 0 offset:8 glc
      buffer_atomic_inc_u64 v[6:7], off, s[0:3], 0 offset:16 glc
      buffer_atomic_inc_u64 v[8:9], off, s[0:3], 0 offset:24 glc
      buffer_atomic_dec_u64 v[10:11], off, s[0:3], 0 offset:32 glc
      buffer_atomic_dec_u64 v[12:13], off, s[0:3], 0 offset:40 glc
      buffer_atomic_dec_u64 v[14:15], off, s[0:3], 0 offset:48 glc
      buffer_atomic_min_i64 v[16:17], off, s[0:3], 0 offset:56 glc
      buffer_atomic_min_u64 v[18:19], off, s[0:3], 0 offset:64 glc
      buffer_atomic_max_i64 v[20:21], off, s[0:3], 0 offset:72 glc
      buffer_atomic_max_u64 v[22:23], off, s[0:3], 0 offset:80 glc
      buffer_atomic_and_b64 v[24:25], off, s[0:3], 0 offset:88 glc
      buffer_atomic_or_b64 v[26:27], off, s[0:3], 0 offset:96 glc
      buffer_atomic_xor_b64 v[28:29], off, s[0:3], 0 offset:104 glc
      buffer_atomic_swap_b64 v[30:31], off, s[0:3], 0 offset:112 glc
      buffer_atomic_add_u64 v[32:33], off, s[0:3], 0 offset:120 glc
      buffer_atomic_cmpswap_b64 v[34:37], off, s[0:3], 0 offset:128 glc
      buffer_atomic_cmpswap_b64 v[38:41], off, s[0:3], 0 offset:136 glc
    in: {exec: 1, s0-3: [0, 2, 4096, 0x31016fac], global@0.u64: [-1, 2, 3, 2, 0, 4, 3, 1, 1, 1, 1,
         12, 12, 12, 12, 0xffffffff, 5, 5], v2-3: [3], v4-5: [3], v6-7: [3], v8-9: [3], v10-11: [3],
         v12-13: [3], v14-15: [3], v16-17: [-1], v18-19: [-1], v20-21: [-1], v22-23: [-1],
         v24-25: [10], v26-27: [10], v28-29: [10], v30-31: [10], v32-33: [1], v34-35: [7],
         v36-37: [5], v38-39: [7], v40-41: [6]}
    out: {global@0.u64: [2, -1, 0, 3, 3, 3, 2, -1, 1, 1, -1, 8, 14, 6, 10, 0x100000000, 7, 5],
          v2-3: [-1], v4-5: [2], v6-7: [3], v8-9: [2], v10-11: [0], v12-13: [4], v14-15: [3],
          v16-17: [1], v18-19: [1], v20-21: [1], v22-23: [1], v24-25: [12], v26-27: [12],
          v28-29: [12], v30-31: [12], v32-33: [0xffffffff], v34-35: [5], v38-39: [5]}
  - name: buffer float atomics
    not_on: [gfx1201, gfx1250]
    asm: |
      buffer_atomic_min_f32 v2, off, s[0:3], 0 offset:0 glc
      buffer_atomic_max_f32 v3, off, s[0:3], 0 offset:4 glc
      buffer_atomic_min_f32 v4, off, s[0:3], 0 offset:8 glc
      buffer_atomic_max_f32 v5, off, s[0:3], 0 offset:12 glc
      buffer_atomic_cmpswap_f32 v[6:7], off, s[0:3], 0 offset:16 glc
      buffer_atomic_cmpswap_f32 v[8:9], off, s[0:3], 0 offset:20 glc
      buffer_atomic_add_f32 v10, off, s[0:3], 0 offset:24 glc
    in: {exec: 1, s0-3: [0, 2, 4096, 0x31016fac], global@0: [2.0, nan, 2.0, -0.0, -0.0, nan, 1.5],
         v2: [-1.5], v3: [-1.5], v4: [nan], v5: [0.0], v6: [7.0], v7: [0.0], v8: [7.0], v9: [nan],
         v10: [2.0]}
    out: {global@0: [-1.5, -1.5, 2.0, 0.0, 7.0, nan, 3.5], v2: [2.0], v3: [nan], v4: [2.0],
          v5: [-0.0], v6: [-0.0], v8: [nan], v10: [1.5]}
  - name: ds 32-bit atomics that return
    asm: |
      ds_add_rtn_u32 v2, v0, v2 offset:0
      ds_sub_rtn_u32 v3, v0, v3 offset:4
      ds_inc_rtn_u32 v4, v0, v4 offset:8
      ds_inc_rtn_u32 v5, v0, v5 offset:12
      ds_dec_rtn_u32 v6, v0, v6 offset:16
      ds_dec_rtn_u32 v7, v0, v7 offset:20
      ds_dec_rtn_u32 v8, v0, v8 offset:24
      ds_min_rtn_i32 v9, v0, v9 offset:28
      ds_min_rtn_u32 v10, v0, v10 offset:32
      ds_max_rtn_i32 v11, v0, v11 offset:36
      ds_max_rtn_u32 v12, v0, v12 offset:40
      ds_and_rtn_b32 v13, v0, v13 offset:44
      ds_or_rtn_b32 v14, v0, v14 offset:48
      ds_xor_rtn_b32 v15, v0, v15 offset:52
      ds_storexchg_rtn_b32 v16, v0, v16 offset:56
      ds_cmpstore_rtn_b32 v17, v0, v17, v18 offset:60
      ds_cmpstore_rtn_b32 v19, v0, v19, v20 offset:64
      ds_rsub_rtn_u32 v21, v0, v21 offset:68
      ds_mskor_rtn_b32 v22, v0, v22, v23 offset:72
    in: {exec: 1, lds@0: [-1, 2, 3, 2, 0, 4, 3, 1, 1, 1, 1, 12, 12, 12, 12, 5, 5, 2, 15],
         v2: [3], v3: [3], v4: [3], v5: [3], v6: [3], v7: [3], v8: [3], v9: [-1], v10: [-1],
         v11: [-1], v12: [-1], v13: [10], v14: [10], v15: [10], v16: [10], v17: [7], v18: [5],
         v19: [7], v20: [6], v21: [7], v22: [6], v23: [16]}
    out: {lds@0: [2, -1, 0, 3, 3, 3, 2, -1, 1, 1, -1, 8, 14, 6, 10, 7, 5, 5, 25], v2: [-1],
          v3: [2], v4: [3], v5: [2], v6: [0], v7: [4], v8: [3], v9: [1], v10: [1], v11: [1],
          v12: [1], v13: [12], v14: [12], v15: [12], v16: [12], v17: [5], v19: [5], v21: [2],
          v22: [15]}
  - name: ds_wrap_rtn_b32
    not_on: [gfx1201, gfx1250]
    asm: ds_wrap_rtn_b32 v1, v0, v2, v3
    in: {exec: 3, v0: [0, 4], v2: 3, v3: 10, lds@0: [5, 2]}
    out: {lds@0: [2, 12], v1: [5, 2]}
  - name: ds 64-bit atomics that return
    asm: |
      ds_add_rtn_u64 v[2:3], v0, v[2:3] offset:0
      ds_sub_rtn_u64 v[4:5], v0, v[4:5] offset:8
      ds_inc_rtn_u64 v[6:7], v0, v[6:7] offset:16
      ds_inc_rtn_u64 v[8:9], v0, v[8:9] offset:24
      ds_dec_rtn_u64 v[10:11], v0, v[10:11] offset:32
      ds_dec_rtn_u64 v[12:13], v0, v[12:13] offset:40
      ds_dec_rtn_u64 v[14:15], v0, v[14:15] offset:48
      ds_min_rtn_i64 v[16:17], v0, v[16:17] offset:56
      ds_min_rtn_u64 v[18:19], v0, v[18:19] offset:64
      ds_max_rtn_i64 v[20:21], v0, v[20:21] offset:72
      ds_max_rtn_u64 v[22:23], v0, v[22:23] offset:80
      ds_and_rtn_b64 v[24:25], v0, v[24:25] offset:88
      ds_or_rtn_b64 v[26:27], v0, v[26:27] offset:96
      ds_xor_rtn_b64 v[28:29], v0, v[28:29] offset:104
      ds_storexchg_rtn_b64 v[30:31], v0, v[30:31] offset:112
      ds_add_rtn_u64 v[32:33], v0, v[32:33] offset:120
      ds_cmpstore_rtn_b64 v[34:35], v0, v[34:35], v[36:37] offset:128
      ds_cmpstore_rtn_b64 v[38:39], v0, v[38:39], v[40:41] offset:136
      ds_rsub_rtn_u64 v[42:43], v0, v[42:43] offset:144
      ds_mskor_rtn_b64 v[44:45], v0, v[44:45], v[46:47] offset:152
    in: {exec: 1, lds@0.u64: [-1, 2, 3, 2, 0, 4, 3, 1, 1, 1, 1, 12, 12, 12, 12, 0xffffffff, 5, 5, 2,
         15], v2-3: [3], v4-5: [3], v6-7: [3], v8-9: [3], v10-11: [3], v12-13: [3], v14-15: [3],
         v16-17: [-1], v18-19: [-1], v20-21: [-1], v22-23: [-1], v24-25: [10], v26-27: [10],
         v28-29: [10], v30-31: [10], v32-33: [1], v34-35: [7], v36-37: [5], v38-39: [7],
         v40-41: [6], v42-43: [7], v44-45: [6], v46-47: [16]}
    out: {lds@0.u64: [2, -1, 0, 3, 3, 3, 2, -1, 1, 1, -1, 8, 14, 6, 10, 0x100000000, 7, 5, 5, 25],
          v2-3: [-1], v4-5: [2], v6-7: [3], v8-9: [2], v10-11: [0], v12-13: [4], v14-15: [3],
          v16-17: [1], v18-19: [1], v20-21: [1], v22-23: [1], v24-25: [12], v26-27: [12],
          v28-29: [12], v30-31: [12], v32-33: [0xffffffff], v34-35: [5], v38-39: [5], v42-43: [2],
          v44-45: [15]}
  - name: ds f32 atomics that return
    not_on: [gfx1201, gfx1250]
    asm: |
      ds_min_rtn_f32 v2, v0, v2 offset:0
      ds_max_rtn_f32 v3, v0, v3 offset:4
      ds_min_rtn_f32 v4, v0, v4 offset:8
      ds_max_rtn_f32 v5, v0, v5 offset:12
      ds_cmpstore_rtn_f32 v6, v0, v6, v7 offset:16
      ds_cmpstore_rtn_f32 v8, v0, v8, v9 offset:20
      ds_add_rtn_f32 v10, v0, v10 offset:24
    in: {exec: 1, lds@0: [2.0, nan, 2.0, -0.0, -0.0, nan, 1.5], v2: [-1.5], v3: [-1.5], v4: [nan],
         v5: [0.0], v6: [7.0], v7: [0.0], v8: [7.0], v9: [nan], v10: [2.0]}
    out: {lds@0: [-1.5, -1.5, 2.0, 0.0, 7.0, nan, 3.5], v2: [2.0], v3: [nan], v4: [2.0], v5: [-0.0],
          v6: [-0.0], v8: [nan], v10: [1.5]}
  - name: ds f64 atomics that return
    not_on: [gfx1201, gfx1250]
    asm: |
      ds_min_rtn_f64 v[2:3], v0, v[2:3] offset:0
      ds_max_rtn_f64 v[4:5], v0, v[4:5] offset:8
      ds_min_rtn_f64 v[6:7], v0, v[6:7] offset:16
      ds_max_rtn_f64 v[8:9], v0, v[8:9] offset:24
      ds_cmpstore_rtn_f64 v[10:11], v0, v[10:11], v[12:13] offset:32
      ds_cmpstore_rtn_f64 v[14:15], v0, v[14:15], v[16:17] offset:40
    in: {exec: 1, lds@0.u64: [2.0, nan, 2.0, -0.0, -0.0, nan], v2-3: [-1.5], v4-5: [-1.5],
         v6-7: [nan], v8-9: [0.0], v10-11: [7.0], v12-13: [0.0], v14-15: [7.0], v16-17: [nan]}
    out: {lds@0.u64: [-1.5, -1.5, 2.0, 0.0, 7.0, nan], v2-3: [2.0], v4-5: [nan], v6-7: [2.0],
          v8-9: [-0.0], v10-11: [-0.0], v14-15: [nan]}
  - name: ds 32-bit atomics that return nothing
    asm: |
      ds_add_u32 v0, v2 offset:0
      ds_sub_u32 v0, v3 offset:4
      ds_inc_u32 v0, v4 offset:8
      ds_inc_u32 v0, v5 offset:12
      ds_dec_u32 v0, v6 offset:16
      ds_dec_u32 v0, v7 offset:20
      ds_dec_u32 v0, v8 offset:24
      ds_min_i32 v0, v9 offset:28
      ds_min_u32 v0, v10 offset:32
      ds_max_i32 v0, v11 offset:36
      ds_max_u32 v0, v12 offset:40
      ds_and_b32 v0, v13 offset:44
      ds_or_b32 v0, v14 offset:48
      ds_xor_b32 v0, v15 offset:52
      ds_cmpstore_b32 v0, v16, v17 offset:56
      ds_cmpstore_b32 v0, v18, v19 offset:60
      ds_rsub_u32 v0, v20 offset:64
      ds_mskor_b32 v0, v21, v22 offset:68
    in: {exec: 1, lds@0: [-1, 2, 3, 2, 0, 4, 3, 1, 1, 1, 1, 12, 12, 12, 5, 5, 2, 15], v2: [3],
         v3: [3], v4: [3], v5: [3], v6: [3], v7: [3], v8: [3], v9: [-1], v10: [-1], v11: [-1],
         v12: [-1], v13: [10], v14: [10], v15: [10], v16: [7], v17: [5], v18: [7], v19: [6],
         v20: [7], v21: [6], v22: [16]}
    out: {lds@0: [2, -1, 0, 3, 3, 3, 2, -1, 1, 1, -1, 8, 14, 6, 7, 5, 5, 25]}
  - name: ds 64-bit atomics that return nothing
    asm: |
      ds_add_u64 v0, v[2:3] offset:0
      ds_sub_u64 v0, v[4:5] offset:8
      ds_inc_u64 v0, v[6:7] offset:16
      ds_inc_u64 v0, v[8:9] offset:24
      ds_dec_u64 v0, v[10:11] offset:32
      ds_dec_u64 v0, v[12:13] offset:40
      ds_dec_u64 v0, v[14:15] offset:48
      ds_min_i64 v0, v[16:17] offset:56
      ds_min_u64 v0, v[18:19] offset:64
      ds_max_i64 v0, v[20:21] offset:72
      ds_max_u64 v0, v[22:23] offset:80
      ds_and_b64 v0, v[24:25] offset:88
      ds_or_b64 v0, v[26:27] offset:96
      ds_xor_b64 v0, v[28:29] offset:104
      ds_add_u64 v0, v[30:31] offset:112
      ds_cmpstore_b64 v0, v[32:33], v[34:35] offset:120
      ds_cmpstore_b64 v0, v[36:37], v[38:39] offset:128
      ds_rsub_u64 v0, v[40:41] offset:136
      ds_mskor_b64 v0, v[42:43], v[44:45] offset:144
    in: {exec: 1, lds@0.u64: [-1, 2, 3, 2, 0, 4, 3, 1, 1, 1, 1, 12, 12, 12, 0xffffffff, 5, 5, 2,
         15], v2-3: [3], v4-5: [3], v6-7: [3], v8-9: [3], v10-11: [3], v12-13: [3], v14-15: [3],
         v16-17: [-1], v18-19: [-1], v20-21: [-1], v22-23: [-1], v24-25: [10], v26-27: [10],
         v28-29: [10], v30-31: [1], v32-33: [7], v34-35: [5], v36-37: [7], v38-39: [6], v40-41: [7],
         v42-43: [6], v44-45: [16]}
    out: {lds@0.u64: [2, -1, 0, 3, 3, 3, 2, -1, 1, 1, -1, 8, 14, 6, 0x100000000, 7, 5, 5, 25]}
  - name: ds f32 atomics that return nothing
    not_on: [gfx1201, gfx1250]
    asm: |
      ds_min_f32 v0, v2 offset:0
      ds_max_f32 v0, v3 offset:4
      ds_min_f32 v0, v4 offset:8
      ds_max_f32 v0, v5 offset:12
      ds_cmpstore_f32 v0, v6, v7 offset:16
      ds_cmpstore_f32 v0, v8, v9 offset:20
      ds_add_f32 v0, v10 offset:24
    in: {exec: 1, lds@0: [2.0, nan, 2.0, -0.0, -0.0, nan, 1.5], v2: [-1.5], v3: [-1.5], v4: [nan],
         v5: [0.0], v6: [7.0], v7: [0.0], v8: [7.0], v9: [nan], v10: [2.0]}
    out: {lds@0: [-1.5, -1.5, 2.0, 0.0, 7.0, nan, 3.5]}
  - name: ds f64 atomics that return nothing
    not_on: [gfx1201, gfx1250]
    asm: |
      ds_min_f64 v0, v[2:3] offset:0
      ds_max_f64 v0, v[4:5] offset:8
      ds_min_f64 v0, v[6:7] offset:16
      ds_max_f64 v0, v[8:9] offset:24
      ds_cmpstore_f64 v0, v[10:11], v[12:13] offset:32
      ds_cmpstore_f64 v0, v[14:15], v[16:17] offset:40
    in: {exec: 1, lds@0.u64: [2.0, nan, 2.0, -0.0, -0.0, nan], v2-3: [-1.5], v4-5: [-1.5],
         v6-7: [nan], v8-9: [0.0], v10-11: [7.0], v12-13: [0.0], v14-15: [7.0], v16-17: [nan]}
    out: {lds@0.u64: [-1.5, -1.5, 2.0, 0.0, 7.0, nan]}
  - name: global_atomic_add_u32 without glc writes no register
    asm: global_atomic_add_u32 v1, v2, s[0:1]
    in: {s0-1: 0x200000000, v0: 9, v2: lane, global@0: 4}
    out: {global@0: 500}
  - name: buffer_atomic_add_u32 without glc keeps its data
    not_on: [gfx1250]
    asm: buffer_atomic_add_u32 v1, off, s[0:3], 0
    in: {s0-3: [0, 2, 4096, 0x31016fac], v1: 2, global@0: 4}
    out: {global@0: 68}
  - name: ds_add_rtn_u32 serves lanes that share an address in turn
    asm: ds_add_rtn_u32 v2, v0, v1
    in: {v1: 2, lds@0: 5}
    out: {v2: lane * 2 + 5, lds@0: 69}
  - name: ds_add_u32 ignores a stray vdst
    asm: .long 0xd8000000, 0x03000201
    in: {exec: 1, v2: 1, v3: 9, lds@0: 3}
    out: {lds@0: 4}
  - name: global_atomic_add_f32 rounds to nearest and keeps denormals in any MODE
    asm: global_atomic_add_f32 v0, v1, s[0:1]
    in: {s0-1: 0x200000000, mode: 0x301, exec: 3, v0: [0, 4], v1: [1, 1e-20], global@0: [1, 1.0]}
    out: {global@0: 2}
  - name: ds_add_f32 flushes denormals as MODE says
    asm: ds_add_f32 v0, v1
    in: {mode: 0x300, exec: 1, v1: 1, lds@0: 1}
    out: {lds@0: 0}
  - name: ds_min_f32 quiets a signaling NaN in any MODE
    not_on: [gfx1201, gfx1250]
    asm: ds_min_f32 v0, v1
    in: {mode: 0x0f0, exec: 3, v0: [0, 4], v1: [0x7f800001, 1.0], lds@0: [1.0, 0x7f800002]}
    out: {lds@0: [0x7fc00001, 0x7fc00002]}
  - name: global_atomic_add_u64 serves all of a wave64
    wave: 64
    asm: global_atomic_add_u64 v[2:3], v0, v[2:3], s[0:1] glc
    in: {s0-1: 0x200000000, v2-3: 0x80000000}
    out: {v2-3: lane * 0x80000000, global@0.u64: 0x2000000000}
  - name: ds_max_u32 skips the inactive lanes of a wave64
    wave: 64
    asm: ds_max_u32 v0, v1
    in: {exec: 0x0000010000000001, v1: lane}
    out: {lds@0: 40}
  - name: flat_atomic_add_u32 takes each lane to its own space
    asm: flat_atomic_add_u32 v3, v[0:1], v2 glc
    in: {exec: 0b11, v0-1: [0x1000000000008, 0x200000008], v2: [1, 2], lds@8: 10, global@8: 20}
    out: {lds@8: 11, global@8: 22, v3: [10, 20]}
  - name: a misaligned global atomic faults
    fault: memory
    asm: global_atomic_add_u32 v0, v1, s[0:1] offset:2
    in: {s0-1: 0x200000000}
  - name: a global atomic on code faults
    fault: memory
    asm: global_atomic_add_u32 v0, v1, s[0:1]
    in: {s0-1: 0x10000}
